#pragma once

#include "core/vm/array.h"

namespace sandglass {

// A new array with one more element than `array`, which is dense and has no holes. The two may
// share their storage, so neither may ever be changed. Extending each result in turn takes
// amortized constant time.
Array* ExtendArray(Vm& vm, const Array* array, Value element);

}  // namespace sandglass
