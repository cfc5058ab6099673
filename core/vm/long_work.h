// Splits work whose size a program controls, so that other executions get a turn in between. That
// costs no fuel, so it suits work that has been paid for already, or that must be free because it
// depends on the collector. Nothing reads or collects the heap in the meantime.

#pragma once

#include <algorithm>
#include <cstddef>

#include "core/vm/host.h"
#include "core/vm/vm.h"

namespace sandglass {

// About half a millisecond of each kind of work, even in memory that has never been touched.
inline constexpr size_t kValuesPerPiece = size_t{1} << 17;
inline constexpr size_t kUnitsPerPiece = size_t{1} << 18;
inline constexpr size_t kHashedEntriesPerPiece = size_t{1} << 13;

// May suspend the fiber, or throw Abort.
inline void GiveWay(Vm& vm) {
  vm.host().GiveWay();
}

// Calls `work(begin, end)` for each piece of [0, count), in order.
template <typename Work>
SANDGLASS_INLINE void InPieces(Vm& vm, size_t count, size_t piece, Work&& work) {
  for (size_t begin = 0;; begin += piece) {
    const size_t end = std::min(count, begin + piece);
    work(begin, end);
    if (end == count) [[likely]] {
      return;
    }
    GiveWay(vm);
  }
}

template <typename T>
SANDGLASS_INLINE void FillInPieces(Vm& vm, T* out, size_t count, T value) {
  InPieces(vm, count, kValuesPerPiece,
           [&](size_t begin, size_t end) { std::fill(out + begin, out + end, value); });
}

// The two must not overlap.
template <typename T>
SANDGLASS_INLINE void CopyInPieces(Vm& vm, const T* items, size_t count, T* out) {
  InPieces(vm, count, kValuesPerPiece,
           [&](size_t begin, size_t end) { std::copy(items + begin, items + end, out + begin); });
}

// For work that is not one plain loop: gives way whenever the steps add up to a piece.
class Pacer {
 public:
  Pacer(Vm& vm, size_t piece) : vm_(vm), piece_(piece) {}

  void Count(size_t steps = 1) {
    steps_ += steps;
    if (steps_ < piece_) return;
    steps_ = 0;
    GiveWay(vm_);
  }

 private:
  Vm& vm_;
  const size_t piece_;
  size_t steps_ = 0;
};

}  // namespace sandglass
