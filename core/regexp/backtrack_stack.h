#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/regexp/bytecode.h"
#include "core/regexp/regexp.h"
#include "core/regexp/step_counter.h"

namespace sandglass::regexp {

// The matcher's slots, and above them its choices, interleaved with the records that undo changes
// to the slots. It starts on the native stack, and moves to the host's memory if it outgrows that.
class BacktrackStack {
 public:
  static constexpr uint32_t kUnset = static_cast<uint32_t>(kUnmatched);

  struct Choice {
    uint32_t target;  // An instruction, or kUndo.
    uint32_t position;
    uint32_t extra;
  };

  BacktrackStack(uint32_t slot_count, Host& host, StepCounter& steps)
      : slot_count_(slot_count), host_(host), steps_(steps) {
    std::span<uint32_t> space = initial_;
    if (slot_count > space.size() / 2) space = host.GrowStack({}, 2 * size_t{slot_count});
    Adopt(space, 0);
    std::fill_n(slots_, slot_count, kUnset);
    steps.Spend(slot_count);
  }
  BacktrackStack(const BacktrackStack&) = delete;
  BacktrackStack& operator=(const BacktrackStack&) = delete;

  uint32_t slot(uint32_t index) const { return slots_[index]; }
  void Store(uint32_t index, uint32_t value) { slots_[index] = value; }
  // Like Store, but popping past this point puts the old value back.
  void Save(uint32_t index, uint32_t value) {
    Push(kUndo, slots_[index], index);
    slots_[index] = value;
  }

  uint32_t depth() const { return top_ - bottom(); }

  void Push(uint32_t target, uint32_t position, uint32_t extra = 0) {
    if (top_ == limit_) [[unlikely]] {
      Grow();
    }
    *top_++ = {target, position, extra};
  }

  // There must be a choice.
  Choice Pop() {
    while ((--top_)->target == kUndo) {
      slots_[top_->extra] = top_->position;
      steps_.Spend(1);
    }
    return *top_;
  }

  // Pops the choice at `depth`, and all above it.
  void UnwindTo(uint32_t depth) {
    while (top_ > bottom() + depth) {
      Pop();
      steps_.Spend(1);
    }
  }

  // Drops the choice at `depth` and all above it, but leaves the slots and their undo records.
  // Returns that choice's position.
  uint32_t CommitTo(uint32_t depth) {
    Choice* kept = bottom() + depth;
    const uint32_t position = kept->position;
    for (const Choice* entry = kept; entry < top_; ++entry) {
      if (entry->target == kUndo) *kept++ = *entry;
      steps_.Spend(1);
    }
    top_ = kept;
    return position;
  }

 private:
  static constexpr uint32_t kUndo = 0;
  static constexpr size_t kWordsCopiedPerStep = 4;

  Choice* bottom() const { return reinterpret_cast<Choice*>(slots_ + slot_count_); }

  void Adopt(std::span<uint32_t> space, uint32_t depth) {
    slots_ = space.data();
    top_ = bottom() + depth;
    limit_ = bottom() + (space.size() - slot_count_) / kWordsIn<Choice>;
  }

  [[gnu::noinline]] void Grow() {
    const uint32_t old_depth = depth();
    const size_t live = slot_count_ + size_t{old_depth} * kWordsIn<Choice>;
    steps_.Spend(live / kWordsCopiedPerStep);
    Adopt(host_.GrowStack({slots_, live}, 2 * live), old_depth);
  }

  const uint32_t slot_count_;
  Host& host_;
  StepCounter& steps_;
  uint32_t* slots_;
  Choice* top_;
  Choice* limit_;
  uint32_t initial_[384];
};

}  // namespace sandglass::regexp
