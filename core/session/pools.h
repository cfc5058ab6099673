// The heap blocks and stacks that a thread keeps between executions, so that a warm start makes no
// system call.

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace sandglass {

// Counts the stacks of a process, of which the kernel can guard only about 32,000. An execution
// holds one while it runs, between time slices and in a blocking call, but not while it waits on
// promises and timers. Any thread. It must outlive the pools and executions that use it.
class StackBudget {
 public:
  explicit StackBudget(uint32_t limit = 20'000) : limit_(limit) {}

  uint32_t limit() const { return limit_; }
  uint32_t in_use() const { return in_use_.load(std::memory_order_relaxed); }

 private:
  friend class FiberPool;
  friend class Fiber;

  const uint32_t limit_;
  std::atomic<uint32_t> in_use_ = 0;
};

// For one thread at a time. An execution borrows from and returns to the pools of whichever thread
// runs it, and keeps no reference to them between calls.
class Pools {
 public:
  // With no budget, stacks are not counted.
  explicit Pools(StackBudget* stacks = nullptr);
  Pools(const Pools&) = delete;
  Pools& operator=(const Pools&) = delete;
  ~Pools();

  struct Parts;
  Parts& parts() { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace sandglass
