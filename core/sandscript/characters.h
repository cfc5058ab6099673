// The classes of character that JavaScript's tokens are made of.

#pragma once

#include <array>
#include <string>
#include <string_view>

namespace sandglass::sandscript {

constexpr bool IsDigit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool IsAscii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}

// 0 to 15, or more for a character that is no hexadecimal digit.
constexpr int DigitValue(char c) {
  if (IsDigit(c)) return c - '0';
  const int letter = (c | 0x20) - 'a';
  return letter >= 0 ? 10 + letter : 16;
}

constexpr int RadixOfPrefix(std::string_view number) {
  if (number.size() < 2 || number[0] != '0') return 10;
  const int letter = number[1] | 0x20;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

inline constexpr auto kAsciiNameParts = [] {
  std::array<bool, 256> table{};
  for (char c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = true;
  for (char c = '0'; c <= '9'; ++c) table[c] = true;
  table['$'] = table['_'] = true;
  return table;
}();

constexpr bool IsAsciiNamePart(char c) {
  return kAsciiNameParts[static_cast<unsigned char>(c)];
}

// Whether U+2028 or U+2029 is at `place`, in text that ends with a NUL.
constexpr bool IsUnicodeLineEnding(const char* place) {
  return place[0] == '\xE2' && place[1] == '\x80' && (place[2] == '\xA8' || place[2] == '\xA9');
}

constexpr bool IsLineEnding(const char* place) {
  return *place == '\n' || *place == '\r' || IsUnicodeLineEnding(place);
}

bool IsNameStart(char32_t code_point);
bool IsNamePart(char32_t code_point);
bool IsUnicodeSpace(char32_t code_point);

// Reads well-formed UTF-8, lone surrogates included, and moves `next` past it.
char32_t ReadCodePoint(const char*& next);
// Reads the `XXXX` or `{X...}` of a `\u` escape. Returns the place after it, or null if malformed.
const char* ReadUnicodeEscape(const char* next, char32_t& code_point);
// A trail surrogate joins a lead surrogate at the end of `text`.
void AppendCodePoint(std::string& text, char32_t code_point);

}  // namespace sandglass::sandscript
