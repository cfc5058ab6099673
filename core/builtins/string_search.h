// Finding one string in another. Each pays as it goes, for the units that it looks at.

#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vm/string.h"

namespace sandglass {

inline constexpr size_t kNotInString = SIZE_MAX;

// The first occurrence at or after `start`, or kNotInString.
size_t FindString(Vm& vm, StringView text, StringView needle, size_t start = 0);
// The last occurrence at or before `start`, or kNotInString.
size_t FindLastString(Vm& vm, StringView text, StringView needle, size_t start);

}  // namespace sandglass
