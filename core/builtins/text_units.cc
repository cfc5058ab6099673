#include "core/builtins/text_units.h"

#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include "core/vm/string_builder.h"
#include "core/vm/string_internals.h"

namespace sandglass {
namespace {

constexpr char16_t kReplacementCharacter = 0xFFFD;

// Returns the size of `units` in UTF-8. Writes them to `out`, unless that is empty.
size_t ConvertToUtf8(Vm& vm, std::span<const char16_t> units, std::span<char> out) {
  constexpr size_t kChunk = 1 << 14;
  size_t size = 0;
  while (!units.empty()) {
    size_t count = std::min(units.size(), kChunk);
    if (count < units.size() && U16_IS_LEAD(units[count - 1])) --count;
    vm.ChargeElements(2 * count);
    const std::span<char> room = out.empty() ? out : out.subspan(size);
    int32_t length = 0;
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8WithSub(room.data(), static_cast<int32_t>(room.size()), &length, units.data(),
                       static_cast<int32_t>(count), kReplacementCharacter, nullptr, &status);
    size += length;
    units = units.subspan(count);
  }
  return size;
}

}  // namespace

bool IsAscii(Vm& vm, StringView text) {
  return FindUnitIf(vm, text, 0, [](char16_t unit) { return unit >= 0x80; }) == text.length();
}

std::span<const uint8_t> Utf8Of(Vm& vm, StringView text) {
  if (!text.wide() && IsAscii(vm, text)) return text.narrow_units();
  const std::span<const char16_t> units = Utf16Of(vm, text);
  Bytes* bytes = Bytes::New(vm, ConvertToUtf8(vm, units, {}));
  return {bytes->data(), ConvertToUtf8(vm, units, {bytes->data<char>(), bytes->size()})};
}

std::span<const char16_t> Utf16Of(Vm& vm, StringView text) {
  if (text.wide()) return text.wide_units();
  char16_t* units = Bytes::New(vm, sizeof(char16_t) * text.length())->data<char16_t>();
  CopyMetered(vm, text, units);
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
