// Work on many elements of a typed array at once. All of it is paid for in chunks.

#pragma once

#include <cstdint>

#include "core/builtins/array_like.h"
#include "core/vm/typed_array.h"

namespace sandglass {

// Each of these two requires room for all of `source`, from `offset` on. This one throws a
// TypeError if only one side holds bigints. The two sides may overlap.
void CopyElements(Vm& vm, const TypedArray* source, TypedArray* target, size_t offset);
void ConvertElements(const ArrayLike& source, TypedArray* target, size_t offset);

// `converted` is from ToElementValue.
void FillElements(Vm& vm, TypedArray* array, size_t begin, size_t end, Value converted);
void ReverseElements(Vm& vm, TypedArray* array);
// In ascending order, with -0 before 0 and NaN last.
void SortElements(Vm& vm, TypedArray* array);
// The first index from `begin` on that holds `number`, and the last of all; or -1. Not for bigints.
int32_t FindElement(Vm& vm, const TypedArray* array, size_t begin, double number);
int32_t FindLastElement(Vm& vm, const TypedArray* array, double number);

// What `constructor` makes of `arguments`, or a TypeError if that is not a typed array of at least
// `least_length` elements.
TypedArray* ConstructTypedArray(Vm& vm, Value constructor, std::span<const Value> arguments,
                                uint64_t least_length);

}  // namespace sandglass
