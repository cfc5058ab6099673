#pragma once

#include <cstdint>

#include "core/vm/object.h"

namespace sandglass {

// What an iterator over an array or a collection yields.
enum class IterationKind : uint8_t { kKeys, kValues, kEntries };

// An Array Iterator over an array, a typed array or any array-like object.
Object* NewArrayIterator(Vm& vm, Object* target, IterationKind kind);

// [key, value]
Array* NewPair(Vm& vm, Value key, Value value);

}  // namespace sandglass
