// The ways in which Object and Map both take in entries.

#pragma once

#include "core/builtins/array_like.h"
#include "core/vm/iteration.h"

namespace sandglass {

// Calls `visit(key, value)` for each [key, value] of `iterable`.
template <typename Visitor>
void ForEachEntry(Vm& vm, Value iterable, Visitor&& visit) {
  ForEachValue(vm, iterable, [&](Value item) {
    if (!item.IsObject()) {
      ThrowTypeError(vm, "expected a [key, value] entry, but found " + Describe(vm, item));
    }
    const ArrayLike entry(vm, item.AsObject(), 2);
    const Value key = entry.Get(0);
    visit(key, entry.Get(1));
  });
}

// groupBy(items, callback). `group_of(key)` gives that key's group, as a dense array.
template <typename GroupOf>
void GroupItems(Vm& vm, const Arguments& args, GroupOf&& group_of) {
  Callback callback(vm, args[1]);
  int64_t index = 0;
  ForEachValue(vm, args[0], [&](Value item) {
    vm.Charge(2);
    group_of(callback(item, Value::Integer(index++)))->Push(vm, item);
  });
}

}  // namespace sandglass
