#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sandglass {

class Array;
class Tracer;

// Timers, by due time and then by creation.
class TimerQueue {
 public:
  struct Timer {
    Array* call;  // The function, and then its arguments.
    int64_t due_ms;
    uint32_t period_ms;  // 0 if it runs once.
  };

  uint32_t Add(const Timer& timer);
  void Remove(uint32_t id);
  // A piece of the work of Clear, which must follow. Returns whether any timer is left.
  bool ForgetSome();
  void Clear();

  bool empty() const { return timers_.empty(); }
  // Each requires a timer.
  uint32_t first_id() const { return order_.begin()->second; }
  int64_t first_due_ms() const { return order_.begin()->first; }
  // Removes the first timer, or starts its next period at `now_ms`, and returns its call.
  Array* TakeFirst(int64_t now_ms);

  size_t bytes() const { return timers_.size() * kBytesPerTimer; }
  void Trace(Tracer& tracer) const;

 private:
  static constexpr size_t kBytesPerTimer =
      144;  // In both trees, with their nodes at their emptiest.

  // B-trees, whose few nodes are quick to walk and to free.
  absl::btree_map<uint32_t, Timer> timers_;
  absl::btree_set<std::pair<int64_t, uint32_t>> order_;
  uint32_t last_id_ = 0;
};

}  // namespace sandglass
