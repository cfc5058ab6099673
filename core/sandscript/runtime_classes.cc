#include "core/sandscript/runtime.h"
#include "core/vm/conversions.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {
namespace {

Value OrNull(const Object* object) {
  return object != nullptr ? Value(object) : Value::Null();
}

Object* SuperBase(Vm& vm, Value home) {
  Object* base = home.AsObject()->prototype();
  if (base == nullptr) ThrowTypeError(vm, "Cannot use 'super' where the prototype is null");
  return base;
}

// The two halves of an accessor are added one after the other.
Value AddPrivateAccessor(Vm& vm, const Arguments& args, Value Accessor::*half) {
  Object* object = args[0].AsObject();
  const PropertyKey name = args[1].AsSymbol();
  Accessor* accessor = nullptr;
  if (const std::optional<Property> existing = object->GetOwnProperty(vm, name)) {
    accessor = existing->value.AsPointer<Accessor>();
    if (!(accessor->*half).IsUndefined()) ThrowInitializedTwice(vm, name);
  } else {
    accessor = vm.heap().Allocate<Accessor>(CellKind::kAccessor);
    accessor->getter = accessor->setter = Value();
    object->Add(vm, name, Value::Internal(accessor), kAccessor);
  }
  accessor->*half = args[2];
  return {};
}

}  // namespace

Value NewClassPrototype(Vm& vm, const Arguments& args) {
  const Value heritage = args[0];
  if (heritage.IsEmpty()) return Object::New(vm);
  if (heritage.IsNull()) return Object::NewWithPrototype(vm, nullptr);
  if (!IsConstructor(heritage)) {
    ThrowTypeError(
        vm, "Class extends value " + Describe(vm, heritage) + " is not a constructor or null");
  }
  const Value parent = heritage.AsObject()->Get(vm, vm.names().prototype);
  if (!parent.IsObject() && !parent.IsNull()) {
    ThrowTypeError(
        vm, "Class extends value does not have valid prototype property " + Describe(vm, parent));
  }
  return Object::NewWithPrototype(vm, parent.IsNull() ? nullptr : parent.AsObject());
}

Value LinkClass(Vm& vm, const Arguments& args) {
  Object* constructor = args[0].AsObject();
  constructor->Define(vm, vm.names().prototype, args[1], 0);
  args[1].AsObject()->Add(vm, vm.names().constructor, constructor, kMethodAttributes);
  return Value::Bool(!args[2].IsObject() || constructor->TrySetPrototype(vm, args[2].AsObject()));
}

Value GetParentConstructor(Vm&, const Arguments& args) {
  return OrNull(args[0].AsObject()->prototype());
}

Value BindBoxedThis(Vm& vm, const Arguments& args) {
  Value& receiver = args[0].AsPointer<Box>()->value;
  if (!receiver.IsEmpty()) ThrowSuperCalledTwice(vm, args);
  return receiver = args[1];
}

Value ThrowSuperCalledTwice(Vm& vm, const Arguments&) {
  ThrowReferenceError(vm, "Super constructor may only be called once");
}

Value CheckConstructorResult(Vm& vm, const Arguments& args) {
  if (args[0].IsObject()) return {};
  ThrowTypeError(vm, "Derived constructors may only return object or undefined");
}

Value GetSuper(Vm& vm, const Arguments& args) {
  Object* base = SuperBase(vm, args[0]);
  return base->Get(vm, ToPropertyKey(vm, args[1]), args[2]);
}

Value SetSuper(Vm& vm, const Arguments& args) {
  Object* base = SuperBase(vm, args[0]);
  const PropertyKey key = ToPropertyKey(vm, args[1]);
  if (base->TrySet(vm, key, args[3], args[2])) return {};
  ThrowTypeError(vm, "Cannot assign to read only property " + DescribeKey(key));
}

Value ThrowSuperDeletion(Vm& vm, const Arguments&) {
  ThrowReferenceError(vm, "Unsupported reference to 'super'");
}

Value NewPrivateName(Vm& vm, const Arguments& args) {
  return Symbol::New(vm, args[0].AsString(), Symbol::kPrivate);
}

Value HasPrivate(Vm& vm, const Arguments& args) {
  if (!args[0].IsObject()) {
    ThrowTypeError(
        vm, "Cannot use 'in' operator to search for a private name in " + Describe(vm, args[0]));
  }
  return Value::Bool(args[0].AsObject()->GetOwnProperty(vm, args[1].AsSymbol()).has_value());
}

Value AddPrivateMethod(Vm& vm, const Arguments& args) {
  const PropertyKey name = args[1].AsSymbol();
  if (args[0].AsObject()->GetOwnProperty(vm, name)) ThrowInitializedTwice(vm, name);
  args[0].AsObject()->Add(vm, name, args[2], 0);
  return {};
}

Value AddPrivateGetter(Vm& vm, const Arguments& args) {
  return AddPrivateAccessor(vm, args, &Accessor::getter);
}

Value AddPrivateSetter(Vm& vm, const Arguments& args) {
  return AddPrivateAccessor(vm, args, &Accessor::setter);
}

}  // namespace sandglass::sandscript::runtime
