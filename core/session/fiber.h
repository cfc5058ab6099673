// Stacks that can be left in the middle of a call and entered again, on any thread.

#pragma once

#include <memory>
#include <vector>

#include "core/session/pools.h"
#include "core/vm/vm.h"

namespace sandglass {

// A guarded native stack with its register stack, and the task that runs on them. For one thread at
// a time.
class Fiber {
 public:
  // A task must not throw.
  using Task = void (*)(void* argument);

  // Null if the budget is spent or the kernel refuses.
  static std::unique_ptr<Fiber> Create(StackBudget* budget);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  // No task may be suspended on it.
  ~Fiber();

  // Each runs the task until it suspends or returns.
  void Start(Task task, void* argument);
  void Resume();
  bool suspended() const { return task_ != nullptr; }

  // Called by the task, never in a `catch` block or while unwinding: the state of C++ exceptions
  // belongs to the thread.
  void Suspend();

  Stacks stacks() const;

  // How much of each stack an idle fiber keeps.
  static constexpr size_t kWarmBytes = 128 << 10;
  // Gives the kernel back the pages of an unusually deep task.
  void Trim();

 private:
  struct Contexts;

  Fiber(std::byte* middle, StackBudget* budget);

  std::byte* const middle_;  // The native stack grows down from here, and the registers up.
  StackBudget* const budget_;
  Task task_ = nullptr;
  void* argument_ = nullptr;
  std::unique_ptr<Contexts> contexts_;
};

// The idle fibers of one thread.
class FiberPool {
 public:
  explicit FiberPool(StackBudget* budget) : budget_(budget) {}

  // Null if there is none to be had.
  std::unique_ptr<Fiber> Take();
  void Give(std::unique_ptr<Fiber> fiber);
  // The last quarter of the budget is kept for executions that have begun.
  bool HasRoomForNewWork() const;

 private:
  StackBudget* const budget_;
  std::vector<std::unique_ptr<Fiber>> idle_;
};

}  // namespace sandglass
