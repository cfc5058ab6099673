// JSON text to values. Both functions pay fuel as they go, accept any depth, run no script, and
// fail with a SyntaxError that tells where it is wrong.

#pragma once

#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

// What becomes of an integer, written with no fraction or exponent, that is beyond ±2^53.
enum class LargeIntegers { kRound, kBigInt };

[[nodiscard]] Value ParseJsonOrRaise(Vm& vm, StringView text,
                                     LargeIntegers large_integers = LargeIntegers::kRound);

// Arguments and replies. `text` is UTF-8, and may start with a byte-order mark. Large integers
// become BigInts.
Value ParseHostJson(Vm& vm, std::string_view text);

}  // namespace sandglass
