#pragma once

#include "core/vm/conversions.h"
#include "core/vm/errors.h"

namespace sandglass {

// The argument of a number's or a bigint's toString.
inline int ToRadix(Vm& vm, Value argument) {
  if (argument.IsUndefined()) return 10;
  const double radix = ToIntegerOrInfinity(vm, argument);
  if (radix < 2 || radix > 36) {
    ThrowRangeError(vm, "toString() radix argument must be between 2 and 36");
  }
  return static_cast<int>(radix);
}

}  // namespace sandglass
