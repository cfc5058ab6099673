#include "core/builtins/reflection.h"

#include "core/builtins/array_like.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

// Empty if the descriptor lacks the field.
Value ReadField(Vm& vm, Object* descriptor, PropertyKey name) {
  return descriptor->HasProperty(vm, name) ? descriptor->Get(vm, name) : Value::Empty();
}

std::optional<bool> ReadFlag(Vm& vm, Object* descriptor, PropertyKey name) {
  const Value flag = ReadField(vm, descriptor, name);
  return flag.IsEmpty() ? std::nullopt : std::optional(ToBoolean(flag));
}

Value ReadFunction(Vm& vm, Object* descriptor, PropertyKey name) {
  const Value function = ReadField(vm, descriptor, name);
  return function.IsEmpty() || function.IsUndefined() ? function : RequireFunction(vm, function);
}

}  // namespace

PropertyDescriptor ToPropertyDescriptor(Vm& vm, Value descriptor) {
  vm.Charge(10);
  Object* fields = RequireObject(vm, descriptor, "a property descriptor");
  const Names& names = vm.names();
  PropertyDescriptor result;
  result.enumerable = ReadFlag(vm, fields, names.enumerable);
  result.configurable = ReadFlag(vm, fields, names.configurable);
  result.value = ReadField(vm, fields, names.value);
  result.writable = ReadFlag(vm, fields, names.writable);
  result.getter = ReadFunction(vm, fields, names.get);
  result.setter = ReadFunction(vm, fields, names.set);
  if (result.IsAccessor() && result.IsData()) {
    ThrowTypeError(vm,
                   "a property descriptor cannot have both accessors and 'value' or 'writable'");
  }
  return result;
}

Object* FromPropertyDescriptor(Vm& vm, const PropertyDescriptor& descriptor) {
  vm.Charge(6);
  Object* fields = Object::New(vm);
  const auto add = [&](PropertyKey name, Value value) {
    if (!value.IsEmpty()) fields->Add(vm, name, value);
  };
  const auto add_flag = [&](PropertyKey name, std::optional<bool> flag) {
    if (flag) fields->Add(vm, name, Value::Bool(*flag));
  };
  const Names& names = vm.names();
  add(names.value, descriptor.value);
  add_flag(names.writable, descriptor.writable);
  add(names.get, descriptor.getter);
  add(names.set, descriptor.setter);
  add_flag(names.enumerable, descriptor.enumerable);
  add_flag(names.configurable, descriptor.configurable);
  return fields;
}

Value DescribeOwnProperty(Vm& vm, Object* object, PropertyKey key) {
  const std::optional<Property> property = object->GetOwnProperty(vm, key);
  if (!property) return {};
  PropertyDescriptor descriptor{.enumerable = property->Has(kEnumerable),
                                .configurable = property->Has(kConfigurable)};
  if (property->Has(kAccessor)) {
    descriptor.getter = property->accessor().getter;
    descriptor.setter = property->accessor().setter;
  } else {
    descriptor.value = property->value;
    descriptor.writable = property->Has(kWritable);
  }
  return FromPropertyDescriptor(vm, descriptor);
}

Array* ListOwnKeys(Vm& vm, Object* object, KeyTypes types) {
  ValueList keys(vm);
  object->OwnKeys(vm, keys);
  Array* list = Array::New(vm, types == KeyTypes::kSymbols ? 0 : keys.size());
  for (const Value raw : keys) {
    vm.Charge(1);
    const PropertyKey key = PropertyKey::FromRaw(raw);
    if (types == KeyTypes::kBoth || key.IsSymbol() == (types == KeyTypes::kSymbols)) {
      list->Push(vm, key.ToValue(vm));
    }
  }
  return list;
}

Value PrototypeOf(const Object* object) {
  return object->prototype() != nullptr ? Value(object->prototype()) : Value::Null();
}

Object* ToPrototype(Vm& vm, Value value) {
  return value.IsNull() ? nullptr : RequireObject(vm, value, "a prototype other than null");
}

void AppendArguments(Vm& vm, ValueList& arguments, Value array_like) {
  const ArrayLike source(vm, RequireObject(vm, array_like, "a list of arguments"));
  if (source.AsPlain() != nullptr) arguments.Reserve(source.length());
  for (uint64_t index = 0; index < source.length(); ++index) {
    source.PayForVisit(index);
    arguments.Push(source.Get(index));
  }
}

}  // namespace sandglass
