// The standard's internal methods of objects.

#include "core/vm/object.h"

#include <algorithm>
#include <bit>

#include "core/vm/array.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/exotic.h"
#include "core/vm/function.h"
#include "core/vm/long_work.h"
#include "core/vm/object_storage.h"
#include "core/vm/operators.h"
#include "core/vm/prototype_chain.h"

namespace sandglass {
namespace {

// Whether an array should stay dense when a new element at `index` leaves holes before it. A long
// gap is allowed if it at most doubles the array, and takes little of the memory quota.
bool IsTolerableGap(const Vm& vm, uint32_t size, uint32_t index) {
  constexpr uint32_t kShortGap = 16384;
  const uint32_t gap = index - size;
  return gap <= kShortGap || (gap <= size && gap * sizeof(Value) <= vm.heap().limit_bytes() / 16);
}

// Whether a property that cannot be configured may still take this definition.
bool IsCompatible(Vm& vm, const Property& current, const PropertyDescriptor& descriptor) {
  if (descriptor.configurable == true) return false;
  if (descriptor.enumerable == !current.Has(kEnumerable)) return false;
  const auto keeps = [&](Value wanted, Value held) {
    return wanted.IsEmpty() || SameValue(vm, wanted, held);
  };
  if (current.Has(kAccessor)) {
    return !descriptor.IsData() && keeps(descriptor.getter, current.accessor().getter) &&
           keeps(descriptor.setter, current.accessor().setter);
  }
  if (descriptor.IsAccessor()) return false;
  if (current.Has(kWritable)) return true;
  return descriptor.writable != true && keeps(descriptor.value, current.value);
}

Property Merge(Vm& vm, Property property, const PropertyDescriptor& descriptor) {
  const auto apply = [&](std::optional<bool> flag, Attributes attribute) {
    if (flag == true) property.attributes |= attribute;
    if (flag == false) property.attributes &= ~attribute;
  };
  if (descriptor.IsAccessor()) {
    auto* accessor = vm.heap().Allocate<Accessor>(CellKind::kAccessor);
    accessor->getter = property.Has(kAccessor) ? property.accessor().getter : Value();
    accessor->setter = property.Has(kAccessor) ? property.accessor().setter : Value();
    if (!descriptor.getter.IsEmpty()) accessor->getter = descriptor.getter;
    if (!descriptor.setter.IsEmpty()) accessor->setter = descriptor.setter;
    property.value = Value::Internal(accessor);
    apply(true, kAccessor);
    apply(false, kWritable);
  } else if (descriptor.IsData()) {
    if (property.Has(kAccessor)) property.value = Value();
    if (!descriptor.value.IsEmpty()) property.value = descriptor.value;
    apply(false, kAccessor);
    apply(descriptor.writable, kWritable);
  }
  apply(descriptor.enumerable, kEnumerable);
  apply(descriptor.configurable, kConfigurable);
  return property;
}

// Returns false if the element needs the array to be sparse.
bool TryStoreDensely(Vm& vm, Array* array, uint32_t index, const Property& property) {
  if (!array->is_dense() || property.attributes != kDefaultAttributes) return false;
  if (index >= array->size()) {
    if (!IsTolerableGap(vm, array->size(), index)) return false;
    array->Resize(vm, size_t{index} + 1);
  }
  array->data()[index] = property.value;
  return true;
}

// An array that is filled out of order starts sparse. This looks again each time that it doubles.
void MakeDenseIfFilled(Vm& vm, Array* array) {
  constexpr uint32_t kLeastElements = 128;
  constexpr uint32_t kMostLengthPerElement = 8;
  const Shape* const shape = array->shape();
  const uint32_t count = shape->count();
  const uint32_t length = array->length();
  if (count < kLeastElements || !std::has_single_bit(count)) return;
  if (length / kMostLengthPerElement > count ||
      array->Has(Array::kLengthReadOnly | Object::kWatched))
    return;
  vm.Charge(count);
  for (uint32_t slot = 0; slot < count; ++slot) {
    if (!shape->KeyAt(slot).IsIndex() || shape->AttributesAt(slot) != kDefaultAttributes) return;
  }
  const Value* const values = array->slots();
  array->Initialize(Shape::Root(vm, Array::kClass, shape->prototype), nullptr);
  array->extent = 0;
  array->flags &= ~Array::kSparse;
  array->Resize(vm, length);
  for (uint32_t slot = 0; slot < count; ++slot)
    array->data()[shape->KeyAt(slot).AsIndex()] = values[slot];
}

PropertyDescriptor DataDescriptor(Value value, Attributes attributes) {
  return {.value = value,
          .writable = (attributes & kWritable) != 0,
          .enumerable = (attributes & kEnumerable) != 0,
          .configurable = (attributes & kConfigurable) != 0};
}

// The last step of an assignment that no setter or read-only property has stopped.
bool SetOnReceiver(Vm& vm, Value receiver, PropertyKey key, Value value) {
  if (!receiver.IsObject()) return false;
  Object* const object = receiver.AsObject();
  const std::optional<Property> existing = object->GetOwnProperty(vm, key);
  if (!existing) return object->TryDefine(vm, key, DataDescriptor(value, kDefaultAttributes));
  return existing->Has(kWritable) && object->TryDefine(vm, key, {.value = value});
}

bool IsLowerIndex(Value left, Value right) {
  return left.bits() < right.bits();
}

// Merges the sorted runs before and from `middle`. `scratch` has room for the second.
void MergeIndices(Vm& vm, std::span<Value> keys, size_t middle, Value* scratch, Pacer& pacer) {
  size_t left = middle;
  size_t right = keys.size() - middle;
  CopyInPieces(vm, &keys[middle], right, scratch);
  for (size_t out = keys.size(); right > 0; pacer.Count()) {
    const bool takes_left = left > 0 && IsLowerIndex(scratch[right - 1], keys[left - 1]);
    keys[--out] = takes_left ? keys[--left] : scratch[--right];
  }
}

// Runs are sorted and merged one at a time, so that a long list can pause.
void SortIndices(Vm& vm, std::span<Value> keys) {
  constexpr size_t kRun = 4096;
  Pacer pacer(vm, kValuesPerPiece);
  const auto before = [&pacer](Value left, Value right) {
    pacer.Count();
    return IsLowerIndex(left, right);
  };
  if (std::is_sorted(keys.begin(), keys.end(), before)) return;
  for (size_t begin = 0; begin < keys.size(); begin += kRun) {
    const size_t count = std::min(kRun, keys.size() - begin);
    vm.Charge(count * std::bit_width(count) / 2);
    std::sort(&keys[begin], &keys[begin] + count, before);
  }
  if (keys.size() <= kRun) return;
  Value* const scratch = ValueArray::New(vm, keys.size() / 2)->data();
  for (size_t run = kRun; run < keys.size(); run *= 2) {
    for (size_t begin = 0; begin + run < keys.size(); begin += 2 * run) {
      const size_t count = std::min(2 * run, keys.size() - begin);
      vm.Charge(count / 2);
      MergeIndices(vm, keys.subspan(begin, count), run, scratch, pacer);
    }
  }
}

}  // namespace

std::optional<Property> Object::GetOwnProperty(Vm& vm, PropertyKey key) {
  if (shape_->Has(Shape::kLazy) && ObjectStorage::IsLazyKey(vm, key)) {
    ObjectStorage::Materialize(vm, this);
  }
  const uint32_t slot = shape_->Find(key);
  if (slot != PropertyTable::kNotFound) return Property{slots_[slot], shape_->AttributesAt(slot)};
  return IsExotic(this) ? GetExoticProperty(vm, this, key) : std::nullopt;
}

Value Object::Get(Vm& vm, PropertyKey key, Value receiver) {
  for (PrototypeChain chain(vm, this); Object* const object = chain.current(); chain.Advance()) {
    if (const std::optional<Property> property = object->GetOwnProperty(vm, key)) {
      if (!property->Has(kAccessor)) return property->value;
      const Value getter = property->accessor().getter;
      return getter.IsUndefined() ? Value() : Call(vm, getter, receiver);
    }
    if (IsTypedArrayKey(vm, object, key)) break;
  }
  return {};
}

bool Object::HasProperty(Vm& vm, PropertyKey key) {
  for (PrototypeChain chain(vm, this); Object* const object = chain.current(); chain.Advance()) {
    if (object->GetOwnProperty(vm, key)) return true;
    if (IsTypedArrayKey(vm, object, key)) break;
  }
  return false;
}

bool Object::TrySet(Vm& vm, PropertyKey key, Value value, Value receiver) {
  const bool ordinary = receiver == Value(this) && !IsExotic(this);
  if (ordinary && !immortal()) {
    const uint32_t slot = shape_->Find(key);
    if (slot != PropertyTable::kNotFound && (shape_->AttributesAt(slot) & kWritable) != 0) {
      slots_[slot] = value;
      return true;
    }
  }
  for (PrototypeChain chain(vm, this); Object* const object = chain.current(); chain.Advance()) {
    if (IsTypedArrayKey(vm, object, key)) {
      if (receiver == Value(object)) SetTypedArrayElement(vm, object, key, value);
      if (receiver == Value(object) || !object->GetOwnProperty(vm, key)) return true;
    }
    const std::optional<Property> property = object->GetOwnProperty(vm, key);
    if (!property) continue;
    if (!property->Has(kAccessor)) {
      return property->Has(kWritable) && SetOnReceiver(vm, receiver, key, value);
    }
    if (property->accessor().setter.IsUndefined()) return false;
    Call(vm, property->accessor().setter, receiver, {value});
    return true;
  }
  if (!ordinary || !IsExtensible()) return SetOnReceiver(vm, receiver, key, value);
  Add(vm, key, value);
  return true;
}

bool Object::TryDefine(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (IsTypedArrayKey(vm, this, key)) return DefineTypedArrayElement(vm, this, key, descriptor);
  Array* const array = IsArray() ? static_cast<Array*>(this) : nullptr;
  if (array != nullptr && key == vm.names().length) return DefineArrayLength(vm, array, descriptor);

  const std::optional<Property> current = GetOwnProperty(vm, key);
  if (!current && !IsExtensible()) return false;
  if (current && !current->Has(kConfigurable) && !IsCompatible(vm, *current, descriptor)) {
    return false;
  }
  const Property property = Merge(vm, current.value_or(Property{Value(), 0}), descriptor);

  if (array != nullptr && key.IsIndex()) {
    if (TryStoreDensely(vm, array, key.AsIndex(), property)) return true;
    array->MakeSparse(vm);
    if (key.AsIndex() >= array->length() && !array->TrySetLength(vm, key.AsIndex() + 1)) {
      return false;
    }
  }
  if (!current) {
    ObjectStorage::Add(vm, this, key, property);
    if (array != nullptr && key.IsIndex()) MakeDenseIfFilled(vm, array);
  } else if (const uint32_t slot = shape_->Find(key); slot != PropertyTable::kNotFound) {
    ObjectStorage::Replace(vm, this, slot, property);
  }
  return true;
}

bool Object::TryDelete(Vm& vm, PropertyKey key) {
  const std::optional<Property> property = GetOwnProperty(vm, key);
  if (!property) return true;
  if (!property->Has(kConfigurable) || IsTypedArrayKey(vm, this, key)) return false;
  if (const uint32_t slot = shape_->Find(key); slot != PropertyTable::kNotFound) {
    ObjectStorage::Remove(vm, this, slot);
  } else {
    static_cast<Array*>(this)->data()[key.AsIndex()] = Value::Empty();
  }
  return true;
}

bool Object::TrySetPrototype(Vm& vm, Object* new_prototype) {
  if (new_prototype == prototype()) return true;
  if (!IsExtensible() || this == vm.realm()[Intrinsic::kObject].prototype) return false;
  for (PrototypeChain chain(vm, new_prototype); chain.current() != nullptr; chain.Advance()) {
    if (chain.current() == this) return false;
  }
  ObjectStorage::SetPrototype(vm, this, new_prototype);
  return true;
}

void Object::PreventExtensions(Vm& vm) {
  if (!IsExtensible()) return;
  if (IsArray()) static_cast<Array*>(this)->MakeSparse(vm);
  ObjectStorage::BeginChange(vm, this)->flags |= Shape::kNotExtensible;
}

void Object::OwnKeys(Vm& vm, ValueList& keys, KeyFilter filter) {
  ObjectStorage::Materialize(vm, this);
  const Shape* const shape = shape_;
  vm.Charge(shape->count());
  const auto append_if = [&](auto wanted) {
    InPieces(vm, shape->count(), kValuesPerPiece, [&](uint32_t begin, uint32_t end) {
      for (uint32_t slot = begin; slot < end; ++slot) {
        if (filter != KeyFilter::kAll && (shape->AttributesAt(slot) & kEnumerable) == 0) continue;
        if (wanted(shape->KeyAt(slot))) keys.Push(shape->KeyAt(slot).raw());
      }
    });
  };

  const bool exotic = IsExotic(this);
  if (exotic) AppendElementKeys(vm, this, keys);
  keys.Reserve(keys.size() + shape->count());
  if (shape->is_dictionary()) {
    const size_t first = keys.size();
    append_if([](PropertyKey key) { return key.IsIndex(); });
    SortIndices(vm, keys.values().subspan(first));
  }
  if (exotic && filter == KeyFilter::kAll && GetExoticProperty(vm, this, vm.names().length)) {
    keys.Push(vm.names().length.raw());
  }
  append_if([](PropertyKey key) { return key.IsString(); });
  if (filter == KeyFilter::kAll) {
    append_if([](PropertyKey key) { return key.IsSymbol() && !key.IsPrivate(); });
  }
}

void Object::Set(Vm& vm, PropertyKey key, Value value) {
  if (!TrySet(vm, key, value, this)) ThrowCannotAssign(vm, this, key);
}

void Object::Define(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (TryDefine(vm, key, descriptor)) return;
  if (GetOwnProperty(vm, key)) ThrowTypeError(vm, "Cannot redefine property: " + KeyText(key));
  ThrowTypeError(vm, "Cannot define property " + KeyText(key) + ", object is not extensible");
}

void Object::Define(Vm& vm, PropertyKey key, Value value, Attributes attributes) {
  if (kind == CellKind::kObject && IsExtensible() && !IsExotic(this) &&
      shape_->Find(key) == PropertyTable::kNotFound) {
    return Add(vm, key, value, attributes);
  }
  Define(vm, key, DataDescriptor(value, attributes));
}

void Object::Delete(Vm& vm, PropertyKey key) {
  if (TryDelete(vm, key)) return;
  ThrowTypeError(vm, "Cannot delete property '" + KeyText(key) + "' of " + Describe(vm, this));
}

}  // namespace sandglass
