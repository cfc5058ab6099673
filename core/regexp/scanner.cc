#include "core/regexp/scanner.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>

#include "core/regexp/syntax_tree.h"

namespace sandglass::regexp {
namespace {

constexpr size_t kMaxPropertyLength = 64;

bool IsDigit(char32_t c) {
  return c >= '0' && c <= '9';
}

bool IsOctalDigit(char32_t c) {
  return c >= '0' && c <= '7';
}

bool IsLetter(char32_t c) {
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

int HexValue(char32_t c) {
  if (IsDigit(c)) return static_cast<int>(c - '0');
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? static_cast<int>((c | 0x20) - 'a' + 10) : -1;
}

bool FitsName(char32_t c, bool is_first) {
  constexpr char32_t kZeroWidthNonJoiner = 0x200C;
  constexpr char32_t kZeroWidthJoiner = 0x200D;
  if (c == '$' || c == '_') return true;
  if (is_first) return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_START);
  return c == kZeroWidthNonJoiner || c == kZeroWidthJoiner ||
         u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_CONTINUE);
}

}  // namespace

void RejectPattern(std::string_view reason) {
  throw Failure{.code = ErrorCode::kSyntax,
                .message = "Invalid regular expression: " + std::string(reason)};
}

bool Scanner::Accept(char16_t unit) {
  if (Peek() != unit) return false;
  Skip();
  return true;
}

bool Scanner::Accept(std::u16string_view text) {
  if (!source_.substr(position_).starts_with(text)) return false;
  Skip(text.size());
  return true;
}

char32_t Scanner::ReadCodePoint() {
  char32_t code_point;
  U16_NEXT(source_, position_, source_.size(), code_point);
  return code_point;
}

std::optional<uint32_t> Scanner::ReadDecimal() {
  if (!IsDigit(Peek())) return std::nullopt;
  uint64_t value = 0;
  for (; IsDigit(Peek()); Skip()) value = std::min<uint64_t>(value * 10 + Peek() - '0', kUnbounded);
  return value;
}

std::optional<char32_t> Scanner::ReadHex(int digits) {
  char32_t value = 0;
  for (int i = 0; i < digits; ++i) {
    if (HexValue(Peek(i)) < 0) return std::nullopt;
    value = value * 16 + HexValue(Peek(i));
  }
  Skip(digits);
  return value;
}

// What follows \u with the flag u: digits in braces, four digits, or an escaped surrogate pair.
std::optional<char32_t> Scanner::ReadCodePointEscape() {
  if (Peek() == '{') {
    char32_t value = 0;
    size_t length = 1;
    for (; HexValue(Peek(length)) >= 0 && value <= kMaxCodePoint; ++length) {
      value = value * 16 + HexValue(Peek(length));
    }
    if (length == 1 || value > kMaxCodePoint || Peek(length) != '}') return std::nullopt;
    Skip(length + 1);
    return value;
  }
  const std::optional<char32_t> lead = ReadHex(4);
  const size_t after_lead = position_;
  if (lead && U16_IS_LEAD(*lead) && Accept(u"\\u")) {
    const std::optional<char32_t> trail = ReadHex(4);
    if (trail && U16_IS_TRAIL(*trail)) return U16_GET_SUPPLEMENTARY(*lead, *trail);
    Rewind(after_lead);
  }
  return lead;
}

char32_t Scanner::ReadControlEscape(Place place) {
  const char32_t letter = Peek(1);
  const bool lenient = !unicode_ && place == Place::kInClass;
  if (IsLetter(letter) || (lenient && (IsDigit(letter) || letter == '_'))) {
    Skip(2);
    return letter % 32;
  }
  if (unicode_) RejectPattern("\\c must be followed by a letter");
  return '\\';  // The c is read next, as itself.
}

char32_t Scanner::ReadLegacyOctal() {
  char32_t value = 0;
  for (int i = 0; i < 3 && IsOctalDigit(Peek()) && value < 040; ++i, Skip()) {
    value = value * 8 + Peek() - '0';
  }
  return value;
}

char32_t Scanner::ReadCharacterEscape(Place place) {
  constexpr std::u16string_view kControlLetters = u"bfnrtv";
  constexpr std::u16string_view kControls = u"\b\f\n\r\t\v";
  const char32_t letter = Peek();
  if (letter == kEnd) RejectPattern("\\ at end of pattern");
  if (letter == 'c') return ReadControlEscape(place);
  if (IsOctalDigit(letter) && (!unicode_ || (letter == '0' && !IsDigit(Peek(1))))) {
    return ReadLegacyOctal();
  }
  const bool is_syntax =
      PeekIsOneOf(u"^$\\.*+?()[]{}|/") || (letter == '-' && place == Place::kInClass);
  Skip();
  if (const size_t index = kControlLetters.find(letter); index != std::u16string_view::npos) {
    return kControls[index];
  }
  std::optional<char32_t> value;
  if (letter == 'x') value = ReadHex(2);
  if (letter == 'u') value = unicode_ ? ReadCodePointEscape() : ReadHex(4);
  if (value) return *value;
  if (unicode_ && !is_syntax) {
    const bool printable = letter > ' ' && letter <= '~';
    RejectPattern("invalid escape \\" + std::string(printable, static_cast<char>(letter)) +
                  " (with the flag u, only syntax characters may be escaped)");
  }
  return letter;
}

std::u16string Scanner::ReadGroupName() {
  std::u16string name;
  do {
    std::optional<char32_t> next;
    if (Accept(u"\\u")) {
      next = ReadCodePointEscape();
    } else if (Peek() != kEnd) {
      next = ReadCodePoint();
    }
    if (!next || !FitsName(*next, name.empty())) RejectPattern("invalid capture group name");
    if (U_IS_BMP(*next)) {
      name += static_cast<char16_t>(*next);
    } else {
      name += {U16_LEAD(*next), U16_TRAIL(*next)};
    }
  } while (!Accept('>'));
  return name;
}

UnicodeProperty Scanner::ReadProperty() {
  const bool negated = ReadCharacter() == 'P';
  if (!Accept('{')) RejectPattern("\\p must be followed by a property in braces, as in \\p{L}");
  std::string expression;
  while (Peek() >= ' ' && Peek() < '}' && expression.size() < kMaxPropertyLength) {
    expression += static_cast<char>(ReadCharacter());
  }
  std::optional<UnicodeProperty> property = UnicodeProperty::Find(expression);
  if (!property || !Accept('}')) {
    RejectPattern("invalid property name \\p{" + expression +
                  "} (write one such as \\p{L}, \\p{Emoji} or \\p{Script=Greek})");
  }
  property->negated = negated;
  return *property;
}

}  // namespace sandglass::regexp
