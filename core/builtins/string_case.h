// Unicode's full case mappings, for no particular language.

#pragma once

#include "core/vm/string.h"

namespace sandglass {

String* ToLowerCase(Vm& vm, String* text);
String* ToUpperCase(Vm& vm, String* text);

}  // namespace sandglass
