#include "core/builtins/stable_sort.h"

#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/value_list.h"

namespace sandglass {

void SortWithComparator(Vm& vm, std::span<Value> values, Value comparator) {
  Callback compare(vm, comparator);
  ValueList scratch(vm);
  scratch.Reserve(values.size() / 2);
  StableSort(vm, values, scratch.begin(), [&](Value later, Value earlier) {
    const Value order = compare(later, earlier);
    return order.IsInt() ? order.AsInt() < 0 : ToNumber(vm, order) < 0;
  });
}

void RequireComparator(Vm& vm, Value comparator) {
  if (comparator.IsUndefined() || IsCallable(comparator)) return;
  ThrowTypeError(vm, "The comparison function must be either a function or undefined, but is " +
                         Describe(vm, comparator));
}

}  // namespace sandglass
