// The properties that are not in an object's shape: the elements and length of arrays and
// strings, and the elements of typed arrays.

#pragma once

#include <optional>

#include "core/vm/object.h"
#include "core/vm/value_list.h"

namespace sandglass {

inline bool IsExotic(const Object* object) {
  return object->kind == CellKind::kArray || object->kind == CellKind::kTypedArray ||
         &object->object_class() == &PrimitiveObject::kClass;
}

// A quick and free test, which every key that IsNumericKey accepts passes.
bool MayBeNumericKey(PropertyKey key);
// Whether the key is what some number prints as, or "-0". Costs fuel only if MayBeNumericKey.
bool IsNumericKey(Vm& vm, PropertyKey key);

// Whether the object is a typed array and the key looks like a number. Such a key is an element
// or nothing: it is never looked up in the prototype.
inline bool IsTypedArrayKey(Vm& vm, const Object* object, PropertyKey key) {
  return object->kind == CellKind::kTypedArray && IsNumericKey(vm, key);
}

std::optional<Property> GetExoticProperty(Vm& vm, Object* object, PropertyKey key);
// Of a string primitive: its length or a code unit; Empty for any other key.
Value GetStringProperty(Vm& vm, String* string, PropertyKey key);
// Appends the keys of the elements.
void AppendElementKeys(Vm& vm, Object* object, ValueList& keys);

// Converts the value, and stores it if the key is in range.
void SetTypedArrayElement(Vm& vm, Object* object, PropertyKey key, Value value);
bool DefineTypedArrayElement(Vm& vm, Object* object, PropertyKey key,
                             const PropertyDescriptor& descriptor);
bool DefineArrayLength(Vm& vm, Array* array, const PropertyDescriptor& descriptor);

// Requires that the value is not an object, null or undefined.
Object* PrototypeOfPrimitive(const Vm& vm, Value primitive);

}  // namespace sandglass
