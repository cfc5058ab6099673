#include "core/builtins/symbol.h"

#include "core/builtins/collection.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"
#include "core/vm/string_builder.h"

namespace sandglass {
namespace {

String* ToFlatString(Vm& vm, Value value) {
  String* string = ToString(vm, value);
  string->View(vm);
  return string;
}

Value Constructor(Vm& vm, const Arguments& args) {
  if (!args.new_target.IsUndefined()) ThrowTypeError(vm, "Symbol is not a constructor");
  return Symbol::New(vm, args[0].IsUndefined() ? nullptr : ToFlatString(vm, args[0]));
}

Value For(Vm& vm, const Arguments& args) {
  String* key = ToFlatString(vm, args[0]);
  Value& registry = vm.slot(ExecutionSlot::kSymbolRegistry);
  if (registry.IsUndefined()) registry = NewInstance<MapObject>(vm, Intrinsic::kMap);
  Value& symbol = registry.AsPointer<MapObject>()->table.FindOrAdd(vm, key).value;
  if (symbol.IsUndefined()) symbol = Symbol::New(vm, key, Symbol::kRegistered);
  return symbol;
}

Value KeyFor(Vm& vm, const Arguments& args) {
  if (!args[0].IsSymbol()) ThrowTypeError(vm, Describe(vm, args[0]) + " is not a symbol");
  const Symbol* symbol = args[0].AsSymbol();
  return symbol->Has(Symbol::kRegistered) ? Value(symbol->description) : Value();
}

Value ValueOf(Vm& vm, const Arguments& args) {
  return ThisPrimitive(vm, args.this_value, &Value::IsSymbol, "Symbol");
}

Value Description(Vm& vm, const Arguments& args) {
  const String* description = ValueOf(vm, args).AsSymbol()->description;
  return description != nullptr ? Value(description) : Value();
}

Value ToText(Vm& vm, const Arguments& args) {
  return SymbolText(vm, ValueOf(vm, args).AsSymbol());
}

constexpr Method kMethods[] = {
    {"toString", 0, &ToText},
    {"valueOf", 0, &ValueOf},
    {"@@toPrimitive", 1, &ValueOf},
};
constexpr Getter kGetters[] = {{"description", &Description}};
constexpr Method kStatics[] = {{"for", 1, &For}, {"keyFor", 1, &KeyFor}};

}  // namespace

String* SymbolText(Vm& vm, const Symbol* symbol) {
  StringBuilder text(vm);
  text.AppendLatin1("Symbol(");
  if (symbol->description != nullptr) text.Append(symbol->description);
  text.AppendUnit(')');
  return text.Finish();
}

void InstallSymbol(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kSymbol,
                     .name = "Symbol",
                     .constructor = &Constructor,
                     .tagged = true,
                     .methods = kMethods,
                     .getters = kGetters,
                     .statics = kStatics});
  Vm& vm = realm.vm();
  realm.prototype(Intrinsic::kSymbol)->Define(vm, vm.symbols().to_primitive, {.writable = false});
#define V(member, name) \
  realm.AddValue(realm.constructor(Intrinsic::kSymbol), name, vm.symbols().member.raw());
  SANDGLASS_WELL_KNOWN_SYMBOLS(V)
#undef V
}

}  // namespace sandglass
