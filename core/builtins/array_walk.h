// The loop of the array methods that call a function on each element.

#pragma once

#include <cstdint>

#include "core/builtins/array_like.h"
#include "core/vm/function.h"

namespace sandglass {

enum class Direction { kForward, kBackward };
enum class Holes { kSkip, kVisit };

// The index that a walk over `count` elements reaches at this step.
template <Direction kDirection>
uint64_t IndexAt(uint64_t step, uint64_t count) {
  return kDirection == Direction::kForward ? step : count - 1 - step;
}

// One call of the callback.
struct Visit {
  uint64_t index;
  Value element;
  Value result;
};

// Where a walk stopped early, if it did.
struct Match {
  // A method's result, unless the callback raised an exception.
  Value Answer(Value result) const { return element.IsRaised() ? element : result; }

  int64_t index = -1;
  Value element;  // Or Raised.
};

// Calls `callback` on each element, until `stops(visit)`.
template <Direction kDirection, Holes kHoles, typename Stops>
Match CallUntil(const ArrayLike& self, Callback& callback, Stops stops) {
  for (uint64_t step = 0; step < self.length(); ++step) {
    self.vm().Charge(1);
    const uint64_t index = IndexAt<kDirection>(step, self.length());
    const Value element = kHoles == Holes::kSkip ? self.Find(index) : self.Get(index);
    if (element.IsEmpty()) continue;
    const Value result = callback.OrRaise(element, IndexValue(index), self.object());
    if (result.IsRaised()) return {.element = result};
    if (stops(Visit{index, element, result})) return {static_cast<int64_t>(index), element};
  }
  return {};
}

// Calls `callback` on each element that is not a hole, and `use(visit)` after each call.
template <typename Use>
Match CallOnEach(const ArrayLike& self, Callback& callback, Use use) {
  return CallUntil<Direction::kForward, Holes::kSkip>(self, callback, [&](const Visit& visit) {
    use(visit);
    return false;
  });
}

}  // namespace sandglass
