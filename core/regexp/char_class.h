// Character classes: as the parser collects them, and as they lie in compiled code.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/regexp/regexp.h"
#include "core/regexp/step_counter.h"
#include "core/regexp/unicode_property.h"

namespace sandglass::regexp {

inline constexpr char32_t kLatin1Size = 256;
inline constexpr char32_t kMaxCodePoint = 0x10FFFF;

struct CharRange {
  char32_t first;
  char32_t last;
};

struct CharClass {
  // Adds \d, \D, \s, \S, \w or \W, given its letter.
  void AddEscape(char16_t letter, Flags flags);

  std::vector<CharRange> ranges;  // In any order; they may overlap.
  std::vector<UnicodeProperty> properties;
  bool negated = false;
};

inline constexpr CharRange kLineTerminators[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};

constexpr bool InRanges(std::span<const CharRange> ranges, char32_t character) {
  for (const CharRange& range : ranges) {
    if (character >= range.first && character <= range.last) return true;
  }
  return false;
}

// What \w matches under `flags`.
std::span<const CharRange> WordCharacters(Flags flags);

// A class in compiled code. Its sorted ranges and its properties follow it in memory.
class CharSet {
 public:
  // Appends a set to `code`, and returns its offset.
  static uint32_t Append(CharClass source, Flags flags, std::vector<uint32_t>& code,
                         StepCounter& steps);
  static const CharSet& At(const uint32_t* code, uint32_t offset) {
    return *reinterpret_cast<const CharSet*>(code + offset);
  }

  bool ContainsLatin1(uint8_t character) const { return latin1_[character]; }

  // "Wide" characters are those beyond Latin-1. ContainsWide costs wide_steps().
  bool may_contain_wide() const { return may_contain_wide_; }
  bool ContainsWide(char32_t character) const;
  uint32_t wide_steps() const { return wide_steps_; }

 private:
  std::span<const CharRange> ranges() const;
  std::span<const UnicodeProperty> properties() const;
  // Membership before negation, and with case respected.
  bool Lists(char32_t character) const;
  void Tabulate();

  bool latin1_[kLatin1Size];
  uint32_t range_count_;
  uint32_t property_count_;
  uint32_t wide_steps_;
  Flags flags_;
  bool negated_;
  bool may_contain_wide_;
};

}  // namespace sandglass::regexp
