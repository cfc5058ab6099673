// The changes to an object's shape and slots, beneath the standard's rules for when they are
// allowed. Each keeps the inline caches right, and refuses to change a built-in.

#pragma once

#include <cstdint>

#include "core/vm/object.h"
#include "core/vm/vm.h"

namespace sandglass {

class ObjectStorage {
 public:
  // What an object with no known future gets.
  static constexpr uint32_t kDefaultSlots = 4;

  static Shape* NewShape(Vm& vm, const ObjectClass* object_class, Object* prototype,
                         PropertyTable* table, uint32_t count);
  // The shape's properties, without deleted ones, in a table with room for `capacity`.
  static PropertyTable* CopyTable(Vm& vm, const Shape* shape, uint32_t capacity);

  // A plain object whose first `capacity` slots are in its cell, and not initialized.
  SANDGLASS_INLINE static Object* NewPlain(Vm& vm, Shape* shape, uint32_t capacity) {
    auto* object = vm.heap().Allocate<Object>(CellKind::kObject,
                                              sizeof(Object) + capacity * sizeof(Value), capacity);
    object->Initialize(shape, reinterpret_cast<Value*>(object + 1));
    return object;
  }

  // Gives a closure its `length`, `name` and `prototype`, if it has not got them yet.
  static void Materialize(Vm& vm, Object* object) {
    if (object->shape()->Has(Shape::kLazy)) [[unlikely]] {
      MaterializeClosure(vm, object);
    }
  }
  // Whether a lazy closure could have this property.
  static bool IsLazyKey(const Vm& vm, PropertyKey key) {
    const Names& names = vm.names();
    return key == names.length || key == names.name || key == names.prototype;
  }

  static void RequireMutable(Vm& vm, Object* object) {
    if (object->immortal()) [[unlikely]] {
      RefuseChange(vm, object);
    }
  }

  // Makes room for one more slot.
  static void GrowSlots(Vm& vm, Object* object);
  static void Add(Vm& vm, Object* object, PropertyKey key, Property property);
  // Gives `target`, which has no properties, the shared shape and the values of `source`.
  static void CopyAllSlots(Vm& vm, Object* target, const Object* source);
  static void Replace(Vm& vm, Object* object, uint32_t slot, Property property);
  static void Remove(Vm& vm, Object* object, uint32_t slot);
  static void SetPrototype(Vm& vm, Object* object, Object* prototype);
  // Returns the object's dictionary shape, which no cache has seen, and which may be changed.
  static Shape* BeginChange(Vm& vm, Object* object);

  // From now on, any change to the object's properties ends the Vm's epoch. No property moves.
  static void Watch(Vm& vm, Object* object);
  static void EndEpoch(Vm& vm);

 private:
  static void MaterializeClosure(Vm& vm, Object* object);
  [[noreturn]] static void RefuseChange(Vm& vm, Object* object);
  static void Compact(Vm& vm, Object* object, uint32_t capacity);
};

}  // namespace sandglass
