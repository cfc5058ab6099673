// The %XX escapes of URLs. Nothing here pays fuel.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/vm/number_text.h"

namespace sandglass {

class AsciiSet {
 public:
  constexpr AsciiSet() = default;
  static constexpr AsciiSet Range(char first, char last) {
    AsciiSet set;
    for (int unit = first; unit <= last; ++unit) set.members_[unit] = true;
    return set;
  }

  constexpr AsciiSet With(std::string_view units) const { return Change(units, true); }
  constexpr AsciiSet Without(std::string_view units) const { return Change(units, false); }
  constexpr bool Has(char32_t unit) const { return unit < members_.size() && members_[unit]; }

 private:
  constexpr AsciiSet Change(std::string_view units, bool member) const {
    AsciiSet set = *this;
    for (const char unit : units) set.members_[unit] = member;
    return set;
  }

  std::array<bool, 128> members_{};
};

inline constexpr AsciiSet kAsciiAlphanumerics =
    AsciiSet::Range('a', 'z').With("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");

// Calls `emit` with `byte` if it is in `kept`, and else with each character of its escape.
template <typename Emit>
void PercentEncode(uint8_t byte, const AsciiSet& kept, Emit emit) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  if (kept.Has(byte)) return emit(static_cast<char>(byte));
  emit('%');
  emit(kDigits[byte >> 4]);
  emit(kDigits[byte & 15]);
}

inline std::string PercentEncoded(std::string_view text, const AsciiSet& kept) {
  std::string encoded;
  for (const char byte : text) PercentEncode(byte, kept, [&](char unit) { encoded += unit; });
  return encoded;
}

// The byte that the escape at `index` stands for, if there is one.
inline std::optional<uint8_t> ReadPercentEscape(StringView text, size_t index) {
  if (index + 2 >= text.length() || text[index] != '%') return std::nullopt;
  const int high = DigitValue(text[index + 1]);
  const int low = DigitValue(text[index + 2]);
  if (high >= 16 || low >= 16) return std::nullopt;
  return high * 16 + low;
}

// Reads one byte of narrow text in which a `%` that begins no escape stands for itself.
inline uint8_t ReadPercentDecoded(StringView text, size_t& index) {
  const std::optional<uint8_t> escaped = ReadPercentEscape(text, index);
  const uint8_t byte = escaped.value_or(text[index]);
  index += escaped ? 3 : 1;
  return byte;
}

}  // namespace sandglass
