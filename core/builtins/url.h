#pragma once

#include "core/vm/object.h"

namespace sandglass {

// The whole text of a URL, or null if `object` is anything else. Runs no script, and changes
// nothing.
String* HrefOf(Vm& vm, Object* object);

}  // namespace sandglass
