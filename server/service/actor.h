#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "server/service/alarms.h"
#include "server/service/scheduler.h"

namespace sandglass::server {

// A task that any thread may wake at any time, and that acts on one thread at a time. It acts at
// least once after each wake.
class Actor : public Task, public Sleeper, public std::enable_shared_from_this<Actor> {
 public:
  void Wake() {
    if (Rouse()) scheduler_.Submit(shared_from_this());
  }

  // The first half of Wake. If it returns true, the caller must give the actor to the scheduler.
  [[nodiscard]] bool Rouse() { return state_.exchange(State::kRoused) == State::kAsleep; }

 protected:
  explicit Actor(Scheduler& scheduler) : scheduler_(scheduler) {}

  // Returns the lane in which to wait for another slice, or nothing to sleep until it is woken.
  virtual std::optional<Lane> Act(const Slice& slice) = 0;

 private:
  enum class State : uint8_t { kAsleep, kRoused, kActing };

  void OnAlarm() final { Wake(); }

  std::optional<Lane> RunSlice(const Slice& slice) final {
    state_.exchange(State::kActing);
    if (const std::optional<Lane> next = Act(slice)) return next;
    State expected = State::kActing;
    if (state_.compare_exchange_strong(expected, State::kAsleep)) return std::nullopt;
    return Lane::kWoken;
  }

  Scheduler& scheduler_;
  std::atomic<State> state_ = State::kAsleep;
};

}  // namespace sandglass::server
