// `split` and `replace` where the pattern is a string.

#pragma once

#include <cstdint>

#include "core/vm/array.h"

namespace sandglass {

// text.split(separator, limit)
Array* SplitString(Vm& vm, String* text, String* separator, uint32_t limit = UINT32_MAX);

enum class Occurrences : bool { kFirst, kAll };

// text.replace(needle, replacement), or replaceAll. `replacement` is a function, or a string in
// which $$, $&, $` and $' expand.
String* ReplaceString(Vm& vm, String* text, String* needle, Value replacement,
                      Occurrences occurrences);

}  // namespace sandglass
