#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

Value Constructor(Vm& vm, const Arguments& args) {
  return WrapIfConstructing(vm, args, Intrinsic::kBoolean, Value::Bool(ToBoolean(args[0])));
}

Value ValueOf(Vm& vm, const Arguments& args) {
  return ThisPrimitive(vm, args.this_value, &Value::IsBool, "Boolean");
}

Value ToText(Vm& vm, const Arguments& args) {
  return ToString(vm, ValueOf(vm, args));
}

constexpr Method kMethods[] = {{"toString", 0, &ToText}, {"valueOf", 0, &ValueOf}};

}  // namespace

void InstallBoolean(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kBoolean,
                     .name = "Boolean",
                     .constructor = &Constructor,
                     .length = 1,
                     .methods = kMethods});
}

}  // namespace sandglass
