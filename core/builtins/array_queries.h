// The methods that arrays and typed arrays have in common, which only read their receiver.

#pragma once

#include "core/builtins/array_like.h"
#include "core/vm/function.h"

namespace sandglass {

// It may raise.
using ArrayAlgorithm = Value (*)(const ArrayLike& self, const Arguments& args);

// V(function, the method's name, its `length`)
#define SANDGLASS_ARRAY_QUERIES(V)          \
  V(ArrayAt, "at", 1)                       \
  V(ArrayEvery, "every", 1)                 \
  V(ArrayFind, "find", 1)                   \
  V(ArrayFindIndex, "findIndex", 1)         \
  V(ArrayFindLast, "findLast", 1)           \
  V(ArrayFindLastIndex, "findLastIndex", 1) \
  V(ArrayForEach, "forEach", 1)             \
  V(ArrayIncludes, "includes", 1)           \
  V(ArrayIndexOf, "indexOf", 1)             \
  V(ArrayJoin, "join", 1)                   \
  V(ArrayLastIndexOf, "lastIndexOf", 1)     \
  V(ArrayReduce, "reduce", 1)               \
  V(ArrayReduceRight, "reduceRight", 1)     \
  V(ArraySome, "some", 1)                   \
  V(ArrayToLocaleString, "toLocaleString", 0)

#define V(function, name, length) Value function(const ArrayLike& self, const Arguments& args);
SANDGLASS_ARRAY_QUERIES(V)
#undef V

}  // namespace sandglass
