// What the scheduler makes of one tenant's runs that have used up a slice.
//
// Slice by slice in rotation is best for a few runs, and for endless ones. But when finite runs
// arrive faster than they can be served, it leaves them all half done and none finished. So in a
// crowd each gets a turn that is long enough for the tenant's recent runs, and a turn that proves
// too short makes the next one shorter still: a crowd of endless loops soon rotates as before.

#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "server/tenants/clock.h"

namespace sandglass::server {

class Backlog {
 public:
  // A run computed for this long, and then ended or began to wait.
  void OnFinished(Duration burst) {
    usual_burst_ = std::max(std::min(burst, kLongestBurst), usual_burst_ * 7 / 8);
  }

  // Whether a run that has had `turn` goes on at once, ahead of the `waiting` others.
  bool ExtendTurn(Duration turn, size_t waiting, unsigned threads) {
    if (turn < 2 * usual_burst_) return turn < kShortTurn || waiting >= kCrowdPerThread * threads;
    usual_burst_ = usual_burst_ * 3 / 4;
    return false;
  }

  // How long those runs, and the `woken` ones behind them, would take to finish. A batch of
  // ordinary size counts for nothing.
  Duration Delay(size_t waiting, size_t woken, unsigned threads) const {
    if (waiting <= kBatch) return {};
    return usual_burst_ * static_cast<Duration::rep>(waiting + woken) / threads;
  }

 private:
  static constexpr size_t kCrowdPerThread = 8;
  // Without a crowd too, since a run that goes to the back loses its place in a processor's cache.
  static constexpr Duration kShortTurn = std::chrono::milliseconds(5);
  static constexpr size_t kBatch = 256;
  static constexpr Duration kLongestBurst = std::chrono::milliseconds(250);

  Duration usual_burst_{};  // The longest lately.
};

}  // namespace sandglass::server
