#pragma once

#include "core/vm/function.h"

namespace sandglass {

// Array.fromAsync(items, mapper, thisArg)
Value ArrayFromAsync(Vm& vm, const Arguments& args);

}  // namespace sandglass
