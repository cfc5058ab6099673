#include "core/builtins/uri.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "core/builtins/installers.h"
#include "core/builtins/percent_encoding.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"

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
    ThrowError(vm, Intrinsic::kUriError, "URI malformed");
  }
  const StringView bytes = Utf8Of(vm, units);
  size_t length = 0;
  ForEachUnit(vm, bytes, [&](char16_t byte) { length += kept.Has(byte) ? 1 : 3; });
  String* encoded = String::Allocate(vm, length, /*wide=*/false);
  char* next = encoded->mutable_units<char>();
  ForEachUnit(vm, bytes, [&](char16_t byte) {
    PercentEncode(byte, kept, [&](char unit) { *next++ = unit; });
  });
  return encoded;
}

// Reads the escapes of one character. Negative if they are malformed.
UChar32 DecodeCharacter(StringView text, size_t& index) {
  uint8_t bytes[U8_MAX_LENGTH] = {};
  int length = 0;
  do {
    const std::optional<uint8_t> byte = ReadPercentEscape(text, index);
    if (!byte) return U_SENTINEL;
    bytes[length++] = *byte;
    index += 3;
  } while (length <= U8_COUNT_TRAIL_BYTES(bytes[0]));
  int read = 0;
  UChar32 character;
  U8_NEXT(bytes, read, length, character);
  return character;
}

// It may raise.
Value Decode(Vm& vm, String* text, const AsciiSet& left_escaped) {
  const StringView units = text->View(vm);
  if (FindUnit(vm, units, 0, '%') == units.length()) return text;
  vm.ChargeBytes(sizeof(char16_t) * units.length());
  char16_t* decoded = Bytes::New(vm, sizeof(char16_t) * units.length())->data<char16_t>();
  size_t length = 0;
  for (size_t index = 0, count = 0; index < units.length(); ++count) {
    if (count % 8 == 0) vm.Charge(4);
    if (units[index] == '%') {
      size_t end = index;
      const UChar32 character = DecodeCharacter(units, end);
      if (character < 0) return RaiseError(vm, Intrinsic::kUriError, "URI malformed");
      if (!left_escaped.Has(character)) {
        U16_APPEND_UNSAFE(decoded, length, character);
        index = end;
        continue;
      }
    }
    decoded[length++] = units[index++];
  }
  return String::New(vm, std::span<const char16_t>(decoded, length));
}

template <auto Convert, const AsciiSet& kSet>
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
