// Numbers, strings, templates and regular expressions.

#include <double-conversion/string-to-double.h>

#include <algorithm>

#include "core/sandscript/characters.h"
#include "core/sandscript/compile_error.h"
#include "core/sandscript/lexer.h"

namespace sandglass::sandscript {
namespace {

// Integers of this many digits are exact in a double.
constexpr ptrdiff_t kExactDigits = 15;

// Rewrites "0b..." or "0o..." as "0x...".
std::string ToHexadecimal(std::string_view literal, int radix) {
  const int bits_per_digit = radix == 8 ? 3 : 1;
  const std::string_view digits = literal.substr(2);
  std::string hexadecimal = "0x";
  int bit_count = static_cast<int>((4 - digits.size() * bits_per_digit % 4) % 4);
  int bits = 0;
  for (const char digit : digits) {
    bits = bits << bits_per_digit | DigitValue(digit);
    bit_count += bits_per_digit;
    if (bit_count < 4) continue;
    bit_count -= 4;
    hexadecimal += "0123456789abcdef"[bits >> bit_count];
    bits &= (1 << bit_count) - 1;
  }
  return hexadecimal;
}

double NumberValue(const std::string& literal, int radix) {
  if (radix < 10) return NumberValue(ToHexadecimal(literal, radix), 16);
  using double_conversion::StringToDoubleConverter;
  const StringToDoubleConverter converter(StringToDoubleConverter::ALLOW_HEX, 0, 0, nullptr,
                                          nullptr);
  int length_read = 0;
  return converter.StringToDouble(literal.data(), static_cast<int>(literal.size()), &length_read);
}

char SimpleEscapeValue(char letter) {
  switch (letter) {
    case 'b':
      return '\b';
    case 'f':
      return '\f';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    case 'v':
      return '\v';
    case '0':
      return '\0';
    default:
      return letter;
  }
}

const char* SkipLineEnding(const char* place) {
  if (IsUnicodeLineEnding(place)) return place + 3;
  return place + (place[0] == '\r' && place[1] == '\n' ? 2 : 1);
}

}  // namespace

const char* Lexer::ScanNumber(const char* next) {
  const char* const first = next;
  if (next[0] == '0' && (IsDigit(next[1]) || next[1] == '_')) {
    SyntaxError(OffsetOf(next), "A number cannot begin with 0. Drop it, or write 0o for octal.");
  }
  current_.token = Token::kNumber;
  int64_t integer = 0;
  while (IsDigit(*next) && next < first + kExactDigits) integer = integer * 10 + (*next++ - '0');
  current_.number = static_cast<double>(integer);
  if (!IsAsciiNamePart(*next) && *next != '.') return next;

  const int radix = RadixOfPrefix({first, end_});
  next = radix == 10 ? first : first + 2;
  if (*first != '.') next = ScanDigits(next, radix);
  if (*next == 'n') current_.token = Token::kBigInt;
  if (radix == 10) next = ScanDecimalTail(next);
  buffer_.assign(first, next);
  std::erase(buffer_, '_');
  if (At(Token::kBigInt)) {
    current_.name = names_.InternCopy(buffer_);
    ++next;
  } else {
    current_.number = NumberValue(buffer_, radix);
  }
  if (IsAsciiNamePart(*next)) {
    SyntaxError(OffsetOf(next), "A letter or digit cannot directly follow this number.");
  }
  return next;
}

const char* Lexer::ScanDigits(const char* next, int radix) {
  for (;; ++next) {
    if (DigitValue(*next) >= radix) SyntaxError(OffsetOf(next), "This number lacks a digit.");
    while (DigitValue(*next) < radix) ++next;
    if (*next != '_') return next;
  }
}

const char* Lexer::ScanDecimalTail(const char* next) {
  if (*next == '.' && IsDigit(*++next)) next = ScanDigits(next, 10);
  if (*next != 'e' && *next != 'E') return next;
  return ScanDigits(next + (next[1] == '+' || next[1] == '-' ? 2 : 1), 10);
}

const char* Lexer::ScanString(const char* next) {
  const char quote = *next++;
  const char* const first = next;
  bool has_escape = false;
  while (*next != quote) {
    if (next == end_ || *next == '\n' || *next == '\r') {
      SyntaxError(start(),
                  "This string is not closed on its line. Escape quotes inside it, and "
                  "write a line break as \\n or use a template literal.");
    }
    if (*next++ != '\\' || next == end_) continue;
    has_escape = true;
    next = *next == '\r' ? SkipLineEnding(next) : next + 1;
  }
  current_.token = Token::kString;
  current_.name = has_escape ? Cook(first, next, false) : names_.Intern({first, next});
  return next + 1;
}

const char* Lexer::ScanEscape(const char* next) {
  const char letter = *++next;
  if (IsLineEnding(next)) return SkipLineEnding(next);
  if (letter == 'u') {
    char32_t code_point = 0;
    next = ReadUnicodeEscape(next + 1, code_point);
    if (next != nullptr) AppendCodePoint(buffer_, code_point);
    return next;
  }
  if (letter == 'x') {
    if (DigitValue(next[1]) >= 16 || DigitValue(next[2]) >= 16) return nullptr;
    AppendCodePoint(buffer_, DigitValue(next[1]) * 16 + DigitValue(next[2]));
    return next + 3;
  }
  if (IsDigit(letter) && (letter != '0' || IsDigit(next[1]))) return nullptr;
  buffer_ += SimpleEscapeValue(letter);
  return next + 1;
}

Name* Lexer::Cook(const char* first, const char* last, bool may_be_malformed) {
  buffer_.clear();
  for (const char* next = first; next < last;) {
    if (*next == '\r') {
      buffer_ += '\n';
      next = SkipLineEnding(next);
    } else if (*next != '\\') {
      buffer_ += *next++;
    } else if (const char* after = ScanEscape(next)) {
      next = after;
    } else if (may_be_malformed) {
      return nullptr;
    } else {
      SyntaxError(OffsetOf(next),
                  "Malformed escape. Write \\xHH, \\uHHHH or \\u{H...} for a "
                  "character, or \\\\ for a backslash.");
    }
  }
  return names_.InternCopy(buffer_);
}

Name* Lexer::NormalizeLineEndings(std::string_view text) {
  buffer_.clear();
  char previous = '\0';
  for (const char c : text) {
    if (c != '\n' || previous != '\r') buffer_ += c == '\r' ? '\n' : c;
    previous = c;
  }
  return names_.InternCopy(buffer_);
}

TemplateText Lexer::ReadTemplateText(bool tagged) {
  const char* const first = text_ + current_.end;
  const char* next = first;
  bool is_plain = true;
  for (; *next != '`' && (*next != '$' || next[1] != '{'); ++next) {
    if (next == end_) SyntaxError(start(), "This template literal is never closed. End it with `.");
    if (*next == '\\' || *next == '\r') is_plain = false;
    if (*next == '\\' && next + 1 < end_) ++next;
  }
  const TemplateText text{
      .cooked = is_plain ? names_.Intern({first, next}) : Cook(first, next, tagged),
      .raw = tagged ? NormalizeLineEndings({first, next}) : nullptr,
      .is_last = *next == '`'};
  current_.end = OffsetOf(next + (text.is_last ? 1 : 2));
  Advance();
  return text;
}

RegExpText Lexer::ReadRegExp() {
  const char* const first = text_ + current_.start + 1;
  const char* next = first;
  bool in_class = false;
  bool escaped = false;
  for (; *next != '/' || in_class || escaped; ++next) {
    if (next == end_ || IsLineEnding(next)) {
      SyntaxError(start(), "This regular expression is not closed on its line. End it with /.");
    }
    if (!escaped && (*next == '[' || *next == ']')) in_class = *next == '[';
    escaped = !escaped && *next == '\\';
  }
  const char* const flags = next + 1;
  const char* const last = std::find_if_not(flags, end_, IsAsciiNamePart);
  const RegExpText text{names_.Intern({first, next}), names_.Intern({flags, last})};
  current_.end = OffsetOf(last);
  Advance();
  return text;
}

}  // namespace sandglass::sandscript
