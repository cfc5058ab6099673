#pragma once

#include "core/vm/string.h"

namespace sandglass {

// Throws a URIError for a lone surrogate.
String* EncodeUriComponent(Vm& vm, String* text);

}  // namespace sandglass
