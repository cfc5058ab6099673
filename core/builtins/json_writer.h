// Values to JSON text. All of these pay fuel as they go, and may run script and throw.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

// JSON.stringify: a string, or undefined.
Value StringifyJson(Vm& vm, Value value, Value replacer, Value space);

// Appends `value` to `out` as UTF-8, as JSON.stringify would write it; but a BigInt is an integer,
// an Error is {name, message}, and a typed array is an array. Returns false, having appended
// nothing, for undefined.
//
// What JSON would lose (a Map, Set, RegExp, buffer, function, promise or cycle) is a TypeError that
// gives the path to it, starting with `name`, such as "result" or "args[0]". If `out` would grow
// past `max_bytes`, the run ends with `limit`. After a throw, `out` must be discarded.
bool WriteHostJson(Vm& vm, Value value, std::string_view name, size_t max_bytes, std::string& out);

// The same text as a string, or undefined.
Value StringifyAsHostJson(Vm& vm, Value value);

}  // namespace sandglass
