#pragma once

#include <unicode/utf16.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

#include "core/regexp/bytecode.h"
#include "core/regexp/case_table.h"
#include "core/regexp/step_counter.h"

namespace sandglass::regexp {

// The text that is being matched, in Latin-1 or UTF-16 units, and the metered ways to move over it.
// A function that takes a position by reference leaves it unspecified when it returns false.
template <typename Unit>
class Subject {
 public:
  static constexpr size_t kNowhere = SIZE_MAX;

  Subject(std::span<const Unit> text, Flags flags, Meter& meter)
      : text_(text.data()), size_(text.size()), flags_(flags), steps_(&meter) {}

  size_t size() const { return size_; }
  Unit operator[](size_t position) const { return text_[position]; }
  StepCounter& steps() { return steps_; }

  // What comes next, as an index for a NextSet.
  uint32_t NextIndex(size_t position) const {
    return position == size_ ? NextSet::kEnd : NextSet::IndexOf(text_[position]);
  }

  // With the flag u, no match begins, ends or backtracks to such a place.
  bool SplitsPair(size_t position) const {
    return kIsWide && (flags_ & kUnicode) && position > 0 && position < size_ &&
           U16_IS_TRAIL(text_[position]) && U16_IS_LEAD(text_[position - 1]);
  }

  bool IsLineTerminator(size_t position) const {
    return InRanges(kLineTerminators, text_[position]);
  }

  bool AtWordBoundary(const CharSet& word, size_t position) {
    const bool before = position > 0 && Contains(word, text_[position - 1]);
    return before != (position < size_ && Contains(word, text_[position]));
  }

  bool StepForward(const CharSet& set, size_t& position) {
    return position < size_ && Contains(set, ReadForward(position));
  }

  bool StepBackward(const CharSet& set, size_t& position) {
    if (position == 0) return false;
    position -= SplitsPair(position - 1) ? 2 : 1;
    size_t reader = position;
    return Contains(set, ReadForward(reader));
  }

  bool StepOverLiteral(std::span<const uint32_t> units, size_t& position) {
    if (size_ - position < units.size()) return false;
    size_t matched = 0;
    while (matched < units.size() && text_[position + matched] == units[matched]) ++matched;
    steps_.Spend(matched);
    position += matched;
    return matched == units.size();
  }

  // Moves over up to `limit` members of `set`, and returns how many there were.
  [[gnu::always_inline]] size_t StepOverRun(const CharSet& set, size_t limit, size_t& position) {
    size_t count = 0;
    for (;;) {
      const size_t start = position;
      const size_t stop = start + std::min({limit - count, size_ - start, kChunk});
      size_t end = start;
      while (end < stop && text_[end] < kLatin1Size && set.ContainsLatin1(text_[end])) ++end;
      position = end;
      count += end - start;
      steps_.Spend(end - start);
      if (end < stop) {
        if (text_[end] < kLatin1Size || !Contains(set, ReadForward(end))) return count;
        position = end;
        ++count;
      } else if (end - start < kChunk) {
        return count;
      }
    }
  }

  // Moves back, but not below `floor`, until what comes next is in `wanted`.
  bool RetreatTo(const NextSet& wanted, size_t floor, size_t& position) {
    while (!wanted.Has(NextIndex(position)) || SplitsPair(position)) {
      if (position == floor) return false;
      --position;
      steps_.Spend(1);
    }
    return true;
  }

  // Moves over members of `set`, counting down `allowance`, until what comes next is in `wanted`.
  bool AdvanceTo(const NextSet& wanted, const CharSet& set, uint32_t& allowance, size_t& position) {
    for (; !wanted.Has(NextIndex(position)); --allowance) {
      if (allowance == 0 || !StepForward(set, position)) return false;
      steps_.Spend(2);
    }
    return true;
  }

  // Moves over another copy of the text from `begin` to `end`.
  bool StepOverCopy(size_t begin, size_t end, bool backward, size_t& position) {
    const size_t length = end - begin;
    if (length > (backward ? position : size_ - position)) return false;
    size_t reader = backward ? position - length : position;
    position = backward ? reader : reader + length;
    if (SplitsPair(position)) return false;
    while (begin < end) {
      if (reader == size_) return false;
      const char32_t expected = ReadForward(begin);
      const char32_t found = ReadForward(reader);
      steps_.Spend(expected == found ? 2 : kStepsToCompareCases);
      if (expected == found) continue;
      if (!(flags_ & kIgnoreCase) || !CaseTable::For(flags_).Equal(expected, found)) return false;
    }
    return true;
  }

  // The first place from `start` on that `filter` allows, or kNowhere.
  size_t FindCandidate(const Prefilter& filter, size_t start) {
    if (start + filter.width > size_) return kNowhere;
    if (filter.width == 0) return start;
    if constexpr (!kIsWide) {
      if (filter.landmark_offset != Prefilter::kNoLandmark) return FindLandmark(filter, start);
    }
    // Bit k of `live` is set while the last k + 1 units could begin a match.
    const uint32_t complete = 1 << (filter.width - 1);
    uint32_t live = 0;
    for (size_t position = start; position < size_; start = position) {
      const size_t stop = std::min(size_, start + kChunk);
      do {
        live = (2 * live + 1) & filter.offsets_of[Prefilter::IndexOf(text_[position++])];
      } while (!(live & complete) && position < stop);
      steps_.Spend(position - start);
      if (live & complete) return position - filter.width;
    }
    return kNowhere;
  }

 private:
  static constexpr bool kIsWide = sizeof(Unit) > 1;
  static constexpr size_t kChunk = StepCounter::kBatch;
  static constexpr size_t kBytesSearchedPerStep = 16;
  static constexpr size_t kStepsPerLandmark = 6;
  static constexpr size_t kStepsToCompareCases = 20;

  char32_t ReadForward(size_t& position) const {
    const char32_t unit = text_[position++];
    return SplitsPair(position) ? U16_GET_SUPPLEMENTARY(unit, text_[position++]) : unit;
  }

  bool Contains(const CharSet& set, char32_t character) {
    if (!kIsWide || character < kLatin1Size) return set.ContainsLatin1(character);
    if (!set.may_contain_wide()) return false;
    steps_.Spend(set.wide_steps());
    return set.ContainsWide(character);
  }

  size_t FindLandmark(const Prefilter& filter, size_t start) {
    const Unit* shifted = text_ + filter.landmark_offset;
    for (const size_t end = size_ - filter.width + 1; start < end;) {
      const size_t length = std::min(end - start, kChunk * kBytesSearchedPerStep);
      const auto* found = static_cast<const Unit*>(
          std::memchr(shifted + start, static_cast<int>(filter.landmark), length));
      const size_t skipped = found != nullptr ? found - (shifted + start) : length;
      steps_.Spend(kStepsPerLandmark + skipped / kBytesSearchedPerStep);
      start += skipped;
      if (found == nullptr) continue;
      uint32_t k = 0;
      while (k < filter.width && (filter.offsets_of[text_[start + k]] >> k & 1)) ++k;
      if (k == filter.width) return start;
      ++start;
    }
    return kNowhere;
  }

  const Unit* const text_;
  const size_t size_;
  const Flags flags_;
  StepCounter steps_;
};

}  // namespace sandglass::regexp
