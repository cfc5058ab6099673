// The layout of a compiled pattern: a Header, character sets, group names, then instructions. Every
// reference is an offset in words from the start.
//
// The matcher has a position, an array of slots (two for each group, then the loops' and the
// lookarounds'), and a stack of choices. To fail is to pop a choice and continue there.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/regexp/char_class.h"

namespace sandglass::regexp {

// What may come next in the subject: each Latin-1 unit, any wider unit, or the end. Testing one
// avoids choices that cannot succeed.
class NextSet {
 public:
  static constexpr uint32_t kWide = kLatin1Size;
  static constexpr uint32_t kEnd = kLatin1Size + 1;

  static NextSet All() {
    NextSet set;
    set.words_.fill(~uint32_t{0});
    return set;
  }
  static uint32_t IndexOf(char32_t character) { return std::min<uint32_t>(character, kWide); }

  void Add(uint32_t index) { words_[index / 32] |= uint32_t{1} << (index % 32); }
  bool Has(uint32_t index) const { return (words_[index / 32] >> (index % 32)) & 1; }

  NextSet& operator|=(const NextSet& other) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  bool Intersects(const NextSet& other) const {
    uint32_t common = 0;
    for (size_t i = 0; i < words_.size(); ++i) common |= words_[i] & other.words_[i];
    return common != 0;
  }

 private:
  std::array<uint32_t, kEnd / 32 + 1> words_{};
};

// Finds where a match may begin, from what its first few units can be.
struct Prefilter {
  static constexpr uint32_t kMaxWidth = 8;
  static constexpr uint32_t kNoLandmark = kMaxWidth;

  // Wide units share an entry if their low bytes are equal.
  static uint32_t IndexOf(char16_t unit) { return (unit & 0xFF) | (unit > 0xFF ? kLatin1Size : 0); }

  uint32_t width;  // Every match is at least this long. Zero turns the filter off.
  // An offset at which only one Latin-1 unit can stand, and that unit.
  uint32_t landmark_offset;
  uint32_t landmark;
  // Bit k is set if the unit can stand at offset k.
  uint8_t offsets_of[2 * kLatin1Size];
};

enum class Op : uint32_t {
  // Text.
  kUnit,           // UnitInstruction
  kLiteral,        // UnitInstruction with a count, then that many units
  kSet,            // SetInstruction
  kSetBackward,    // SetInstruction
  kBackreference,  // BackreferenceInstruction
  // Assertions. The first four have no operands.
  kInputStart,
  kInputEnd,
  kLineStart,
  kLineEnd,
  kWordBoundary,     // SetInstruction, with the word characters
  kNotWordBoundary,  // Likewise.
  // Runs of one set, which leave at most one choice however long they are.
  kPossessiveRun,  // RunInstruction
  kGreedyRun,      // RunInstruction, then a RetryInstruction
  kGreedyRetry,
  kLazyRun,  // RunInstruction, then a RetryInstruction
  kLazyRetry,
  // Control.
  kJump,               // JumpInstruction
  kFork,               // ForkInstruction: tries the next instruction, then the target
  kForkLazily,         // ForkInstruction: tries the target, then the next instruction
  kCheckCount,         // CountInstruction
  kRequireProgress,    // ProgressInstruction
  kBeginLookaround,    // LookaroundInstruction
  kConfirmLookaround,  // SlotInstruction: keeps the body's captures, and drops its choices
  kRefuteLookaround,   // SlotInstruction: undoes the body, and fails
  // Slots. All but the first are undone by failing.
  kStorePosition,   // SlotInstruction
  kSavePosition,    // SlotInstruction
  kResetCount,      // SlotInstruction
  kIncrementCount,  // SlotInstruction
  kClearSlots,      // ClearInstruction
  // Outcomes, which have no operands.
  kFail,
  kMatch,
};

struct Header {
  uint32_t group_count;
  uint32_t slot_count;
  uint32_t flags;
  uint32_t only_at_start;  // Every match begins at position 0.
  uint32_t names;  // Zero, or group_count + 1 offsets that bound each name, a unit to a word.
  uint32_t entry;
  Op fail;  // A choice that leads here does nothing.
  Prefilter prefilter;
};

struct UnitInstruction {
  Op op;
  uint32_t value;
};

struct SetInstruction {
  Op op;
  uint32_t set;
};

struct BackreferenceInstruction {
  Op op;
  uint32_t slot;
  uint32_t backward;
};

struct RunInstruction {
  Op op;
  uint32_t set;
  uint32_t min;
  uint32_t max;
  // If the attempt fails, so would every attempt that starts inside this run.
  uint32_t leads_pattern;
};

// Is only reached by failing.
struct RetryInstruction {
  Op op;
  uint32_t set;
  NextSet follow;
};

struct JumpInstruction {
  Op op;
  uint32_t target;
};

struct ForkInstruction {
  Op op;
  uint32_t target;
  NextSet at_next;
  NextSet at_target;
};

// Goes to `body` below `min`, to `target` at `max`, and otherwise on.
struct CountInstruction {
  Op op;
  uint32_t target;
  uint32_t body;
  uint32_t slot;
  uint32_t min;
  uint32_t max;
};

// Fails an optional iteration that matched nothing. `count_slot` is read only if min > 0.
struct ProgressInstruction {
  Op op;
  uint32_t position_slot;
  uint32_t count_slot;
  uint32_t min;
};

// Pushes a choice of `target`, and notes its place on the stack in `slot`.
struct LookaroundInstruction {
  Op op;
  uint32_t target;
  uint32_t slot;
};

struct SlotInstruction {
  Op op;
  uint32_t slot;
};

struct ClearInstruction {
  Op op;
  uint32_t begin;
  uint32_t end;
};

template <typename T>
inline constexpr uint32_t kWordsIn = sizeof(T) / sizeof(uint32_t);

inline constexpr uint32_t kFailOffset = offsetof(Header, fail) / sizeof(uint32_t);

inline const Header& HeaderOf(const uint32_t* code) {
  return *reinterpret_cast<const Header*>(code);
}

}  // namespace sandglass::regexp
