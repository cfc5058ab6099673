#include "core/builtins/text_units.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

constexpr char16_t kReplacementCharacter = 0xFFFD;

// Calls `visit` with each code point, or with U+FFFD for a lone surrogate.
template <typename Visitor>
void ForEachCodePoint(Vm& vm, StringView text, Visitor visit) {
  char16_t lead = 0;
  ForEachUnit(vm, text, [&](char16_t unit) {
    if (lead != 0 && !U16_IS_TRAIL(unit)) visit(kReplacementCharacter);
    if (U16_IS_TRAIL(unit)) {
      visit(lead != 0 ? U16_GET_SUPPLEMENTARY(lead, unit) : kReplacementCharacter);
    } else if (!U16_IS_LEAD(unit)) {
      visit(unit);
    }
    lead = U16_IS_LEAD(unit) ? unit : 0;
  });
  if (lead != 0) visit(kReplacementCharacter);
}

}  // namespace

bool IsAscii(Vm& vm, StringView text) {
  return FindUnitIf(vm, text, 0, [](char16_t unit) { return unit >= 0x80; }) == text.length();
}

std::span<const uint8_t> Utf8Of(Vm& vm, StringView text) {
  if (!text.wide() && IsAscii(vm, text)) return text.narrow_units();
  size_t size = 0;
  ForEachCodePoint(vm, text, [&](char32_t code_point) { size += U8_LENGTH(code_point); });
  uint8_t* bytes = Bytes::New(vm, size)->data();
  size_t written = 0;
  ForEachCodePoint(vm, text,
                   [&](char32_t code_point) { U8_APPEND_UNSAFE(bytes, written, code_point); });
  return {bytes, size};
}

std::span<const char16_t> Utf16Of(Vm& vm, StringView text) {
  if (text.wide()) return text.wide_units();
  char16_t* units = Bytes::New(vm, sizeof(char16_t) * text.length())->data<char16_t>();
  char16_t* next = units;
  ForEachUnit(vm, text, [&](char16_t unit) { *next++ = unit; });
  return {units, text.length()};
}

String* ToWellFormed(Vm& vm, String* text) {
  if (!text->wide()) return text;
  const StringView units = text->View(vm);
  StringBuilder repaired(vm);
  size_t copied = 0;
  for (size_t index = 0;; ++index) {
    index = FindUnitIf(vm, units, index, [](char16_t unit) { return U16_IS_SURROGATE(unit); });
    if (index == units.length()) break;
    vm.Charge(1);
    if (!U_IS_BMP(units.CodePointAt(index))) {
      ++index;
      continue;
    }
    repaired.Append(units.Slice(copied, index));
    repaired.AppendUnit(kReplacementCharacter);
    copied = index + 1;
  }
  if (copied == 0) return text;
  repaired.Append(units.Slice(copied, units.length()));
  return repaired.Finish();
}

}  // namespace sandglass
