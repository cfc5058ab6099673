#include <algorithm>

#include "core/regexp/backtrack_stack.h"
#include "core/regexp/bytecode.h"
#include "core/regexp/regexp.h"
#include "core/regexp/subject.h"

namespace sandglass::regexp {
namespace {

constexpr uint64_t kStepsPerInstruction = 2;
// The target of the bottom choice. It lies in the header, so no instruction has it.
constexpr uint32_t kGiveUp = 1;

// Reads the instruction at `pc`, and moves past it.
template <typename Instruction>
const Instruction& Fetch(const uint32_t*& pc) {
  const auto* instruction = reinterpret_cast<const Instruction*>(pc);
  pc += kWordsIn<Instruction>;
  return *instruction;
}

template <typename Unit>
class Matcher {
 public:
  Matcher(const uint32_t* code, std::span<const Unit> text, Host& host)
      : code_(code),
        header_(HeaderOf(code)),
        subject_(text, header_.flags, host),
        stack_(header_.slot_count, host, subject_.steps()) {}

  bool Match(size_t start, Anchor anchor, std::span<int32_t> captures) {
    if (subject_.SplitsPair(start)) --start;
    const bool matched = Search(start, anchor == Anchor::kSticky || header_.only_at_start);
    if (matched) {
      for (uint32_t slot = 0; slot < 2 * header_.group_count; ++slot) {
        captures[slot] = static_cast<int32_t>(stack_.slot(slot));
      }
    }
    subject_.steps().Flush();
    return matched;
  }

 private:
  bool Search(size_t start, bool only_here) {
    for (;; start = std::max(start + 1, leading_run_end_)) {
      if (!only_here) start = subject_.FindCandidate(header_.prefilter, start);
      if (start == Subject<Unit>::kNowhere) return false;
      if (!subject_.SplitsPair(start) && Attempt(start)) return true;
      if (only_here) return false;
    }
  }

  const CharSet& SetAt(uint32_t offset) const { return CharSet::At(code_, offset); }
  uint32_t OffsetOf(const void* instruction) const {
    return static_cast<const uint32_t*>(instruction) - code_;
  }

  // The functions below run one instruction each, and return false to fail.

  [[gnu::always_inline]] bool TakeLongestRun(const RunInstruction& run, size_t& position) {
    const size_t count = subject_.StepOverRun(SetAt(run.set), run.max, position);
    if (run.leads_pattern) leading_run_end_ = position;
    return count >= run.min;
  }

  [[gnu::always_inline]] bool GreedyRun(const uint32_t*& pc, size_t& position) {
    const auto& run = Fetch<RunInstruction>(pc);
    size_t floor = position;
    if (!TakeLongestRun(run, position)) return false;
    if (sizeof(Unit) > 1 && (header_.flags & kUnicode)) {
      subject_.StepOverRun(SetAt(run.set), run.min, floor);
    } else {
      floor += run.min;
    }
    return GiveBack(Fetch<RetryInstruction>(pc), floor, position);
  }

  [[gnu::always_inline]] bool GiveBack(const RetryInstruction& retry, size_t floor,
                                       size_t& position) {
    if (!subject_.RetreatTo(retry.follow, floor, position)) return false;
    if (position > floor) stack_.Push(OffsetOf(&retry), position - 1, floor);
    return true;
  }

  [[gnu::always_inline]] bool LazyRun(const uint32_t*& pc, size_t& position) {
    const auto& run = Fetch<RunInstruction>(pc);
    return subject_.StepOverRun(SetAt(run.set), run.min, position) == run.min &&
           TakeMore(Fetch<RetryInstruction>(pc), run.max - run.min, position);
  }

  [[gnu::always_inline]] bool TakeMore(const RetryInstruction& retry, uint32_t allowance,
                                       size_t& position) {
    const CharSet& set = SetAt(retry.set);
    if (!subject_.AdvanceTo(retry.follow, set, allowance, position)) return false;
    if (size_t further = position; allowance > 0 && subject_.StepForward(set, further)) {
      stack_.Push(OffsetOf(&retry), further, allowance - 1);
    }
    return true;
  }

  [[gnu::always_inline]] bool Fork(const uint32_t*& pc, size_t position) {
    const auto& fork = Fetch<ForkInstruction>(pc);
    const uint32_t next = subject_.NextIndex(position);
    if (!fork.at_target.Has(next)) return fork.at_next.Has(next);
    if (!fork.at_next.Has(next)) {
      pc = code_ + fork.target;
    } else if (fork.op == Op::kFork) {
      stack_.Push(fork.target, position);
    } else {
      stack_.Push(OffsetOf(pc), position);
      pc = code_ + fork.target;
    }
    return true;
  }

  // Returns the position after the reference, or kNowhere.
  [[gnu::noinline]] size_t Backreference(const BackreferenceInstruction& reference,
                                         size_t position) {
    const uint32_t begin = stack_.slot(reference.slot);
    const uint32_t end = stack_.slot(reference.slot + 1);
    if (begin == BacktrackStack::kUnset || end == BacktrackStack::kUnset) return position;
    const bool matched = subject_.StepOverCopy(begin, end, reference.backward, position);
    return matched ? position : Subject<Unit>::kNowhere;
  }

  bool MadeProgress(const ProgressInstruction& check, size_t position) const {
    return stack_.slot(check.position_slot) != position ||
           (check.min > 0 && stack_.slot(check.count_slot) < check.min);
  }

  void ClearSlots(const ClearInstruction& clear) {
    subject_.steps().Spend(clear.end - clear.begin);
    for (uint32_t slot = clear.begin; slot < clear.end; ++slot) {
      if (stack_.slot(slot) != BacktrackStack::kUnset) stack_.Save(slot, BacktrackStack::kUnset);
    }
  }

  // Tries for a match that begins at `start`. In the switch, `continue` goes on and `break` fails.
  [[gnu::always_inline]] bool Attempt(const size_t start) {
    const uint32_t* pc = code_ + header_.entry;
    size_t position = start;
    uint32_t extra = 0;  // Of the choice that was popped last.
    stack_.Push(kGiveUp, 0);
    for (;;) {
      subject_.steps().Spend(kStepsPerInstruction);
      switch (static_cast<Op>(*pc)) {
        case Op::kUnit:
          if (position == subject_.size()) break;
          if (subject_[position++] == Fetch<UnitInstruction>(pc).value) continue;
          break;
        case Op::kLiteral: {
          const uint32_t length = Fetch<UnitInstruction>(pc).value;
          if (!subject_.StepOverLiteral({pc, length}, position)) break;
          pc += length;
          continue;
        }
        case Op::kSet:
          if (subject_.StepForward(SetAt(Fetch<SetInstruction>(pc).set), position)) continue;
          break;
        case Op::kSetBackward:
          if (subject_.StepBackward(SetAt(Fetch<SetInstruction>(pc).set), position)) continue;
          break;
        case Op::kBackreference:
          position = Backreference(Fetch<BackreferenceInstruction>(pc), position);
          if (position != Subject<Unit>::kNowhere) continue;
          break;

        case Op::kInputStart:
          ++pc;
          if (position == 0) continue;
          break;
        case Op::kInputEnd:
          ++pc;
          if (position == subject_.size()) continue;
          break;
        case Op::kLineStart:
          ++pc;
          if (position == 0 || subject_.IsLineTerminator(position - 1)) continue;
          break;
        case Op::kLineEnd:
          ++pc;
          if (position == subject_.size() || subject_.IsLineTerminator(position)) continue;
          break;
        case Op::kWordBoundary:
          if (subject_.AtWordBoundary(SetAt(Fetch<SetInstruction>(pc).set), position)) continue;
          break;
        case Op::kNotWordBoundary:
          if (!subject_.AtWordBoundary(SetAt(Fetch<SetInstruction>(pc).set), position)) continue;
          break;

        case Op::kPossessiveRun:
          if (TakeLongestRun(Fetch<RunInstruction>(pc), position)) continue;
          break;
        case Op::kGreedyRun:
          if (GreedyRun(pc, position)) continue;
          break;
        case Op::kGreedyRetry:
          if (GiveBack(Fetch<RetryInstruction>(pc), extra, position)) continue;
          break;
        case Op::kLazyRun:
          if (LazyRun(pc, position)) continue;
          break;
        case Op::kLazyRetry:
          if (TakeMore(Fetch<RetryInstruction>(pc), extra, position)) continue;
          break;

        case Op::kJump:
          pc = code_ + Fetch<JumpInstruction>(pc).target;
          continue;
        case Op::kFork:
        case Op::kForkLazily:
          if (Fork(pc, position)) continue;
          break;
        case Op::kCheckCount: {
          const auto& check = Fetch<CountInstruction>(pc);
          const uint32_t count = stack_.slot(check.slot);
          if (count < check.min) pc = code_ + check.body;
          if (count >= check.max) pc = code_ + check.target;
          continue;
        }
        case Op::kRequireProgress:
          if (MadeProgress(Fetch<ProgressInstruction>(pc), position)) continue;
          break;
        case Op::kBeginLookaround: {
          const auto& lookaround = Fetch<LookaroundInstruction>(pc);
          stack_.Store(lookaround.slot, stack_.depth());
          stack_.Push(lookaround.target, position);
          continue;
        }
        case Op::kConfirmLookaround:
          position = stack_.CommitTo(stack_.slot(Fetch<SlotInstruction>(pc).slot));
          continue;
        case Op::kRefuteLookaround:
          stack_.UnwindTo(stack_.slot(Fetch<SlotInstruction>(pc).slot));
          break;

        case Op::kStorePosition:
          stack_.Store(Fetch<SlotInstruction>(pc).slot, position);
          continue;
        case Op::kSavePosition:
          stack_.Save(Fetch<SlotInstruction>(pc).slot, position);
          continue;
        case Op::kResetCount:
          stack_.Save(Fetch<SlotInstruction>(pc).slot, 0);
          continue;
        case Op::kIncrementCount: {
          const uint32_t slot = Fetch<SlotInstruction>(pc).slot;
          stack_.Save(slot, stack_.slot(slot) + 1);
          continue;
        }
        case Op::kClearSlots:
          ClearSlots(Fetch<ClearInstruction>(pc));
          continue;

        case Op::kFail:
          break;
        case Op::kMatch:
          stack_.Store(0, start);
          stack_.Store(1, position);
          return true;
        default:
          __builtin_unreachable();
      }
      const BacktrackStack::Choice choice = stack_.Pop();
      if (choice.target == kGiveUp) return false;
      pc = code_ + choice.target;
      position = choice.position;
      extra = choice.extra;
    }
  }

  const uint32_t* const code_;
  const Header& header_;
  Subject<Unit> subject_;
  size_t leading_run_end_ = 0;
  BacktrackStack stack_;
};

}  // namespace

bool Pattern::Match(std::span<const uint8_t> subject, size_t start, Anchor anchor,
                    std::span<int32_t> captures, Host& host) const {
  return Matcher<uint8_t>(code_, subject, host).Match(start, anchor, captures);
}

bool Pattern::Match(std::span<const char16_t> subject, size_t start, Anchor anchor,
                    std::span<int32_t> captures, Host& host) const {
  return Matcher<char16_t>(code_, subject, host).Match(start, anchor, captures);
}

}  // namespace sandglass::regexp
