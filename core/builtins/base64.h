#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/vm/string.h"

namespace sandglass {

enum class Base64Alphabet : bool {
  kStandard,  // With + and /, and written with padding.
  kUrl,       // With - and _, and written without. Reading also takes + and /.
};

String* EncodeBase64(Vm& vm, std::span<const uint8_t> bytes, Base64Alphabet alphabet);

// Skips ASCII white space, and does not require padding. Nothing if the text is not base64. The
// bytes are in the heap, and last while the span is on the native stack.
std::optional<std::span<const uint8_t>> DecodeBase64(Vm& vm, StringView text,
                                                     Base64Alphabet alphabet);

}  // namespace sandglass
