// A merge sort that makes few comparisons, since each may be a call to script.

#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "core/builtins/long_ranges.h"
#include "core/vm/vm.h"

namespace sandglass {

// `precedes(later, earlier)` is always asked about two items in that order of their first
// positions, as V8 asks; so a comparator that never answers "equal" orders ties as it does there.
// Whatever it answers, the sort ends with the same items. If it throws, some may be lost.
template <typename Item, typename Precedes>
class StableSorter {
 public:
  StableSorter(Vm& vm, Item* scratch, Precedes& precedes)
      : vm_(vm), scratch_(scratch), precedes_(precedes) {}

  void Sort(Item* begin, Item* end) {
    if (end - begin < kMinMergeSize) return InsertionSort(begin, end);
    Item* middle = begin + (end - begin) / 2;
    Sort(begin, middle);
    Sort(middle, end);
    if (Compare(*middle, middle[-1])) Merge(begin, middle, end);
  }

 private:
  static constexpr ptrdiff_t kMinMergeSize = 64;

  SANDGLASS_INLINE bool Compare(const Item& later, const Item& earlier) {
    vm_.Charge(1);
    return precedes_(later, earlier);
  }

  // Puts the ascending or descending run at the start in order, and returns its end.
  Item* OrderFirstRun(Item* begin, Item* end) {
    const bool descending = Compare(begin[1], begin[0]);
    Item* next = begin + 2;
    while (next != end && Compare(*next, next[-1]) == descending) ++next;
    if (descending) ReverseInPieces(vm_, std::span(begin, next));
    return next;
  }

  void InsertionSort(Item* begin, Item* end) {
    if (end - begin < 2) return;
    for (Item* next = OrderFirstRun(begin, end); next != end; ++next) {
      const Item item = *next;
      Item* low = begin;
      Item* high = next;
      while (low < high) {
        Item* middle = low + (high - low) / 2;
        const bool before = Compare(item, *middle);
        high = before ? middle : high;
        low = before ? low : middle + 1;
      }
      std::copy_backward(low, next, next + 1);
      *low = item;
    }
  }

  void Merge(Item* begin, Item* middle, Item* end) {
    Item* left = scratch_;
    Item* const left_end = scratch_ + (middle - begin);
    CopyInPieces(vm_, begin, middle - begin, scratch_);
    Item* right = middle;
    Item* out = begin;
    while (left != left_end && right != end) {
      const bool take_right = Compare(*right, *left);
      *out++ = *(take_right ? right : left);
      right += take_right;
      left += !take_right;
    }
    CopyInPieces(vm_, left, left_end - left, out);
  }

  Vm& vm_;
  Item* scratch_;
  Precedes& precedes_;
};

// Pays one unit of fuel for each comparison. `scratch` has room for half of the items.
template <typename Item, typename Precedes>
void StableSort(Vm& vm, std::span<Item> items, Item* scratch, Precedes precedes) {
  StableSorter<Item, Precedes>(vm, scratch, precedes)
      .Sort(items.data(), items.data() + items.size());
}

// Sorts values that no script can reach, by a script's comparison function.
void SortWithComparator(Vm& vm, std::span<Value> values, Value comparator);

// Throws a TypeError unless `comparator` is a function or undefined.
void RequireComparator(Vm& vm, Value comparator);

}  // namespace sandglass
