#include <algorithm>

#include "core/builtins/array_iterator.h"
#include "core/builtins/entries.h"
#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/builtins/reflection.h"
#include "core/vm/conversions.h"
#include "core/vm/long_work.h"
#include "core/vm/operators.h"
#include "core/vm/string_builder.h"
#include "core/vm/value_list.h"

namespace sandglass {
namespace {

// Whether the object's slots are all its properties, in order, and all enumerable data.
bool IsPlainRecord(const Object* object) {
  return &object->object_class() == &Object::kClass && object->shape()->is_plain();
}

// Calls `visit(key, value)`, which may change the object, for each enumerable own property.
template <typename Visitor>
void ForEachEnumerable(Vm& vm, Object* object, KeyTypes types, Visitor&& visit) {
  const auto look_up = [&](PropertyKey key) {
    vm.Charge(2);
    const std::optional<Property> property = object->GetOwnProperty(vm, key);
    if (!property || !property->Has(kEnumerable)) return;
    visit(key, property->Has(kAccessor) ? object->Get(vm, key) : property->value);
  };
  if (IsPlainRecord(object)) {
    const Shape* shape = object->shape();
    vm.Charge(shape->count());
    for (uint32_t slot = 0; slot < shape->count(); ++slot) {
      if (object->shape() == shape) {
        visit(shape->KeyAt(slot), object->slots()[slot]);
      } else {
        look_up(shape->KeyAt(slot));
      }
    }
    return;
  }
  ValueList keys(vm);
  object->OwnKeys(vm, keys);
  Pacer pacer(vm, kHashedEntriesPerPiece);
  for (const Value key : keys) {
    pacer.Count();
    if (types == KeyTypes::kBoth || !key.IsSymbol()) look_up(PropertyKey::FromRaw(key));
  }
}

Value Constructor(Vm& vm, const Arguments& args) {
  if (!args.new_target.IsUndefined() && args.new_target != Value(args.callee)) {
    return NewInstance<Object>(vm, Intrinsic::kObject, args.new_target);
  }
  return args[0].IsNullish() ? Object::New(vm) : ToObject(vm, args[0]);
}

Value Keys(Vm& vm, const Arguments& args) {
  ValueList keys(vm);
  ToObject(vm, args[0])->OwnKeys(vm, keys, KeyFilter::kEnumerableStrings);
  for (Value& key : keys) {
    if (key.IsString()) continue;
    vm.Charge(2);
    key = PropertyKey::FromRaw(key).ToValue(vm);
  }
  return Array::New(vm, keys.values());
}

// `describe(key, value)` gives the item for a property.
template <typename Describer>
Array* ListProperties(Vm& vm, Value source, Describer describe) {
  Object* object = ToObject(vm, source);
  Array* list = Array::New(vm, object->shape()->count());
  ForEachEnumerable(vm, object, KeyTypes::kStrings,
                    [&](PropertyKey key, Value value) { list->Push(vm, describe(key, value)); });
  return list;
}

Value Values(Vm& vm, const Arguments& args) {
  return ListProperties(vm, args[0], [](PropertyKey, Value value) { return value; });
}

Value Entries(Vm& vm, const Arguments& args) {
  return ListProperties(vm, args[0], [&](PropertyKey key, Value value) {
    return NewPair(vm, key.ToValue(vm), value);
  });
}

Value Assign(Vm& vm, const Arguments& args) {
  Object* target = ToObject(vm, args[0]);
  for (const Value source : args.From(1)) {
    vm.Charge(1);
    if (source.IsNullish()) continue;
    ForEachEnumerable(vm, ToObject(vm, source), KeyTypes::kBoth, [&](PropertyKey key, Value value) {
      vm.Charge(2);
      target->Set(vm, key, value);
    });
  }
  return target;
}

Value FromEntries(Vm& vm, const Arguments& args) {
  Object* result = Object::New(vm);
  ForEachEntry(vm, args[0], [&](Value key, Value value) {
    vm.Charge(2);
    result->Define(vm, ToPropertyKey(vm, key), value);
  });
  return result;
}

Value GroupBy(Vm& vm, const Arguments& args) {
  Object* groups = Object::NewWithPrototype(vm, nullptr);
  GroupItems(vm, args, [&](Value name) {
    const PropertyKey key = ToPropertyKey(vm, name);
    Array* group = AsArray(groups->Get(vm, key));
    if (group == nullptr) {
      group = Array::New(vm);
      groups->Define(vm, key, group);
    }
    return group;
  });
  return groups;
}

// Reads every descriptor before it defines any.
Object* DefineAll(Vm& vm, Object* target, Value descriptors) {
  ValueList pending(vm);  // Each key, and then a copy of its descriptor.
  const auto read = [&](PropertyKey key, Value fields) {
    pending.Push(key.raw());
    pending.Push(FromPropertyDescriptor(vm, ToPropertyDescriptor(vm, fields)));
  };
  ForEachEnumerable(vm, ToObject(vm, descriptors), KeyTypes::kBoth, read);
  for (size_t at = 0; at < pending.size(); at += 2) {
    target->Define(vm, PropertyKey::FromRaw(pending[at]),
                   ToPropertyDescriptor(vm, pending[at + 1]));
  }
  return target;
}

Value DefineProperties(Vm& vm, const Arguments& args) {
  return DefineAll(vm, RequireObject(vm, args[0], "the target of defineProperties"), args[1]);
}

Value Create(Vm& vm, const Arguments& args) {
  Object* object = Object::NewWithPrototype(vm, ToPrototype(vm, args[0]));
  return args[1].IsUndefined() ? object : DefineAll(vm, object, args[1]);
}

Value DefineProperty(Vm& vm, const Arguments& args) {
  Object* target = RequireObject(vm, args[0], "the target of defineProperty");
  const PropertyKey key = ToPropertyKey(vm, args[1]);
  target->Define(vm, key, ToPropertyDescriptor(vm, args[2]));
  return target;
}

Value GetOwnPropertyDescriptor(Vm& vm, const Arguments& args) {
  Object* object = ToObject(vm, args[0]);
  return DescribeOwnProperty(vm, object, ToPropertyKey(vm, args[1]));
}

Value GetOwnPropertyDescriptors(Vm& vm, const Arguments& args) {
  Object* object = ToObject(vm, args[0]);
  ValueList keys(vm);
  object->OwnKeys(vm, keys);
  Object* descriptors = Object::New(vm);
  for (const Value raw : keys) {
    const PropertyKey key = PropertyKey::FromRaw(raw);
    descriptors->Define(vm, key, DescribeOwnProperty(vm, object, key));
  }
  return descriptors;
}

template <KeyTypes kTypes>
Value GetOwnKeys(Vm& vm, const Arguments& args) {
  return ListOwnKeys(vm, ToObject(vm, args[0]), kTypes);
}

Value HasOwn(Vm& vm, const Arguments& args) {
  Object* object = ToObject(vm, args[0]);
  return Value::Bool(object->GetOwnProperty(vm, ToPropertyKey(vm, args[1])).has_value());
}

Value Is(Vm& vm, const Arguments& args) {
  return Value::Bool(SameValue(vm, args[0], args[1]));
}

// `kLocked` has the attributes that no property may keep.
constexpr Attributes kSealed = kConfigurable;
constexpr Attributes kFrozen = kConfigurable | kWritable;

template <Attributes kLocked>
Value Lock(Vm& vm, const Arguments& args) {
  if (!args[0].IsObject()) return args[0];
  Object* object = args[0].AsObject();
  object->PreventExtensions(vm);
  ValueList keys(vm);
  object->OwnKeys(vm, keys);
  for (const Value raw : keys) {
    vm.Charge(4);
    const PropertyKey key = PropertyKey::FromRaw(raw);
    const Attributes present = object->GetOwnProperty(vm, key)->attributes & kLocked;
    if (present == 0) continue;
    PropertyDescriptor change{.configurable = false};
    if ((present & kWritable) != 0) change.writable = false;
    object->Define(vm, key, change);
  }
  return object;
}

template <Attributes kLocked>
Value IsLocked(Vm& vm, const Arguments& args) {
  if (!args[0].IsObject()) return Value::Bool(true);
  Object* object = args[0].AsObject();
  if (object->IsExtensible()) return Value::Bool(false);
  ValueList keys(vm);
  object->OwnKeys(vm, keys);
  return Value::Bool(std::none_of(keys.begin(), keys.end(), [&](Value key) {
    vm.Charge(1);
    return object->GetOwnProperty(vm, PropertyKey::FromRaw(key))->Has(kLocked);
  }));
}

Value PreventExtensions(Vm& vm, const Arguments& args) {
  if (args[0].IsObject()) args[0].AsObject()->PreventExtensions(vm);
  return args[0];
}

Value IsExtensible(Vm& /*vm*/, const Arguments& args) {
  return Value::Bool(args[0].IsObject() && args[0].AsObject()->IsExtensible());
}

Value GetPrototypeOf(Vm& vm, const Arguments& args) {
  return PrototypeOf(ToObject(vm, args[0]));
}

// A primitive keeps its prototype, without complaint.
void ChangePrototype(Vm& vm, Value target, Value prototype) {
  Object* object = ToObject(vm, target);
  if (!object->TrySetPrototype(vm, ToPrototype(vm, prototype))) {
    ThrowTypeError(vm, object->IsExtensible()
                           ? "an object cannot inherit from itself"
                           : "cannot change the prototype of an object that is not extensible");
  }
}

Value SetPrototypeOf(Vm& vm, const Arguments& args) {
  ChangePrototype(vm, args[0], args[1]);
  return args[0];
}

Value GetProto(Vm& vm, const Arguments& args) {
  return PrototypeOf(ToObject(vm, args.this_value));
}

Value SetProto(Vm& vm, const Arguments& args) {
  Object* self = ToObject(vm, args.this_value);
  if (args[0].IsObject() || args[0].IsNull()) ChangePrototype(vm, self, args[0]);
  return {};
}

std::optional<Property> OwnPropertyOfReceiver(Vm& vm, const Arguments& args) {
  const PropertyKey key = ToPropertyKey(vm, args[0]);
  return ToObject(vm, args.this_value)->GetOwnProperty(vm, key);
}

Value HasOwnProperty(Vm& vm, const Arguments& args) {
  return Value::Bool(OwnPropertyOfReceiver(vm, args).has_value());
}

Value PropertyIsEnumerable(Vm& vm, const Arguments& args) {
  const std::optional<Property> property = OwnPropertyOfReceiver(vm, args);
  return Value::Bool(property && property->Has(kEnumerable));
}

Value IsPrototypeOf(Vm& vm, const Arguments& args) {
  if (!args[0].IsObject()) return Value::Bool(false);
  const Object* self = ToObject(vm, args.this_value);
  const Object* ancestor = args[0].AsObject()->prototype();
  for (; ancestor != nullptr && ancestor != self; ancestor = ancestor->prototype()) vm.Charge(1);
  return Value::Bool(ancestor != nullptr);
}

// What toString calls an object that has no Symbol.toStringTag.
std::string_view BuiltInTag(Object* object) {
  if (object->IsArray()) return "Array";
  if (object->IsCallable()) return "Function";
  if (const auto* wrapper = object->As<PrimitiveObject>()) {
    if (wrapper->primitive.IsString()) return "String";
    if (wrapper->primitive.IsNumber()) return "Number";
    if (wrapper->primitive.IsBool()) return "Boolean";
  }
  for (const std::string_view name : {"Arguments", "Date", "Error", "RegExp"}) {
    if (object->object_class().name == name) return name;
  }
  return "Object";
}

Value ToText(Vm& vm, const Arguments& args) {
  if (args.this_value.IsUndefined()) return String::FromLatin1(vm, "[object Undefined]");
  if (args.this_value.IsNull()) return String::FromLatin1(vm, "[object Null]");
  Object* self = ToObject(vm, args.this_value);
  const Value tag = self->Get(vm, vm.symbols().to_string_tag);
  StringBuilder text(vm);
  text.AppendLatin1("[object ");
  text.Append(tag.IsString() ? tag.AsString()->View(vm) : StringView::Latin1(BuiltInTag(self)));
  text.AppendUnit(']');
  return text.Finish();
}

Value ToLocaleText(Vm& vm, const Arguments& args) {
  return Call(vm, GetProperty(vm, args.this_value, vm.names().to_string), args.this_value);
}

Value ValueOf(Vm& vm, const Arguments& args) {
  return ToObject(vm, args.this_value);
}

constexpr Method kMethods[] = {
    {"hasOwnProperty", 1, &HasOwnProperty},
    {"isPrototypeOf", 1, &IsPrototypeOf},
    {"propertyIsEnumerable", 1, &PropertyIsEnumerable},
    {"toLocaleString", 0, &ToLocaleText},
    {"toString", 0, &ToText},
    {"valueOf", 0, &ValueOf},
};

constexpr Getter kGetters[] = {{"__proto__", &GetProto, &SetProto}};

constexpr Method kStatics[] = {
    {"assign", 2, &Assign},
    {"create", 2, &Create},
    {"defineProperties", 2, &DefineProperties},
    {"defineProperty", 3, &DefineProperty},
    {"entries", 1, &Entries},
    {"freeze", 1, &Lock<kFrozen>},
    {"fromEntries", 1, &FromEntries},
    {"getOwnPropertyDescriptor", 2, &GetOwnPropertyDescriptor},
    {"getOwnPropertyDescriptors", 1, &GetOwnPropertyDescriptors},
    {"getOwnPropertyNames", 1, &GetOwnKeys<KeyTypes::kStrings>},
    {"getOwnPropertySymbols", 1, &GetOwnKeys<KeyTypes::kSymbols>},
    {"getPrototypeOf", 1, &GetPrototypeOf},
    {"groupBy", 2, &GroupBy},
    {"hasOwn", 2, &HasOwn},
    {"is", 2, &Is},
    {"isExtensible", 1, &IsExtensible},
    {"isFrozen", 1, &IsLocked<kFrozen>},
    {"isSealed", 1, &IsLocked<kSealed>},
    {"keys", 1, &Keys},
    {"preventExtensions", 1, &PreventExtensions},
    {"seal", 1, &Lock<kSealed>},
    {"setPrototypeOf", 2, &SetPrototypeOf},
    {"values", 1, &Values},
};

}  // namespace

void InstallObject(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kObject,
                     .name = "Object",
                     .constructor = &Constructor,
                     .length = 1,
                     .methods = kMethods,
                     .getters = kGetters,
                     .statics = kStatics});
}

}  // namespace sandglass
