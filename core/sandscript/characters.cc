#include "core/sandscript/characters.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

namespace sandglass::sandscript {
namespace {

constexpr char32_t kZeroWidthNonJoiner = 0x200C;
constexpr char32_t kZeroWidthJoiner = 0x200D;
constexpr char32_t kZeroWidthNoBreakSpace = 0xFEFF;
constexpr size_t kSurrogateBytes = 3;

}  // namespace

bool IsNameStart(char32_t code_point) {
  return code_point == '$' || code_point == '_' ||
         u_hasBinaryProperty(static_cast<UChar32>(code_point), UCHAR_ID_START) != 0;
}

bool IsNamePart(char32_t code_point) {
  return code_point == '$' || code_point == kZeroWidthNonJoiner || code_point == kZeroWidthJoiner ||
         u_hasBinaryProperty(static_cast<UChar32>(code_point), UCHAR_ID_CONTINUE) != 0;
}

bool IsUnicodeSpace(char32_t code_point) {
  return code_point == kZeroWidthNoBreakSpace ||
         u_charType(static_cast<UChar32>(code_point)) == U_SPACE_SEPARATOR;
}

char32_t ReadCodePoint(const char*& next) {
  size_t length = 0;
  UChar32 code_point = 0;
  U8_NEXT_UNSAFE(next, length, code_point);
  next += length;
  return static_cast<char32_t>(code_point);
}

const char* ReadUnicodeEscape(const char* next, char32_t& code_point) {
  const bool braced = *next == '{';
  if (braced) ++next;
  const char* const first = next;
  code_point = 0;
  while (DigitValue(*next) < 16 && (braced || next < first + 4)) {
    code_point = code_point * 16 + DigitValue(*next++);
    if (code_point > UCHAR_MAX_VALUE) return nullptr;
  }
  if (braced) return next > first && *next == '}' ? next + 1 : nullptr;
  return next == first + 4 ? next : nullptr;
}

void AppendCodePoint(std::string& text, char32_t code_point) {
  if (U16_IS_TRAIL(code_point) && text.size() >= kSurrogateBytes) {
    const char* last = &text[text.size() - kSurrogateBytes];
    const char32_t lead = *last == '\xED' ? ReadCodePoint(last) : 0;
    if (U16_IS_LEAD(lead)) {
      text.resize(text.size() - kSurrogateBytes);
      code_point = U16_GET_SUPPLEMENTARY(lead, code_point);
    }
  }
  char bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code_point);
  text.append(bytes, length);
}

}  // namespace sandglass::sandscript
