#include "core/session/timekeeper.h"

#include <algorithm>
#include <string>

namespace sandglass {
namespace {

constexpr uint64_t kLastDateMs = 8'640'000'000'000'000;
// A timer that runs later than this moves the clock to the present, so that an interval does not
// fire once for each period that a long pause has missed.
constexpr int64_t kMaxLatenessMs = 100;

int64_t TimeOf(const JournalEntry& entry) {
  return static_cast<int64_t>(std::min(entry.value, kLastDateMs));
}

}  // namespace

int64_t Timekeeper::Sample(Embedder& embedder) {
  latest_ms_ = std::max({latest_ms_, now_ms_, embedder.NowMs() + ahead_ms_});
  return latest_ms_;
}

int64_t Timekeeper::Read(Embedder& embedder) {
  ++readings_;
  stale_ = false;
  if (journal_.replaying()) {
    const JournalEntry& entry = journal_.next();
    if (entry.kind == JournalKind::kClock && entry.subject == readings_) {
      now_ms_ = std::max(now_ms_, TimeOf(entry));
      journal_.Advance();
    }
  } else if (Sample(embedder) != now_ms_) {
    now_ms_ = latest_ms_;
    WriteReading();
  } else {
    unjournalled_after_ = journal_.entries_written();
  }
  return now_ms_;
}

void Timekeeper::WriteReading() {
  journal_.Write({JournalKind::kClock, readings_, static_cast<uint64_t>(now_ms_)});
}

void Timekeeper::JournalLastReading() {
  if (unjournalled_after_ == journal_.entries_written()) WriteReading();
}

void Timekeeper::NoteDelay(Embedder& embedder) {
  stale_ = true;
  if (!timers_.empty()) Read(embedder);
}

uint32_t Timekeeper::StartTimer(Embedder& embedder, Array* call, uint32_t delay_ms, bool repeats) {
  if (stale_) Read(embedder);
  return timers_.Add({call, now_ms_ + delay_ms, repeats ? delay_ms : 0});
}

Array* Timekeeper::TakeDueTimer(Embedder& embedder, bool may_jump) {
  if (timers_.empty()) return nullptr;
  const int64_t due_ms = timers_.first_due_ms();
  if (Sample(embedder) < due_ms) {
    if (!may_jump) return nullptr;
    ahead_ms_ = due_ms - embedder.NowMs();
  }
  may_have_jumped_ |= may_jump;
  now_ms_ = std::max(now_ms_, latest_ms_ - due_ms > kMaxLatenessMs ? latest_ms_ : due_ms);
  journal_.Write({JournalKind::kTimer, timers_.first_id(), static_cast<uint64_t>(now_ms_)});
  return timers_.TakeFirst(now_ms_);
}

Array* Timekeeper::TakeJournalledTimer(bool may_jump) {
  if (timers_.empty()) journal_.FailAsDiverged("no timer is set");
  if (journal_.next().subject != timers_.first_id()) {
    journal_.FailAsDiverged("timer " + std::to_string(timers_.first_id()) + " comes first");
  }
  may_have_jumped_ |= may_jump;
  now_ms_ = std::max(now_ms_, TimeOf(journal_.next()));
  journal_.Advance();
  return timers_.TakeFirst(now_ms_);
}

std::optional<int64_t> Timekeeper::next_due_ms() const {
  if (timers_.empty()) return std::nullopt;
  return timers_.first_due_ms() - ahead_ms_;
}

std::optional<int64_t> Timekeeper::HoldForCall() {
  if (!may_have_jumped_) return std::nullopt;
  ahead_ms_ = 0;
  return now_ms_;
}

void Timekeeper::Reset() {
  timers_.Clear();
  readings_ = 0;
  stale_ = true;
}

}  // namespace sandglass
