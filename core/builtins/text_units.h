// A string's text in the forms that libraries take. Each result is the string's own memory or a
// copy in the heap, so it counts against the memory quota, and lasts while the span is on the
// native stack. Each pays as it goes.

#pragma once

#include <cstdint>
#include <span>

#include "core/vm/string.h"

namespace sandglass {

// A lone surrogate becomes U+FFFD.
std::span<const uint8_t> Utf8Of(Vm& vm, StringView text);
std::span<const char16_t> Utf16Of(Vm& vm, StringView text);

}  // namespace sandglass
