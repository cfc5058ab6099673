// What the files that make up String.prototype share.

#pragma once

#include <algorithm>

#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {

inline void RequireStringReceiver(Vm& vm, const Arguments& args) {
  if (args.this_value.IsNullish()) ThrowWrongReceiver(vm, "String", args.this_value);
}

// The receiver of a String method, converted to a string.
inline String* ThisString(Vm& vm, const Arguments& args) {
  if (args.this_value.IsString()) [[likely]] {
    return args.this_value.AsString();
  }
  RequireStringReceiver(vm, args);
  return ToString(vm, args.this_value);
}

// A position as substring() reads it: clamped between 0 and `length`. Undefined gives `fallback`.
inline size_t ToClampedPosition(Vm& vm, Value value, size_t length, size_t fallback) {
  if (value.IsUndefined()) return fallback;
  const double position = value.IsInt() ? value.AsInt() : ToIntegerOrInfinity(vm, value);
  return static_cast<size_t>(std::clamp<double>(position, 0, static_cast<double>(length)));
}

}  // namespace sandglass
