#include <array>
#include <bit>

#include "core/builtins/regexp_object.h"
#include "core/sandscript/runtime.h"
#include "core/vm/array.h"
#include "core/vm/bigint.h"
#include "core/vm/conversions.h"
#include "core/vm/iteration.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {
namespace {

Array* NewFrozenStrings(Vm& vm, std::span<const Value> strings, Array* raw) {
  Array* array = Array::New(vm);
  vm.Charge(strings.size());
  for (uint32_t i = 0; i < strings.size(); ++i)
    array->Define(vm, PropertyKey::Index(i), strings[i], kEnumerable);
  if (raw != nullptr) array->Define(vm, vm.names().raw, raw, 0);
  array->Define(vm, vm.names().length, PropertyDescriptor{.writable = false});
  array->PreventExtensions(vm);
  return array;
}

// A key that only this constant has. Scripts never see it, and its cost is always the same.
PropertyKey KeyOfSite(Vm& vm, Value site) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(Value)>>(site);
  return vm.Key(StringView(std::span(bytes)));
}

String* FunctionNameOf(Vm& vm, Value key) {
  if (!key.IsSymbol()) return ToString(vm, key);
  String* description = key.AsSymbol()->description;
  if (description == nullptr) return vm.empty_string();
  if (key.AsSymbol()->Has(Symbol::kPrivate)) return description;
  String* opened = String::Concat(vm, String::FromUnit(vm, '['), description);
  return String::Concat(vm, opened, String::FromUnit(vm, ']'));
}

Value DefineFunction(Vm& vm, const Arguments& args, PropertyDescriptor descriptor) {
  descriptor.enumerable = args[3].AsBool();
  descriptor.configurable = true;
  args[0].AsObject()->Define(vm, ToPropertyKey(vm, args[1]), descriptor);
  return {};
}

}  // namespace

Value ParseBigInt(Vm& vm, const Arguments& args) {
  return BigInt::Parse(vm, args[0].AsString()->FlatView());
}

Value NewRegExp(Vm& vm, const Arguments& args) {
  return RegExpObject::New(vm, args[0].AsString(), static_cast<regexp::Flags>(args[1].AsInt()));
}

Value GetTemplateObject(Vm& vm, const Arguments& args) {
  Value& known = vm.slot(ExecutionSlot::kTemplateObjects);
  if (known.IsUndefined()) known = Object::NewWithPrototype(vm, nullptr);
  const PropertyKey site = KeyOfSite(vm, args[0]);
  if (const Value object = known.AsObject()->Get(vm, site); !object.IsUndefined()) return object;

  const std::span<const Value> strings = args[0].AsPointer<ValueArray>()->values();
  Array* raw = NewFrozenStrings(vm, strings.last(strings.size() / 2), nullptr);
  Array* object = NewFrozenStrings(vm, strings.first(strings.size() / 2), raw);
  known.AsObject()->Add(vm, site, object);
  return object;
}

Value AppendSpread(Vm& vm, const Arguments& args) {
  AppendAll(vm, AsArray(args[0]), args[1], Blame::kExpression);
  return {};
}

Value SpreadProperties(Vm& vm, const Arguments& args) {
  CopyDataProperties(vm, args[0].AsObject(), args[1]);
  return {};
}

Value SetLiteralPrototype(Vm& vm, const Arguments& args) {
  if (!args[1].IsObject() && !args[1].IsNull()) return {};
  return Value::Bool(
      args[0].AsObject()->TrySetPrototype(vm, args[1].IsNull() ? nullptr : args[1].AsObject()));
}

Value SetFunctionName(Vm& vm, const Arguments& args) {
  String* name = String::Concat(vm, args[2].AsString(), FunctionNameOf(vm, args[1]));
  args[0].AsObject()->Define(vm, vm.names().name, name, kConfigurable);
  return {};
}

Value DefineMethod(Vm& vm, const Arguments& args) {
  return DefineFunction(vm, args, {.value = args[2], .writable = true});
}

Value DefineGetter(Vm& vm, const Arguments& args) {
  return DefineFunction(vm, args, {.getter = args[2]});
}

Value DefineSetter(Vm& vm, const Arguments& args) {
  return DefineFunction(vm, args, {.setter = args[2]});
}

}  // namespace sandglass::sandscript::runtime
