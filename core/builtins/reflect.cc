#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/reflection.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

Object* Target(Vm& vm, const Arguments& args) {
  return RequireObject(vm, args[0], "the target of a Reflect function");
}

// The first two arguments of the functions that work on one property.
struct Reference {
  Reference(Vm& vm, const Arguments& args)
      : target(Target(vm, args)), key(ToPropertyKey(vm, args[1])) {}

  Object* target;
  PropertyKey key;
};

Value ApplyFunction(Vm& vm, const Arguments& args) {
  RequireFunction(vm, args[0]);
  ValueList arguments(vm);
  AppendArguments(vm, arguments, args[2]);
  return CallOrRaise(vm, args[0], args[1], arguments.values());
}

Value ConstructObject(Vm& vm, const Arguments& args) {
  const Value new_target = args.size() > 2 ? args[2] : args[0];
  for (const Value function : {args[0], new_target}) {
    if (!IsConstructor(function)) {
      ThrowTypeError(vm, Describe(vm, function) + " is not a constructor");
    }
  }
  ValueList arguments(vm);
  AppendArguments(vm, arguments, args[1]);
  return Construct(vm, args[0], arguments.values(), new_target);
}

Value DefineProperty(Vm& vm, const Arguments& args) {
  const Reference at(vm, args);
  return Value::Bool(at.target->TryDefine(vm, at.key, ToPropertyDescriptor(vm, args[2])));
}

Value DeleteProperty(Vm& vm, const Arguments& args) {
  const Reference at(vm, args);
  return Value::Bool(at.target->TryDelete(vm, at.key));
}

Value Get(Vm& vm, const Arguments& args) {
  const Reference at(vm, args);
  return at.target->Get(vm, at.key, args.size() > 2 ? args[2] : args[0]);
}

Value Set(Vm& vm, const Arguments& args) {
  const Reference at(vm, args);
  return Value::Bool(at.target->TrySet(vm, at.key, args[2], args.size() > 3 ? args[3] : args[0]));
}

Value Has(Vm& vm, const Arguments& args) {
  const Reference at(vm, args);
  return Value::Bool(at.target->HasProperty(vm, at.key));
}

Value GetOwnPropertyDescriptor(Vm& vm, const Arguments& args) {
  const Reference at(vm, args);
  return DescribeOwnProperty(vm, at.target, at.key);
}

Value GetPrototypeOf(Vm& vm, const Arguments& args) {
  return PrototypeOf(Target(vm, args));
}

Value SetPrototypeOf(Vm& vm, const Arguments& args) {
  Object* target = Target(vm, args);
  return Value::Bool(target->TrySetPrototype(vm, ToPrototype(vm, args[1])));
}

Value IsExtensible(Vm& vm, const Arguments& args) {
  return Value::Bool(Target(vm, args)->IsExtensible());
}

Value PreventExtensions(Vm& vm, const Arguments& args) {
  Target(vm, args)->PreventExtensions(vm);
  return Value::Bool(true);
}

Value OwnKeys(Vm& vm, const Arguments& args) {
  return ListOwnKeys(vm, Target(vm, args), KeyTypes::kBoth);
}

constexpr Method kFunctions[] = {
    {"apply", 3, &ApplyFunction},
    {"construct", 2, &ConstructObject},
    {"defineProperty", 3, &DefineProperty},
    {"deleteProperty", 2, &DeleteProperty},
    {"get", 2, &Get},
    {"getOwnPropertyDescriptor", 2, &GetOwnPropertyDescriptor},
    {"getPrototypeOf", 1, &GetPrototypeOf},
    {"has", 2, &Has},
    {"isExtensible", 1, &IsExtensible},
    {"ownKeys", 1, &OwnKeys},
    {"preventExtensions", 1, &PreventExtensions},
    {"set", 3, &Set},
    {"setPrototypeOf", 2, &SetPrototypeOf},
};

}  // namespace

void InstallReflect(RealmBuilder& realm) {
  realm.DefineNamespace("Reflect", kFunctions);
}

}  // namespace sandglass
