#include <string>

#include "core/sandscript/runtime.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/long_work.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {
namespace {

// Whether an object between `first` and `holder` in a prototype chain has `key` too.
bool IsShadowed(Vm& vm, Object* first, const Object* holder, PropertyKey key) {
  for (Object* object = first; object != holder; object = object->prototype()) {
    vm.Charge(1);
    if (object->GetOwnProperty(vm, key)) return true;
  }
  return false;
}

}  // namespace

Value DeleteProperty(Vm& vm, const Arguments& args) {
  Object* object = ToObject(vm, args[0]);
  object->Delete(vm, ToPropertyKey(vm, args[1]));
  return Value::Bool(true);
}

Value CopyRest(Vm& vm, const Arguments& args) {
  ValueList excluded(vm);
  const Array* keys = AsArray(args[1]);
  for (uint32_t i = 0; i < keys->size(); ++i)
    excluded.Push(ToPropertyKey(vm, keys->data()[i]).raw());
  Object* rest = Object::New(vm);
  CopyDataProperties(vm, rest, args[0], excluded.values());
  return rest;
}

Value ThrowCannotDestructure(Vm& vm, const Arguments& args) {
  const std::string what =
      args[1].IsString() ? "property '" + KeyText(ToPropertyKey(vm, args[1])) + "' of " : "";
  ThrowTypeError(vm, "Cannot destructure " + what + "'" + QuoteCurrentExpression(vm, args[0]) +
                         "' as it is " + Describe(vm, args[0]) + ".");
}

Value ToEnumeratedObject(Vm& vm, const Arguments& args) {
  return args[0].IsNullish() ? Object::New(vm) : ToObject(vm, args[0]);
}

Value EnumerateKeys(Vm& vm, const Arguments& args) {
  Object* const subject = args[0].AsObject();
  const Object* const object_prototype = vm.realm()[Intrinsic::kObject].prototype;
  Array* names = Array::New(vm);
  // Object.prototype has nothing enumerable, and cannot be changed.
  for (Object* holder = subject; holder != nullptr && holder != object_prototype;
       holder = holder->prototype()) {
    vm.Charge(1);
    ValueList keys(vm);
    holder->OwnKeys(vm, keys, KeyFilter::kEnumerableStrings);
    names->Reserve(vm, names->size() + keys.size());
    Pacer pacer(vm, kHashedEntriesPerPiece);
    for (const Value raw : keys) {
      pacer.Count();
      const PropertyKey key = PropertyKey::FromRaw(raw);
      if (!IsShadowed(vm, subject, holder, key)) names->Push(vm, key.ToValue(vm));
    }
  }
  return names;
}

}  // namespace sandglass::sandscript::runtime
