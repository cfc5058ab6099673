#pragma once

#include <atomic>
#include <chrono>

#include "server/tenants/clock.h"

namespace sandglass::server {

// Whether a tenant steadily brings more work than it can be served.
class Overload {
 public:
  // Any thread.
  bool IsOn(TimePoint now) const { return now < until_.load(std::memory_order_relaxed); }
  void OnRefusal(TimePoint now) { until_.store(now + kMemory, std::memory_order_relaxed); }

  // One thread at a time. The tenant has had no work for `gap`. Bursts are refused more readily in
  // an overload, so without this they could keep one on for ever.
  void OnIdle(Duration gap, TimePoint now) {
    if (now >= period_end_) {
      period_end_ = now + kPeriod;
      idle_ = {};
    }
    idle_ += gap;
    if (idle_ > kPeriod / 10) until_.store({}, std::memory_order_relaxed);
  }

 private:
  static constexpr Duration kMemory = std::chrono::seconds(2);
  static constexpr Duration kPeriod = std::chrono::seconds(1);

  std::atomic<TimePoint> until_{};
  TimePoint period_end_{};
  Duration idle_{};  // In this period.
};

}  // namespace sandglass::server
