// Numbers to text and back, by JavaScript's rules.

#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

using NumberBuffer = std::array<char, 32>;

// The text of String(number), held in `buffer`.
std::string_view FormatNumber(double number, NumberBuffer& buffer);

// Reading one number cannot pause, so a longer one ends the run with `limit`.
inline constexpr size_t kMaxNumberUnits = size_t{1} << 19;

// Number(text): NaN if it is not a number. Like all that take a Vm here, it pays for what it reads.
double ParseNumber(Vm& vm, StringView text);

// The number that a text starts with, and how many units spell it: 0 if there is none.
struct NumberPrefix {
  double value;
  size_t length;
};

// A signed decimal, perhaps with an exponent, or Infinity.
NumberPrefix ParseDecimalPrefix(Vm& vm, StringView text);
NumberPrefix ParseDecimalPrefix(StringView short_text);
// Digits alone, in a radix from 2 to 36.
NumberPrefix ParseDigitsPrefix(Vm& vm, StringView text, int radix);

inline constexpr std::string_view kRadixDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

// The value of a digit or of a letter in either case; 36 for any other unit.
constexpr int DigitValue(char16_t unit) {
  if (unit >= '0' && unit <= '9') return unit - '0';
  const int letter = unit | 0x20;
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 36;
}

// 16, 8 or 2 if `text` starts with 0x, 0o or 0b; else 10.
int RadixOfPrefix(StringView text);

// White space or a line terminator, as trim() and \s see it.
bool IsWhiteSpace(char16_t unit);
StringView TrimWhiteSpace(StringView text);
// What follows any white space at the start.
StringView SkipWhiteSpace(Vm& vm, StringView text);

}  // namespace sandglass
