#include "server/tenants/budget.h"

#include <algorithm>
#include <utility>

#include "server/tenants/settings.h"

namespace sandglass::server {
namespace {

// The part of a bucket that a replica spends before it settles.
constexpr double kChunk = 0.01;
// Keeps a wait within the clock's range, however deep the debt.
constexpr double kLongestWaitSeconds = 24 * 3600;

}  // namespace

void Budget::SetCapacity(uint64_t capacity, TimePoint now) {
  const std::lock_guard lock(mutex_);
  if (limited()) Refill(now);
  capacity_ = static_cast<double>(capacity);
  level_ = limited() ? std::min(level_, capacity_) : capacity_;
  refilled_at_ = now;
  limited_ = capacity != kUnlimited;
}

Duration Budget::Wait(TimePoint now, Duration reserve) {
  if (!limited()) return Duration::zero();
  const std::lock_guard lock(mutex_);
  Refill(now);
  const double needed = std::max(1.0, Seconds(reserve) * per_second());
  if (level_ >= needed) return Duration::zero();
  const double seconds = std::min((needed - level_) / per_second(), kLongestWaitSeconds);
  return std::chrono::ceil<Duration>(std::chrono::duration<double>(seconds));
}

void Budget::Spend(uint64_t amount, TimePoint now) {
  if (!limited()) return;
  const std::lock_guard lock(mutex_);
  Refill(now);
  const bool chunk_was_spent = unbilled_ >= capacity_ * kChunk;
  level_ -= static_cast<double>(amount);
  unbilled_ += static_cast<double>(amount);
  if (on_chunk_spent_ && !chunk_was_spent && unbilled_ >= capacity_ * kChunk) on_chunk_spent_();
}

void Budget::SetChunkListener(std::function<void()> on_chunk_spent) {
  const std::lock_guard lock(mutex_);
  on_chunk_spent_ = std::move(on_chunk_spent);
}

std::optional<Budget::Bill> Budget::TakeBill() {
  if (!limited()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (unbilled_ == 0) return std::nullopt;
  return Bill{std::exchange(unbilled_, 0), capacity_, per_second()};
}

void Budget::Settle(double fleet_level, TimePoint now) {
  const std::lock_guard lock(mutex_);
  level_ = std::min(fleet_level, capacity_) - unbilled_;
  refilled_at_ = now;
}

void Budget::Refill(TimePoint now) {
  if (now <= refilled_at_) return;  // Another thread read the clock later, and came first.
  level_ = std::min(capacity_, level_ + Seconds(now - refilled_at_) * per_second());
  refilled_at_ = now;
}

}  // namespace sandglass::server
