// What <algorithm> does at once, for ranges of any length: these give way as long_work.h describes.
// None pays fuel.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "core/vm/long_work.h"

namespace sandglass {

// The two may overlap.
template <typename T>
void MoveInPieces(Vm& vm, const T* items, size_t count, T* out) {
  InPieces(vm, count, kValuesPerPiece, [&](size_t begin, size_t end) {
    const size_t offset = out < items ? begin : count - end;
    std::memmove(out + offset, items + offset, (end - begin) * sizeof(T));
  });
}

template <typename T>
void ReverseInPieces(Vm& vm, std::span<T> items) {
  InPieces(vm, items.size() / 2, kValuesPerPiece, [&](size_t begin, size_t end) {
    std::swap_ranges(items.begin() + begin, items.begin() + end, items.rbegin() + begin);
  });
}

}  // namespace sandglass
