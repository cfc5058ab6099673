// What the files of Array.prototype share.

#pragma once

#include <cstdint>

#include "core/builtins/array_queries.h"
#include "core/vm/realm_builder.h"

namespace sandglass {

// Makes an algorithm a method of Array.prototype.
template <ArrayAlgorithm Algorithm>
Value OnArrayLike(Vm& vm, const Arguments& args) {
  return Algorithm(ArrayLike(vm, args.this_value), args);
}

// An array of holes. Throws a RangeError if no array can be that long.
Array* NewArrayOfLength(Vm& vm, uint64_t length);
// The same, but empty and dense, with room that has been paid for.
Array* NewArrayWithRoom(Vm& vm, uint64_t length);
// Where a method of `source` puts its result: a new array of the same species.
ArrayLike NewArrayOfSpecies(const ArrayLike& source, uint64_t length);

// Copies `count` elements, passing over holes.
void CopyElements(const ArrayLike& source, uint64_t from, uint64_t count, const ArrayLike& target,
                  uint64_t to);
// Throws a TypeError past 2^53 - 1.
uint64_t RequireSafeLength(Vm& vm, uint64_t length);

// The arguments of splice and toSpliced.
struct SpliceRange {
  static SpliceRange Read(const ArrayLike& self, const Arguments& args);

  uint64_t start;
  uint64_t removed;
  uint64_t new_length;
};

// Whether a static method of Array was called on a subclass, or on some other constructor.
bool IsOtherConstructor(Vm& vm, Value receiver);
// What such a method fills in, for an iterable and for a known number of elements.
ArrayLike NewArrayOfConstructor(Vm& vm, Value receiver);
ArrayLike NewArrayOfConstructor(Vm& vm, Value receiver, uint64_t length);

}  // namespace sandglass
