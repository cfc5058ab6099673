// The Array constructor, and the methods that only read an array.

#include "core/builtins/array_from_async.h"
#include "core/builtins/array_iterator.h"
#include "core/builtins/array_methods.h"
#include "core/builtins/installers.h"
#include "core/builtins/iterator_protocol.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

Array* NewArrayFromArguments(Vm& vm, const Arguments& args) {
  if (args.size() != 1 || !args[0].IsNumber()) return Array::New(vm, args.From(0));
  const uint32_t length = ToUint32(vm, args[0]);
  if (length != args[0].AsNumber()) ThrowRangeError(vm, "Invalid array length");
  return NewArrayOfLength(vm, length);
}

Value Constructor(Vm& vm, const Arguments& args) {
  Shape* shape = InstanceShape(vm, Intrinsic::kArray, args.new_target);
  Array* array = NewArrayFromArguments(vm, args);
  if (shape->prototype != array->prototype()) {
    static_cast<void>(array->TrySetPrototype(vm, shape->prototype));
  }
  return array;
}

Value IsArray(Vm& /*vm*/, const Arguments& args) {
  return Value::Bool(AsArray(args[0]) != nullptr);
}

Value Of(Vm& vm, const Arguments& args) {
  const ArrayLike result = NewArrayOfConstructor(vm, args.this_value, args.size());
  for (size_t index = 0; index < args.size(); ++index) result.Define(index, args[index]);
  result.SetLength(args.size());
  return result.object();
}

// `convert(item, index)` gives the element.
template <typename Convert>
Value CollectItems(Vm& vm, Value receiver, Value items, Convert&& convert) {
  const Value open = GetMethod(vm, items, vm.symbols().iterator);
  if (open.IsUndefined()) {
    const ArrayLike source(vm, items);
    const ArrayLike result = NewArrayOfConstructor(vm, receiver, source.length());
    for (uint64_t index = 0; index < source.length(); ++index) {
      vm.Charge(1);
      result.Define(index, convert(source.Get(index), IndexValue(index)));
    }
    result.SetLength(source.length());
    return result.object();
  }
  const ArrayLike result = NewArrayOfConstructor(vm, receiver);
  uint64_t count = 0;
  ForEachValue(vm, OpenWithMethod(vm, open, items), [&](Value item) {
    result.Define(count, convert(item, IndexValue(count)));
    ++count;
  });
  result.SetLength(count);
  return result.object();
}

Value From(Vm& vm, const Arguments& args) {
  if (!args[1].IsUndefined()) {
    return CollectItems(vm, args.this_value, args[0], Callback(vm, args[1], args[2]));
  }
  const Array* source = AsArray(args[0]);
  if (source != nullptr && source->IsPlain(vm) && !IsOtherConstructor(vm, args.this_value)) {
    Array* copy = Array::New(vm, source->size());
    AppendAll(vm, copy, source);
    return copy;
  }
  return CollectItems(vm, args.this_value, args[0], [](Value item, Value) { return item; });
}

template <IterationKind kKind>
Value Iterate(Vm& vm, const Arguments& args) {
  return NewArrayIterator(vm, ToObject(vm, args.this_value), kKind);
}

Value ToText(Vm& vm, const Arguments& args) {
  Object* self = ToObject(vm, args.this_value);
  Value method = self->Get(vm, vm.names().join);
  if (!IsCallable(method)) {
    method = vm.realm()[Intrinsic::kObject].prototype->Get(vm, vm.names().to_string);
  }
  return Call(vm, method, self);
}

// clang-format off
constexpr Method kMethods[] = {
#define V(function, name, length) {name, length, &OnArrayLike<function>},
    SANDGLASS_ARRAY_QUERIES(V)
#undef V
    {"entries", 0, &Iterate<IterationKind::kEntries>},
    {"keys", 0, &Iterate<IterationKind::kKeys>},
    {"toString", 0, &ToText},
    {"values", 0, &Iterate<IterationKind::kValues>},
};
// clang-format on

constexpr Method kStatics[] = {{"from", 1, &From},
                               {"fromAsync", 1, &ArrayFromAsync},
                               {"isArray", 1, &IsArray},
                               {"of", 0, &Of}};

}  // namespace

void InstallArray(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kArray,
                     .name = "Array",
                     .constructor = &Constructor,
                     .length = 1,
                     .species = true,
                     .methods = kMethods,
                     .statics = kStatics});
  realm.AddAlias(realm.prototype(Intrinsic::kArray), "@@iterator", "values");
}

}  // namespace sandglass
