#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/regexp/regexp.h"
#include "core/regexp/unicode_property.h"

namespace sandglass::regexp {

// Throws a Failure with the code `syntax`.
[[noreturn]] void RejectPattern(std::string_view reason);

// Reads the characters, numbers, names and escapes of a pattern. What is malformed is rejected.
class Scanner {
 public:
  static constexpr char32_t kEnd = 0xFFFFFFFF;

  enum class Place : bool { kOutsideClass, kInClass };

  Scanner(std::u16string_view source, bool unicode) : source_(source), unicode_(unicode) {}

  size_t position() const { return position_; }
  void Rewind(size_t position) { position_ = position; }
  std::u16string_view TextSince(size_t start) const {
    return source_.substr(start, position_ - start);
  }

  // A code unit, or kEnd.
  char32_t Peek(size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : kEnd;
  }
  bool PeekIsOneOf(std::u16string_view units, size_t ahead = 0) const {
    return Peek(ahead) != kEnd && units.find(Peek(ahead)) != std::u16string_view::npos;
  }
  void Skip(size_t units = 1) { position_ += units; }
  bool Accept(char16_t unit);
  bool Accept(std::u16string_view text);

  // A code point with the flag u, and a code unit without it. There must be one.
  char32_t ReadCharacter() { return unicode_ ? ReadCodePoint() : source_[position_++]; }
  // At most kUnbounded.
  std::optional<uint32_t> ReadDecimal();
  // Reads what follows a backslash that stands for one character.
  char32_t ReadCharacterEscape(Place place);
  // Reads `name>`.
  std::u16string ReadGroupName();
  // Reads `p{...}` or `P{...}`.
  UnicodeProperty ReadProperty();

 private:
  char32_t ReadCodePoint();
  char32_t ReadControlEscape(Place place);
  char32_t ReadLegacyOctal();
  // These consume nothing when they fail.
  std::optional<char32_t> ReadHex(int digits);
  std::optional<char32_t> ReadCodePointEscape();

  std::u16string_view source_;
  bool unicode_;
  size_t position_ = 0;
};

}  // namespace sandglass::regexp
