// A tenant's allowance of requests or fuel: a token bucket that holds one period's worth.

#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "server/tenants/clock.h"

namespace sandglass::server {

// Any thread. Alone, it is this replica's limit. In a fleet it is a copy of the bucket in Redis:
// the replica spends a small chunk on credit and then settles, so no request waits for Redis.
class Budget {
 public:
  // What has been spent here since the last settlement.
  struct Bill {
    double spent = 0;
    double capacity = 0;
    double per_second = 0;
  };

  // It starts unlimited.
  explicit Budget(Duration period) : period_(period) {}

  void SetCapacity(uint64_t capacity, TimePoint now);
  bool limited() const { return limited_.load(std::memory_order_relaxed); }

  // How long until there is something to spend; zero if there is now.
  // With a `reserve`, that much of the refill must have built up first.
  Duration Wait(TimePoint now, Duration reserve = {});
  // May overdraw, and the debt is then paid first.
  void Spend(uint64_t amount, TimePoint now);

  // `on_chunk_spent` asks for an early settlement. It must not use the budget.
  void SetChunkListener(std::function<void()> on_chunk_spent);
  std::optional<Bill> TakeBill();
  // Adopts the fleet's level, as it was after the last bill.
  void Settle(double fleet_level, TimePoint now);

 private:
  void Refill(TimePoint now);
  double per_second() const { return capacity_ / Seconds(period_); }

  const Duration period_;
  std::atomic<bool> limited_ = false;

  std::mutex mutex_;  // Guards the rest.
  double capacity_ = 0;
  double level_ = 0;
  double unbilled_ = 0;
  TimePoint refilled_at_;
  std::function<void()> on_chunk_spent_;
};

}  // namespace sandglass::server
