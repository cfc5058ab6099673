#pragma once

#include "core/vm/property_key.h"

namespace sandglass {

// Symbol(description)
String* SymbolText(Vm& vm, const Symbol* symbol);

}  // namespace sandglass
