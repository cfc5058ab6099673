#include "core/builtins/base64.h"

#include <openssl/evp.h>

#include <algorithm>

#include "core/builtins/dom_exception.h"
#include "core/builtins/installers.h"
#include "core/builtins/percent_encoding.h"
#include "core/builtins/text_units.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/string_builder.h"
#include "core/vm/string_internals.h"

namespace sandglass {
namespace {

// Three bytes are written as four digits.
constexpr size_t kGroupsAtOnce = 256;
constexpr AsciiSet kDigits = kAsciiAlphanumerics.With("+/");
constexpr AsciiSet kSkipped = AsciiSet().With(" \t\n\f\r");

// The digits of `text` in the standard alphabet and without padding, followed by room for three
// more. Nothing if it is not base64.
std::optional<std::span<uint8_t>> ReadDigits(Vm& vm, StringView text, Base64Alphabet alphabet) {
  vm.ChargeBytes(text.length());
  uint8_t* digits = Bytes::New(vm, size_t{text.length()} + 3)->data();
  size_t count = 0;
  size_t padding = 0;
  const size_t end = FindUnitIf(vm, text, 0, [&](char16_t unit) {
    if (alphabet == Base64Alphabet::kUrl && unit == '-') unit = '+';
    if (alphabet == Base64Alphabet::kUrl && unit == '_') unit = '/';
    if (kDigits.Has(unit)) {
      digits[count++] = unit;
      return padding > 0;
    }
    padding += unit == '=';
    return unit != '=' && !kSkipped.Has(unit);
  });
  const bool well_padded = padding == 0 || (padding <= 2 && (count + padding) % 4 == 0);
  if (end != text.length() || !well_padded || count % 4 == 1) return std::nullopt;
  return std::span(digits, count);
}

String* RequiredText(Vm& vm, const Arguments& args) {
  if (args.size() == 0) ThrowTypeError(vm, "atob and btoa need one argument");
  return ToString(vm, args[0]);
}

Value Atob(Vm& vm, const Arguments& args) {
  const auto bytes = DecodeBase64(vm, RequiredText(vm, args)->View(vm), Base64Alphabet::kStandard);
  if (!bytes) {
    ThrowDomException(vm, "InvalidCharacterError",
                      "The string to be decoded is not correctly encoded.");
  }
  return String::New(vm, *bytes);
}

Value Btoa(Vm& vm, const Arguments& args) {
  const StringView text = RequiredText(vm, args)->View(vm);
  if (!text.wide()) return EncodeBase64(vm, text.narrow_units(), Base64Alphabet::kStandard);
  if (FindUnitIf(vm, text, 0, [](char16_t unit) { return unit > 0xFF; }) != text.length()) {
    ThrowDomException(vm, "InvalidCharacterError",
                      "Invalid character: btoa takes Latin-1. For any text, write "
                      "btoa(String.fromCharCode(...new TextEncoder().encode(text)))");
  }
  uint8_t* bytes = Bytes::New(vm, text.length())->data();
  CopyMetered(vm, text, bytes);
  return EncodeBase64(vm, {bytes, text.length()}, Base64Alphabet::kStandard);
}

constexpr Method kFunctions[] = {{"atob", 1, &Atob}, {"btoa", 1, &Btoa}};

}  // namespace

String* EncodeBase64(Vm& vm, std::span<const uint8_t> bytes, Base64Alphabet alphabet) {
  StringBuilder text(vm);
  text.Reserve((bytes.size() + 2) / 3 * 4);
  while (!bytes.empty()) {
    const size_t count = std::min(bytes.size(), 3 * kGroupsAtOnce);
    vm.ChargeElements(2 * count);
    uint8_t digits[4 * kGroupsAtOnce + 1];
    uint8_t* end = digits + EVP_EncodeBlock(digits, bytes.data(), static_cast<int>(count));
    if (alphabet == Base64Alphabet::kUrl) {
      while (end[-1] == '=') --end;
      std::replace(digits, end, '+', '-');
      std::replace(digits, end, '/', '_');
    }
    text.Append(std::span<const uint8_t>(digits, end));
    bytes = bytes.subspan(count);
  }
  return text.Finish();
}

std::optional<std::span<const uint8_t>> DecodeBase64(Vm& vm, StringView text,
                                                     Base64Alphabet alphabet) {
  const std::optional<std::span<uint8_t>> digits = ReadDigits(vm, text, alphabet);
  if (!digits) return std::nullopt;
  // OpenSSL reads whole groups; what the filling decodes to is cut off below.
  std::fill_n(digits->data() + digits->size(), 3, 'A');
  const size_t groups = (digits->size() + 3) / 4;
  uint8_t* bytes = Bytes::New(vm, 3 * groups)->data();
  for (size_t done = 0; done < groups; done += kGroupsAtOnce) {
    const size_t count = std::min(groups - done, kGroupsAtOnce);
    vm.Charge(count);
    EVP_DecodeBlock(bytes + 3 * done, digits->data() + 4 * done, static_cast<int>(4 * count));
  }
  return std::span<const uint8_t>(bytes, digits->size() * 3 / 4);
}

void InstallBase64(RealmBuilder& realm) {
  realm.DefineGlobalFunctions(kFunctions);
}

}  // namespace sandglass
