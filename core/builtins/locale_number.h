#pragma once

#include "core/vm/string.h"

namespace sandglass {

// toLocaleString, of a number or a bigint.
String* FormatLocaleNumber(Vm& vm, Value number, Value locales, Value options);

}  // namespace sandglass
