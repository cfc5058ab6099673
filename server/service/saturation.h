#pragma once

#include <sys/resource.h>

#include <chrono>

#include "server/tenants/clock.h"

namespace sandglass::server {

// Tells whether a thread has gone a while without once waiting for anything. For that thread only.
class Saturation {
 public:
  static constexpr Duration kPeriod = std::chrono::milliseconds(50);

  bool Check(TimePoint now) {
    if (now < next_look_) return saturated_;
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    saturated_ = usage.ru_nvcsw == waits_;
    waits_ = usage.ru_nvcsw;
    next_look_ = now + kPeriod;
    return saturated_;
  }

 private:
  TimePoint next_look_{};
  long waits_ = -1;
  bool saturated_ = false;
};

}  // namespace sandglass::server
