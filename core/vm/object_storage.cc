#include "core/vm/object_storage.h"

#include <algorithm>
#include <cstring>

#include "core/vm/array.h"
#include "core/vm/bytecode.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/exotic.h"
#include "core/vm/function.h"
#include "core/vm/long_work.h"
#include "core/vm/typed_array.h"

namespace sandglass {
namespace {

constexpr uint32_t kMaxSlotHint = 32;

// Teaches a constructor's root shape how much room its objects need.
void RaiseSlotHint(Shape* shape, uint32_t slots) {
  while (shape->parent != nullptr) shape = shape->parent;
  if (shape->immortal() || slots > kMaxSlotHint) return;
  shape->slot_hint = std::max<uint16_t>(shape->slot_hint, slots);
}

}  // namespace

Object* Object::New(Vm& vm) {
  return ObjectStorage::NewPlain(vm, vm.realm()[Intrinsic::kObject].instance_shape,
                                 ObjectStorage::kDefaultSlots);
}

Object* Object::NewWithPrototype(Vm& vm, Object* prototype) {
  return ObjectStorage::NewPlain(vm, Shape::Root(vm, kClass, prototype),
                                 ObjectStorage::kDefaultSlots);
}

Object* Object::New(Vm& vm, Shape* shape, std::span<const Value> values) {
  Object* object = ObjectStorage::NewPlain(vm, shape, values.size());
  for (size_t slot = 0; slot < values.size(); ++slot) object->slots_[slot] = values[slot];
  return object;
}

Object* Object::Allocate(Vm& vm, Shape* shape, uint32_t spare_slots) {
  const ObjectClass& object_class = *shape->object_class;
  CellKind kind = CellKind::kObject;
  if (&object_class == &Array::kClass) kind = CellKind::kArray;
  if (&object_class == &TypedArray::kClass) kind = CellKind::kTypedArray;
  const uint32_t capacity = shape->count() + std::min(spare_slots, Shape::kMaxSharedProperties);
  auto* object =
      vm.heap().Allocate<Object>(kind, object_class.size + capacity * sizeof(Value), capacity);
  auto* const bytes = reinterpret_cast<std::byte*>(object);
  std::memset(bytes + sizeof(Object), 0, object_class.size - sizeof(Object));
  object->Initialize(shape, reinterpret_cast<Value*>(bytes + object_class.size));
  std::fill_n(object->slots_, shape->count(), Value());
  return object;
}

void Object::Add(Vm& vm, PropertyKey key, Value value, Attributes attributes) {
  ObjectStorage::Add(vm, this, key, {value, attributes});
}

PrimitiveObject* PrimitiveObject::New(Vm& vm, Value primitive, Object* prototype) {
  if (prototype == nullptr) prototype = PrototypeOfPrimitive(vm, primitive);
  auto* object = static_cast<PrimitiveObject*>(Allocate(vm, Shape::Root(vm, kClass, prototype)));
  object->primitive = primitive;
  return object;
}

Shape* ObjectStorage::NewShape(Vm& vm, const ObjectClass* object_class, Object* prototype,
                               PropertyTable* table, uint32_t count) {
  auto* shape = vm.heap().Allocate<Shape>(CellKind::kShape, sizeof(Shape), count);
  shape->object_class = object_class;
  shape->prototype = prototype;
  shape->table = table;
  shape->parent = nullptr;
  shape->last_transition = nullptr;
  shape->slot_hint = 0;
  shape->plain = false;
  return shape;
}

PropertyTable* ObjectStorage::CopyTable(Vm& vm, const Shape* shape, uint32_t capacity) {
  capacity = PropertyTable::CapacityFor(capacity);
  auto* table = vm.heap().Allocate<PropertyTable>(CellKind::kPropertyTable,
                                                  PropertyTable::BytesFor(capacity));
  table->Initialize(capacity, &vm);
  InPieces(vm, shape->count(), kHashedEntriesPerPiece, [&](uint32_t begin, uint32_t end) {
    for (uint32_t slot = begin; slot < end; ++slot) {
      const PropertyKey key = shape->KeyAt(slot);
      if (!key.IsNone()) table->Append(key, shape->AttributesAt(slot));
    }
  });
  return table;
}

void ObjectStorage::MaterializeClosure(Vm& vm, Object* object) {
  const FunctionCode& code = *static_cast<Closure*>(object)->code;
  const Names& names = vm.names();
  object->set_shape(Shape::Root(vm, Closure::kClass, object->prototype()));
  object->Add(vm, names.length, Value::Int(code.length), kConfigurable);
  object->Add(vm, names.name, code.name, kConfigurable);

  Object* prototype = nullptr;
  if (code.kind == FunctionKind::kFunction) {
    prototype = Object::New(vm);
    prototype->Add(vm, names.constructor, object, kMethodAttributes);
  } else if (code.kind == FunctionKind::kGenerator) {
    prototype = Object::NewWithPrototype(vm, vm.realm()[Intrinsic::kGenerator].prototype);
  } else if (code.kind == FunctionKind::kAsyncGenerator) {
    prototype = Object::NewWithPrototype(vm, vm.realm()[Intrinsic::kAsyncGenerator].prototype);
  }
  if (prototype != nullptr) object->Add(vm, names.prototype, prototype, kWritable);
}

void ObjectStorage::RefuseChange(Vm& vm, Object* object) {
  std::string what = "changing a built-in object";
  const std::optional<Property> constructor = object->GetOwnProperty(vm, vm.names().constructor);
  const std::optional<Property> tag = object->GetOwnProperty(vm, vm.symbols().to_string_tag);
  if (constructor && IsCallable(constructor->value)) {
    what += " (" + NameOfFunction(vm, constructor->value.AsObject()) + ".prototype)";
  } else if (object->IsCallable()) {
    what += " (" + NameOfFunction(vm, object) + ")";
  } else if (tag && tag->value.IsString()) {
    what += " (" + tag->value.AsString()->ToUtf8(vm) + ")";
  }
  RefuseUnsupported(what, "write a function or a class of your own instead");
}

void ObjectStorage::EndEpoch(Vm& vm) {
  if (++vm.epoch_ == UINT32_MAX) {
    throw Abort{ErrorCode::kLimit, "the program changed its prototypes too many times"};
  }
}

Shape* ObjectStorage::BeginChange(Vm& vm, Object* object) {
  RequireMutable(vm, object);
  Materialize(vm, object);
  if (object->Has(Object::kWatched)) EndEpoch(vm);
  Shape* const shape = object->shape();
  if (shape->is_dictionary() && !shape->Has(Shape::kCached)) return shape;

  PropertyTable* table =
      shape->is_dictionary() ? shape->table : CopyTable(vm, shape, shape->count());
  Shape* own = NewShape(vm, shape->object_class, shape->prototype, table, shape->count());
  own->flags = Shape::kDictionary | (shape->flags & Shape::kNotExtensible);
  object->set_shape(own);
  return own;
}

// A watched object has a shape of its own, so that no cached transition can apply to it.
void ObjectStorage::Watch(Vm& vm, Object* object) {
  if (object->Has(Object::kWatched) || object->immortal()) return;
  BeginChange(vm, object);
  object->flags |= Object::kWatched;
}

void ObjectStorage::GrowSlots(Vm& vm, Object* object) {
  RequireMutable(vm, object);
  const uint32_t count = object->shape()->count();
  const uint32_t capacity = std::max(kDefaultSlots, 2 * count);
  object->slots_ = ValueArray::New(vm, capacity, {object->slots_, count})->data();
  object->extent = capacity;
  RaiseSlotHint(object->shape(), count + 1);
}

// Moves a dictionary to a new table, closing the gaps that deletions left.
void ObjectStorage::Compact(Vm& vm, Object* object, uint32_t capacity) {
  Shape* const shape = object->shape();
  PropertyTable* const table = CopyTable(vm, shape, capacity);
  if (table->count() != shape->count()) {
    Value* out = object->slots_;
    InPieces(vm, shape->count(), kValuesPerPiece, [&](uint32_t begin, uint32_t end) {
      for (uint32_t slot = begin; slot < end; ++slot) {
        if (!shape->KeyAt(slot).IsNone()) *out++ = object->slots_[slot];
      }
    });
    FillInPieces(vm, out, shape->count() - table->count(), Value());
  }
  shape->table = table;
  shape->extent = table->count();
}

void ObjectStorage::Add(Vm& vm, Object* object, PropertyKey key, Property property) {
  RequireMutable(vm, object);
  Materialize(vm, object);
  Shape* shape = object->shape();
  if (!shape->is_dictionary() && !key.IsIndex() && shape->count() < Shape::kMaxSharedProperties) {
    if (shape->count() == object->extent) GrowSlots(vm, object);
    Shape* const next = shape->With(vm, key, property.attributes);
    object->slots_[shape->count()] = property.value;
    object->set_shape(next);
    return;
  }

  // So large a table is outside the processor's caches.
  if (shape->count() >= kHashedEntriesPerPiece) vm.Charge(4);
  shape = BeginChange(vm, object);
  if (shape->count() == shape->table->capacity()) {
    const uint32_t live = shape->count() - shape->table->deleted();
    Compact(vm, object, live + live / 2 + 1);
  }
  if (shape->count() == object->extent) GrowSlots(vm, object);
  object->slots_[shape->count()] = property.value;
  shape->table->Append(key, property.attributes);
  ++shape->extent;
}

void ObjectStorage::CopyAllSlots(Vm& vm, Object* target, const Object* source) {
  RequireMutable(vm, target);
  const std::span<const Value> values(source->slots(), source->shape()->count());
  if (values.size() > target->extent) {
    const uint32_t capacity = values.size() + 2;
    target->slots_ = ValueArray::New(vm, capacity, values)->data();
    target->extent = capacity;
  } else {
    std::copy(values.begin(), values.end(), target->slots_);
  }
  target->set_shape(source->shape());
}

void ObjectStorage::Replace(Vm& vm, Object* object, uint32_t slot, Property property) {
  if (object->shape()->AttributesAt(slot) != property.attributes) {
    BeginChange(vm, object)->table->attributes()[slot] = property.attributes;
  }
  if (object->slots_[slot] == property.value) return;
  RequireMutable(vm, object);
  object->slots_[slot] = property.value;
}

void ObjectStorage::Remove(Vm& vm, Object* object, uint32_t slot) {
  Shape* const shape = BeginChange(vm, object);
  shape->table->Erase(slot);
  object->slots_[slot] = Value();
  const uint32_t live = shape->count() - shape->table->deleted();
  if (shape->count() > 2 * PropertyTable::kMaxLinearCapacity && live < shape->count() / 4) {
    Compact(vm, object, 2 * live);
  }
}

// An object with a shared shape keeps one, so that objects treated alike still look alike.
void ObjectStorage::SetPrototype(Vm& vm, Object* object, Object* prototype) {
  RequireMutable(vm, object);
  Materialize(vm, object);
  const Shape* const shape = object->shape();
  if (shape->is_dictionary()) {
    BeginChange(vm, object)->prototype = prototype;
    return;
  }
  vm.Charge(4 * shape->count());
  Shape* rebuilt = Shape::Root(vm, *shape->object_class, prototype);
  for (uint32_t slot = 0; slot < shape->count(); ++slot) {
    rebuilt = rebuilt->With(vm, shape->KeyAt(slot), shape->AttributesAt(slot));
  }
  object->set_shape(rebuilt);
}

}  // namespace sandglass
