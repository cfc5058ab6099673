// Stacks that can be left in the middle of a call and entered again, on any thread.

#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/session/pools.h"

namespace sandglass {

// A guarded stack, and the task that runs on it. For one thread at a time.
class Fiber {
 public:
  // A task must not throw.
  using Task = void (*)(void* argument);

  static constexpr size_t kStackBytes = size_t{8} << 20;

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

  // The stack grows down from top() to limit().
  std::byte* top() const { return limit_ + kStackBytes; }
  std::byte* limit() const { return limit_; }

  // Gives the kernel back the pages of an unusually deep task.
  void Trim();

 private:
  struct Contexts;

  Fiber(std::byte* limit, StackBudget* budget);

  std::byte* const limit_;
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
