// Objects and their internal methods. Any of these may run script and throw. Changing an immortal
// object, which is to say a built-in, ends the run as `unsupported`.

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/vm/cell.h"
#include "core/vm/property_key.h"
#include "core/vm/shape.h"

namespace sandglass {

class Array;
class ValueList;

// A property as it is.
struct Property {
  bool Has(Attributes attribute) const { return (attributes & attribute) != 0; }
  const Accessor& accessor() const { return *value.AsPointer<Accessor>(); }

  Value value;
  Attributes attributes = kDefaultAttributes;
};

// A request to define a property. Empty values and unset flags are absent fields.
struct PropertyDescriptor {
  bool IsAccessor() const { return !getter.IsEmpty() || !setter.IsEmpty(); }
  bool IsData() const { return !value.IsEmpty() || writable.has_value(); }

  Value value = Value::Empty();
  Value getter = Value::Empty();
  Value setter = Value::Empty();
  std::optional<bool> writable;
  std::optional<bool> enumerable;
  std::optional<bool> configurable;
};

enum class KeyFilter { kAll, kEnumerableStrings };

class Object : public Cell {
 public:
  static const ObjectClass kClass;
  // A cache depends on this object's properties, as part of a prototype chain.
  static constexpr uint8_t kWatched = 4;

  static Object* New(Vm& vm);
  static Object* NewWithPrototype(Vm& vm, Object* prototype);
  // `values` has one value for each property of `shape`, a shared shape of this class.
  static Object* New(Vm& vm, Shape* shape, std::span<const Value> values);
  // An object of the shape's class, with its own fields zeroed and its properties undefined.
  static Object* Allocate(Vm& vm, Shape* shape, uint32_t spare_slots = 0);

  Shape* shape() const { return shape_; }
  Value* slots() const { return slots_; }
  Object* prototype() const { return shape_->prototype; }
  const ObjectClass& object_class() const { return *shape_->object_class; }
  bool IsExtensible() const { return !shape_->Has(Shape::kNotExtensible); }
  bool IsCallable() const { return kind >= CellKind::kClosure; }
  bool IsArray() const { return kind == CellKind::kArray; }
  template <typename T>
  T* As() {
    return shape_->object_class == &T::kClass ? static_cast<T*>(this) : nullptr;
  }

  Value Get(Vm& vm, PropertyKey key) { return Get(vm, key, this); }
  Value Get(Vm& vm, PropertyKey key, Value receiver);
  bool HasProperty(Vm& vm, PropertyKey key);
  // Runs no script.
  std::optional<Property> GetOwnProperty(Vm& vm, PropertyKey key);
  // Appends the raw() of each own key, in the standard's order. Pays fuel; runs no script.
  void OwnKeys(Vm& vm, ValueList& keys, KeyFilter filter = KeyFilter::kAll);

  // Each returns false where the standard's internal method does.
  [[nodiscard]] bool TrySet(Vm& vm, PropertyKey key, Value value, Value receiver);
  [[nodiscard]] bool TryDefine(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor);
  [[nodiscard]] bool TryDelete(Vm& vm, PropertyKey key);
  [[nodiscard]] bool TrySetPrototype(Vm& vm, Object* prototype);
  void PreventExtensions(Vm& vm);

  // Each throws a TypeError instead, as strict code does.
  void Set(Vm& vm, PropertyKey key, Value value);
  void Define(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor);
  // Defines a data property; with the default attributes, this is CreateDataPropertyOrThrow.
  void Define(Vm& vm, PropertyKey key, Value value, Attributes attributes = kDefaultAttributes);
  void Delete(Vm& vm, PropertyKey key);

  // Adds a property that the object lacks, with no checks. Not for an array's elements.
  void Add(Vm& vm, PropertyKey key, Value value, Attributes attributes = kDefaultAttributes);

  // For the allocation paths of core/vm. `extent` is the capacity of `slots`.
  void Initialize(Shape* shape, Value* slots) {
    shape_ = shape;
    slots_ = slots;
  }
  void set_shape(Shape* shape) { shape_ = shape; }

 protected:
  friend class ObjectStorage;

  Shape* shape_;
  Value* slots_;  // In this cell until they outgrow it; then a ValueArray's data.
};

// The object that wraps a boolean, number, bigint, symbol or string.
class PrimitiveObject : public Object {
 public:
  static const ObjectClass kClass;

  // A null prototype means the usual one.
  static PrimitiveObject* New(Vm& vm, Value primitive, Object* prototype = nullptr);
  void Trace(Tracer& tracer) const;

  Value primitive;
};

// Has no fields: it is a class so that Object.prototype.toString can name it.
extern const ObjectClass kArgumentsClass;

// The object as a T, or null if `value` is anything else.
template <typename T>
T* DynamicCast(Value value) {
  return value.IsObject() ? value.AsObject()->As<T>() : nullptr;
}

inline bool IsCallable(Value value) {
  return value.IsObject() && value.AsObject()->IsCallable();
}

// `base[key]`, where the base may be a primitive.
Value GetProperty(Vm& vm, Value base, PropertyKey key);
Value GetElement(Vm& vm, Value base, Value key);
// `base[key] = value`.
void SetProperty(Vm& vm, Value base, PropertyKey key, Value value);
void SetElement(Vm& vm, Value base, Value key, Value value);
// A function, or undefined if the property is null or undefined.
Value GetMethod(Vm& vm, Value base, PropertyKey key);
// `{...target, ...source}` in place, leaving out the keys whose raw() is in `excluded`.
void CopyDataProperties(Vm& vm, Object* target, Value source, std::span<const Value> excluded = {});

}  // namespace sandglass
