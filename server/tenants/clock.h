// The clock by which the server measures and waits.

#pragma once

#include <chrono>
#include <cstdint>

namespace sandglass::server {

using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;

inline constexpr TimePoint kNever = TimePoint::max();

// Saturates, so that any number that a caller sends is safe.
inline TimePoint AfterMs(TimePoint from, uint64_t milliseconds) {
  constexpr uint64_t kCenturyMs = uint64_t{100} * 365 * 24 * 3600 * 1000;
  return milliseconds > kCenturyMs ? kNever : from + std::chrono::milliseconds(milliseconds);
}

inline double Seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline uint64_t WholeMs(Duration duration) {
  return std::chrono::ceil<std::chrono::milliseconds>(duration).count();
}

inline uint64_t WholeUs(Duration duration) {
  return std::chrono::ceil<std::chrono::microseconds>(duration).count();
}

}  // namespace sandglass::server
