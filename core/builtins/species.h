#pragma once

#include "core/vm/intrinsics.h"
#include "core/vm/object.h"

namespace sandglass {

// The constructor for objects derived from `object`: its `constructor[Symbol.species]`, or else
// that of `fallback`. May run script.
Value SpeciesConstructor(Vm& vm, Object* object, Intrinsic fallback);

}  // namespace sandglass
