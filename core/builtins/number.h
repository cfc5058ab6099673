#pragma once

#include "core/vm/value.h"

namespace sandglass {

class Vm;

// JavaScript's parseFloat and parseInt. Converting an argument may run script.
Value ParseFloat(Vm& vm, Value argument);
Value ParseInt(Vm& vm, Value argument, Value radix_argument = {});

}  // namespace sandglass
