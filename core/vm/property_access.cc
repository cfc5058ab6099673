// Property access as the language spells it, where the base may be a primitive and the key any
// value.

#include <algorithm>

#include "core/vm/array.h"
#include "core/vm/conversions.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/exotic.h"
#include "core/vm/long_work.h"
#include "core/vm/object.h"
#include "core/vm/object_storage.h"
#include "core/vm/typed_array.h"

namespace sandglass {
namespace {

constexpr uint32_t kNoIndex = UINT32_MAX;

uint32_t IndexOrNone(Value key) {
  if (key.IsInt()) return key.AsInt() >= 0 ? key.AsInt() : kNoIndex;
  if (!key.IsDouble() || !(key.AsDouble() >= 0 && key.AsDouble() < kNoIndex)) return kNoIndex;
  const auto index = static_cast<uint32_t>(key.AsDouble());
  return index == key.AsDouble() ? index : kNoIndex;
}

// No cache serves a computed key, so less of a chain is free than PrototypeChain allows.
void ChargeForComputedLookup(Vm& vm, const Object* object) {
  constexpr int kFreeObjects = 4;
  for (int i = 0; i < kFreeObjects; ++i) {
    object = object->prototype();
    if (object == nullptr) return;
  }
  vm.Charge(1);
}

bool IsExcluded(Vm& vm, std::span<const Value> excluded, PropertyKey key) {
  vm.ChargeElements(excluded.size());
  return std::find(excluded.begin(), excluded.end(), key.raw()) != excluded.end();
}

// Reading a plain object runs no script, so its slots can be copied directly.
void CopyPlainProperties(Vm& vm, Object* target, const Object* source,
                         std::span<const Value> excluded) {
  Shape* const shape = source->shape();
  if (excluded.empty() && HasUsualShape(vm, target, Intrinsic::kObject) &&
      shape->prototype == target->prototype() && !shape->Has(Shape::kMarksObjects)) {
    return ObjectStorage::CopyAllSlots(vm, target, source);
  }
  for (uint32_t slot = 0; slot < shape->count(); ++slot) {
    const PropertyKey key = shape->KeyAt(slot);
    if (IsExcluded(vm, excluded, key)) continue;
    if (!target->shape()->is_plain()) {
      target->Define(vm, key, source->slots()[slot]);
    } else if (const uint32_t own = target->shape()->Find(key); own != PropertyTable::kNotFound) {
      target->slots()[own] = source->slots()[slot];
    } else {
      target->Add(vm, key, source->slots()[slot]);
    }
  }
}

}  // namespace

Value GetProperty(Vm& vm, Value base, PropertyKey key) {
  if (base.IsObject()) return base.AsObject()->Get(vm, key);
  if (base.IsNullish()) Throw(vm, NewCannotReadError(vm, base, key));
  if (base.IsString()) {
    const Value own = GetStringProperty(vm, base.AsString(), key);
    if (!own.IsEmpty()) return own;
  }
  return PrototypeOfPrimitive(vm, base)->Get(vm, key, base);
}

Value GetElement(Vm& vm, Value base, Value key) {
  if (!base.IsObject()) {
    return GetProperty(vm, base,
                       base.IsNullish() ? KeyForMessage(vm, key) : ToPropertyKey(vm, key));
  }
  Object* const object = base.AsObject();
  if (key.IsNumber() && object->kind != CellKind::kObject) {
    const uint32_t index = IndexOrNone(key);
    if (const auto* typed = object->As<TypedArray>(); typed != nullptr && index < typed->length) {
      return typed->Load(vm, index);
    }
    if (const Array* array = AsArray(base); array != nullptr && array->IsPlain(vm)) {
      const bool present = index < array->size() && !array->data()[index].IsEmpty();
      return present ? array->data()[index] : Value();
    }
  }
  const PropertyKey name = ToPropertyKey(vm, key);
  const uint32_t slot = object->shape()->Find(name);
  if (slot != PropertyTable::kNotFound && !object->slots()[slot].IsInternal()) {
    return object->slots()[slot];
  }
  ChargeForComputedLookup(vm, object);
  return object->Get(vm, name);
}

void SetProperty(Vm& vm, Value base, PropertyKey key, Value value) {
  if (base.IsNullish()) ThrowCannotAssign(vm, base, key);
  if (!ToObject(vm, base)->TrySet(vm, key, value, base)) ThrowCannotAssign(vm, base, key);
}

void SetElement(Vm& vm, Value base, Value key, Value value) {
  if (base.IsNullish()) ThrowCannotAssign(vm, base, KeyForMessage(vm, key));
  if (key.IsNumber() && base.IsObject() && base.AsObject()->kind != CellKind::kObject) {
    const uint32_t index = IndexOrNone(key);
    if (const auto* typed = DynamicCast<TypedArray>(base)) {
      const Value converted = ToElementValue(vm, typed->type, value);
      if (index < typed->length) typed->Store(index, converted);
      return;
    }
    if (Array* array = AsArray(base); array != nullptr && array->IsPlain(vm)) {
      if (index == array->size()) return array->Push(vm, value);
      if (index < array->size()) {
        array->data()[index] = value;
        return;
      }
    }
  }
  SetProperty(vm, base, ToPropertyKey(vm, key), value);
}

Value GetMethod(Vm& vm, Value base, PropertyKey key) {
  const Value method = GetProperty(vm, base, key);
  if (method.IsNullish()) return {};
  if (!IsCallable(method)) ThrowTypeError(vm, KeyText(key) + " is not a function");
  return method;
}

void CopyDataProperties(Vm& vm, Object* target, Value source, std::span<const Value> excluded) {
  if (source.IsNullish()) return;
  Object* const from = ToObject(vm, source);
  if (from->shape()->is_plain()) {
    vm.Charge(from->shape()->count());
    return CopyPlainProperties(vm, target, from, excluded);
  }
  ValueList keys(vm);
  from->OwnKeys(vm, keys);
  Pacer pacer(vm, kHashedEntriesPerPiece);
  for (const Value raw : keys) {
    pacer.Count();
    const PropertyKey key = PropertyKey::FromRaw(raw);
    if (IsExcluded(vm, excluded, key)) continue;
    const std::optional<Property> property = from->GetOwnProperty(vm, key);
    if (!property || !property->Has(kEnumerable)) continue;
    target->Define(vm, key, property->Has(kAccessor) ? from->Get(vm, key) : property->value);
  }
}

}  // namespace sandglass
