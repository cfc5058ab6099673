// Array.prototype.sort and toSorted. Both sort a copy, which no comparator can reach.

#include <algorithm>

#include "core/builtins/array_methods.h"
#include "core/builtins/installers.h"
#include "core/builtins/stable_sort.h"
#include "core/vm/conversions.h"
#include "core/vm/long_strings.h"
#include "core/vm/long_work.h"

namespace sandglass {
namespace {

// A number that orders strings by their first few units; where two are equal, the rest decides.
Value LeadingUnits(StringView text) {
  constexpr uint32_t kUnits = 6;
  int64_t packed = 0;
  bool saturated = false;
  for (uint32_t index = 0; index < kUnits; ++index) {
    const char16_t unit = index < text.length() ? text[index] : 0;
    saturated = saturated || unit >= 0xFF;
    packed = packed << 8 | (saturated ? 0xFF : unit);
  }
  return Value::Double(static_cast<double>(packed));
}

// The default order, which is that of the values' text. Each is converted once.
void SortAsText(Vm& vm, std::span<Value> values) {
  struct Item {
    Value leading_units;
    Value text;
    Value value;
  };
  if (values.size() < 2) return;
  const size_t count = values.size();
  auto* items = reinterpret_cast<Item*>(ValueArray::New(vm, 3 * (count + count / 2))->data());
  for (size_t index = 0; index < count; ++index) {
    vm.Charge(2);
    String* text = ToString(vm, values[index]);
    items[index] = {LeadingUnits(text->View(vm)), text, values[index]};
  }
  StableSort(vm, std::span(items, count), items + count,
             [&](const Item& later, const Item& earlier) {
               if (later.leading_units != earlier.leading_units) {
                 return later.leading_units.AsDouble() < earlier.leading_units.AsDouble();
               }
               const StringView left = later.text.AsString()->FlatView();
               const StringView right = earlier.text.AsString()->FlatView();
               vm.ChargeBytes(std::min(left.length(), right.length()));
               return CompareInPieces(vm, left, right) < 0;
             });
  InPieces(vm, count, kValuesPerPiece, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) values[index] = items[index].value;
  });
}

void PushUndefined(Vm& vm, Array* array, uint64_t count) {
  InPieces(vm, count, kValuesPerPiece, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) array->Push(vm, Value());
  });
}

// Fills `sorted` with the elements in order, with any that are undefined last and no holes.
void SortInto(const ArrayLike& source, Value comparator, Array* sorted) {
  Vm& vm = source.vm();
  uint64_t undefined_count = 0;
  for (uint64_t index = 0; index < source.length(); ++index) {
    source.PayForVisit(index);
    const Value element = source.Find(index);
    if (element.IsUndefined()) {
      ++undefined_count;
    } else if (!element.IsEmpty()) {
      sorted->Push(vm, element);
    }
  }
  if (comparator.IsUndefined()) {
    SortAsText(vm, sorted->elements());
  } else {
    SortWithComparator(vm, sorted->elements(), comparator);
  }
  PushUndefined(vm, sorted, undefined_count);
}

Value Sort(Vm& vm, const Arguments& args) {
  RequireComparator(vm, args[0]);
  const ArrayLike self(vm, args.this_value);
  Array* sorted = Array::New(vm, self.AsPlain() != nullptr ? self.length() : 0);
  SortInto(self, args[0], sorted);
  for (uint64_t index = 0; index < self.length(); ++index) {
    self.PayForVisit(index);
    self.Set(index, index < sorted->size() ? sorted->data()[index] : Value::Empty());
  }
  return self.object();
}

Value ToSorted(Vm& vm, const Arguments& args) {
  RequireComparator(vm, args[0]);
  const ArrayLike self(vm, args.this_value);
  Array* sorted = NewArrayWithRoom(vm, self.length());
  SortInto(self, args[0], sorted);
  PushUndefined(vm, sorted, self.length() - sorted->size());
  return sorted;
}

constexpr Method kMethods[] = {{"sort", 1, &Sort}, {"toSorted", 1, &ToSorted}};

}  // namespace

void InstallArraySorting(RealmBuilder& realm) {
  realm.AddMethods(realm.prototype(Intrinsic::kArray), kMethods);
}

}  // namespace sandglass
