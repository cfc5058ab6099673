// What StringView does at once, for text of any length: these give way as long_work.h describes.
// None pays fuel.

#pragma once

#include <cstdint>

#include "core/vm/long_work.h"
#include "core/vm/string.h"

namespace sandglass {

int CompareLongUnits(Vm& vm, StringView left, StringView right);
uint32_t HashInPieces(Vm& vm, StringView text);
bool FitsLatin1InPieces(Vm& vm, StringView text);

inline int CompareInPieces(Vm& vm, StringView left, StringView right) {
  return left.length() <= kUnitsPerPiece ? left.Compare(right) : CompareLongUnits(vm, left, right);
}

inline bool EqualInPieces(Vm& vm, StringView left, StringView right) {
  if (left.length() <= kUnitsPerPiece) return left == right;
  return left.length() == right.length() && CompareLongUnits(vm, left, right) == 0;
}

}  // namespace sandglass
