// Ops hold binary data as base64url, and text as UTF-8. Bytes that these return are in the heap,
// and last while their span is on the native stack.

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/source_text.h"
#include "core/builtins/base64.h"
#include "core/builtins/text_units.h"
#include "core/safescript/values.h"

namespace sandglass::safescript {

using ByteSpan = std::span<const uint8_t>;

inline ByteSpan BytesOfText(Vm& vm, Value string) {
  return Utf8Of(vm, string.AsString()->View(vm));
}

inline String* TextOfBytes(Vm& vm, ByteSpan bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return String::FromUtf8(vm, WithoutByteOrderMark(text));
}

inline String* ToBase64Url(Vm& vm, ByteSpan bytes) {
  return EncodeBase64(vm, bytes, Base64Alphabet::kUrl);
}

// `what` names the value for a failure.
inline ByteSpan FromBase64Url(Vm& vm, Value value, std::string_view what) {
  value = Bare(value);
  if (!value.IsString()) FailKind(vm, what, "a string", value);
  const auto bytes = DecodeBase64(vm, value.AsString()->View(vm), Base64Alphabet::kUrl);
  if (!bytes) Fail(vm, std::string(what) + " is not base64url");
  return *bytes;
}

}  // namespace sandglass::safescript
