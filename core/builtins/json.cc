#include "core/builtins/installers.h"
#include "core/builtins/json_parser.h"
#include "core/builtins/json_writer.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

Value Revive(Vm& vm, Value reviver, Object* holder, PropertyKey key);

void ReviveProperty(Vm& vm, Value reviver, Object* holder, PropertyKey key) {
  const Value revived = Revive(vm, reviver, holder, key);
  const PropertyDescriptor data = {
      .value = revived, .writable = true, .enumerable = true, .configurable = true};
  // A reviver may have frozen the holder, which is no error.
  static_cast<void>(revived.IsUndefined() ? holder->TryDelete(vm, key)
                                          : holder->TryDefine(vm, key, data));
}

Value Revive(Vm& vm, Value reviver, Object* holder, PropertyKey key) {
  vm.Charge(4);
  const Value value = holder->Get(vm, key);
  if (Array* array = AsArray(value)) {
    const RecursionGuard guard(vm);
    const uint32_t length = array->length();
    for (uint32_t i = 0; i < length; ++i) ReviveProperty(vm, reviver, array, PropertyKey::Index(i));
  } else if (value.IsObject()) {
    const RecursionGuard guard(vm);
    ValueList keys(vm);
    value.AsObject()->OwnKeys(vm, keys, KeyFilter::kEnumerableStrings);
    for (const Value raw : keys) {
      ReviveProperty(vm, reviver, value.AsObject(), PropertyKey::FromRaw(raw));
    }
  }
  return Call(vm, reviver, holder, {key.ToValue(vm), value});
}

Value Parse(Vm& vm, const Arguments& args) {
  const Value value = ParseJsonOrRaise(vm, ToString(vm, args[0])->View(vm));
  if (value.IsRaised() || !IsCallable(args[1])) return value;
  Object* holder = Object::New(vm);
  holder->Add(vm, vm.names().empty, value);
  return Revive(vm, args[1], holder, vm.names().empty);
}

Value Stringify(Vm& vm, const Arguments& args) {
  return StringifyJson(vm, args[0], args[1], args[2]);
}

constexpr Method kFunctions[] = {{"parse", 2, &Parse}, {"stringify", 3, &Stringify}};

}  // namespace

void InstallJson(RealmBuilder& realm) {
  realm.DefineNamespace("JSON", kFunctions);
}

}  // namespace sandglass
