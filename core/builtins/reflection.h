// What Object, Function and Reflect share.

#pragma once

#include "core/vm/object.h"

namespace sandglass {

// These convert from and to a script's descriptor object.
PropertyDescriptor ToPropertyDescriptor(Vm& vm, Value descriptor);
Object* FromPropertyDescriptor(Vm& vm, const PropertyDescriptor& descriptor);
// The descriptor object of an own property, or undefined.
Value DescribeOwnProperty(Vm& vm, Object* object, PropertyKey key);

enum class KeyTypes { kStrings, kSymbols, kBoth };
Array* ListOwnKeys(Vm& vm, Object* object, KeyTypes types);

Value PrototypeOf(const Object* object);
// Throws a TypeError unless `value` is an object or null.
Object* ToPrototype(Vm& vm, Value value);

// Appends the elements of an array-like object, as `apply` reads them.
void AppendArguments(Vm& vm, ValueList& arguments, Value array_like);

}  // namespace sandglass
