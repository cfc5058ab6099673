// Checks that every built-in makes of its `this`.

#pragma once

#include <string>
#include <string_view>

#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/vm.h"

namespace sandglass {

[[noreturn]] inline void ThrowWrongReceiver(Vm& vm, std::string_view expected, Value receiver) {
  ThrowTypeError(
      vm, "a method of " + std::string(expected) + " was called on " + Describe(vm, receiver));
}

// The receiver as a T, or a TypeError.
template <typename T>
T* ThisAs(Vm& vm, Value receiver) {
  T* object = DynamicCast<T>(receiver);
  if (object == nullptr) ThrowWrongReceiver(vm, T::kClass.name, receiver);
  return object;
}

// The receiver, or the primitive that it wraps, if `has_type` holds for it; or a TypeError.
inline Value ThisPrimitive(Vm& vm, Value receiver, bool (Value::*has_type)() const,
                           std::string_view type_name) {
  const auto* wrapper = DynamicCast<PrimitiveObject>(receiver);
  const Value primitive = wrapper != nullptr ? wrapper->primitive : receiver;
  if (!(primitive.*has_type)()) ThrowWrongReceiver(vm, type_name, receiver);
  return primitive;
}

// What a wrapper's constructor returns: the primitive itself, or under `new` an object.
inline Value WrapIfConstructing(Vm& vm, const Arguments& args, Intrinsic id, Value primitive) {
  if (args.new_target.IsUndefined()) return primitive;
  return PrimitiveObject::New(vm, primitive, InstanceShape(vm, id, args.new_target)->prototype);
}

// `what` names the value's part in the call, such as "the prototype".
inline Object* RequireObject(Vm& vm, Value value, std::string_view what) {
  if (!value.IsObject()) {
    ThrowTypeError(vm, std::string(what) + " must be an object, but is " + Describe(vm, value));
  }
  return value.AsObject();
}

inline Value RequireFunction(Vm& vm, Value value) {
  if (!IsCallable(value)) ThrowTypeError(vm, Describe(vm, value) + " is not a function");
  return value;
}

inline void RequireNew(Vm& vm, const Arguments& args, std::string_view constructor) {
  if (args.new_target.IsUndefined()) {
    ThrowTypeError(vm, "Constructor " + std::string(constructor) + " requires 'new'");
  }
}

}  // namespace sandglass
