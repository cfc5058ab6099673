#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/session/embedder.h"
#include "core/session/journal_keeper.h"
#include "core/session/timer_queue.h"

namespace sandglass {

// The program's clock and its timers. The clock never goes back, and the journal holds all that is
// needed to repeat it.
//
// A delay counts from the last time that the program could have noticed: a reading, a reply, or
// the due time of the timer that is running. So the order of timers does not depend on how busy
// the machine is.
class Timekeeper {
 public:
  explicit Timekeeper(JournalKeeper& journal) : journal_(journal) {}

  int64_t Read(Embedder& embedder);
  uint64_t readings() const { return readings_; }
  // A reading that gives the same time as the last is implied by any later entry. If there is none
  // when the program begins to wait, a resume would read the clock afresh; so this writes one.
  void JournalLastReading();
  // An unknown time has passed, such as the wait for a reply.
  void NoteDelay(Embedder& embedder);

  uint32_t StartTimer(Embedder& embedder, Array* call, uint32_t delay_ms, bool repeats);
  TimerQueue& timers() { return timers_; }
  const TimerQueue& timers() const { return timers_; }
  // Whether a timer is due by the time that the program knows, and so goes before further replies.
  bool HasOverdueTimer() const { return !timers_.empty() && timers_.first_due_ms() <= now_ms_; }
  // The call of the timer that is to run now, or null. With `may_jump`, the clock skips to it.
  Array* TakeDueTimer(Embedder& embedder, bool may_jump);
  // The same for a journal whose next entry is a timer.
  Array* TakeJournalledTimer(bool may_jump);
  // By the embedder's clock.
  std::optional<int64_t> next_due_ms() const;

  // For a host call that is being made: the real time that it must wait for, if the clock has
  // jumped. The clock then stands still until that time comes.
  std::optional<int64_t> HoldForCall();

  // For a new program.
  void Reset();

 private:
  int64_t Sample(Embedder& embedder);
  void WriteReading();

  JournalKeeper& journal_;
  TimerQueue timers_;
  int64_t now_ms_ = 0;     // What the program knows.
  int64_t latest_ms_ = 0;  // What it would read. Never an input.
  int64_t ahead_ms_ = 0;   // Of the embedder's clock, by jumping.
  uint64_t readings_ = 0;
  std::optional<uint64_t> unjournalled_after_;  // The entries written before such a reading.
  bool stale_ = true;
  bool may_have_jumped_ = false;
};

}  // namespace sandglass
