#include "core/session/timer_queue.h"

#include <algorithm>
#include <iterator>

#include "core/vm/array.h"
#include "core/vm/errors.h"
#include "core/vm/heap.h"

namespace sandglass {

uint32_t TimerQueue::Add(const Timer& timer) {
  if (last_id_ == UINT32_MAX) throw Abort{ErrorCode::kLimit, "The program set too many timers."};
  timers_.emplace_hint(timers_.end(), ++last_id_, timer);
  order_.emplace(timer.due_ms, last_id_);
  return last_id_;
}

void TimerQueue::Remove(uint32_t id) {
  const auto found = timers_.find(id);
  if (found == timers_.end()) return;
  order_.erase({found->second.due_ms, id});
  timers_.erase(found);
}

bool TimerQueue::ForgetSome() {
  constexpr size_t kTimersPerPiece = 16384;
  const auto count = static_cast<ptrdiff_t>(std::min(timers_.size(), kTimersPerPiece));
  timers_.erase(std::prev(timers_.end(), count), timers_.end());
  order_.erase(std::prev(order_.end(), count), order_.end());
  return !empty();
}

void TimerQueue::Clear() {
  timers_.clear();
  order_.clear();
}

Array* TimerQueue::TakeFirst(int64_t now_ms) {
  const uint32_t id = first_id();
  Timer& timer = timers_.at(id);
  Array* call = timer.call;
  if (timer.period_ms == 0) {
    Remove(id);
  } else {
    order_.erase(order_.begin());
    timer.due_ms = now_ms + timer.period_ms;
    order_.emplace(timer.due_ms, id);
  }
  return call;
}

void TimerQueue::Trace(Tracer& tracer) const {
  for (const auto& [id, timer] : timers_) tracer.VisitOneOfMany(timer.call);
}

}  // namespace sandglass
