#include "core/builtins/uri.h"

#include <unicode/utf8.h>

#include "core/builtins/installers.h"
#include "core/builtins/percent_encoding.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

constexpr std::string_view kReservedUnits = "#$&+,/:;=?@";
constexpr AsciiSet kReserved = AsciiSet().With(kReservedUnits);
constexpr AsciiSet kKeptInComponent = kAsciiAlphanumerics.With("!'()*-._~");
constexpr AsciiSet kKeptInUri = kKeptInComponent.With(kReservedUnits);
constexpr AsciiSet kNothing;

String* Encode(Vm& vm, String* text, const AsciiSet& kept) {
  const StringView units = text->View(vm);
  if (FindUnitIf(vm, units, 0, [&](char16_t unit) { return !kept.Has(unit); }) == units.length()) {
    return text;
  }
  if (ToWellFormed(vm, text) != text) {
    ThrowError(vm, Intrinsic::kUriError, "URI malformed: the text has a lone surrogate");
  }
  StringBuilder encoded(vm);
  ForEachUnit(vm, Utf8Of(vm, units), [&](char16_t byte) {
    PercentEncode(byte, kept, [&](char unit) { encoded.AppendUnit(unit); });
  });
  return encoded.Finish();
}

// Reads the escapes of one character.
char32_t DecodeCharacter(Vm& vm, StringView text, size_t& index) {
  uint8_t bytes[U8_MAX_LENGTH] = {};
  int length = 0;
  do {
    const std::optional<uint8_t> byte = ReadPercentEscape(text, index);
    if (!byte) ThrowError(vm, Intrinsic::kUriError, "URI malformed: a % escape is incomplete");
    bytes[length++] = *byte;
    index += 3;
  } while (length <= U8_COUNT_TRAIL_BYTES(bytes[0]));
  int read = 0;
  UChar32 character;
  U8_NEXT(bytes, read, length, character);
  if (character < 0) {
    ThrowError(vm, Intrinsic::kUriError, "URI malformed: the % escapes are not UTF-8");
  }
  return character;
}

String* Decode(Vm& vm, String* text, const AsciiSet& left_escaped) {
  const StringView units = text->View(vm);
  StringBuilder decoded(vm);
  size_t copied = 0;
  for (size_t index = 0;;) {
    const size_t escape = FindUnit(vm, units, index, '%');
    if (escape == units.length()) break;
    vm.Charge(3);
    index = escape;
    const char32_t character = DecodeCharacter(vm, units, index);
    if (left_escaped.Has(character)) continue;
    decoded.Append(units.Slice(copied, escape));
    decoded.AppendCodePoint(character);
    copied = index;
  }
  if (copied == 0) return text;
  decoded.Append(units.Slice(copied, units.length()));
  return decoded.Finish();
}

template <String* (*Convert)(Vm&, String*, const AsciiSet&), const AsciiSet& kSet>
Value Apply(Vm& vm, const Arguments& args) {
  return Convert(vm, ToString(vm, args[0]), kSet);
}

constexpr Method kFunctions[] = {
    {"decodeURI", 1, &Apply<Decode, kReserved>},
    {"decodeURIComponent", 1, &Apply<Decode, kNothing>},
    {"encodeURI", 1, &Apply<Encode, kKeptInUri>},
    {"encodeURIComponent", 1, &Apply<Encode, kKeptInComponent>},
};

}  // namespace

String* EncodeUriComponent(Vm& vm, String* text) {
  return Encode(vm, text, kKeptInComponent);
}

void InstallUri(RealmBuilder& realm) {
  realm.DefineGlobalFunctions(kFunctions);
}

}  // namespace sandglass
