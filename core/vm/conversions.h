// The standard's type conversions. Those that take a Vm may run script and throw.

#pragma once

#include <cstdint>

#include "core/vm/property_key.h"
#include "core/vm/string.h"
#include "core/vm/value.h"

namespace sandglass {

inline constexpr uint64_t kMaxSafeInteger = (uint64_t{1} << 53) - 1;

enum class PreferredType { kDefault, kNumber, kString };

bool ToBooleanSlowly(Value value);
double ToNumberSlowly(Vm& vm, Value value);
String* ToStringSlowly(Vm& vm, Value value);
PropertyKey ToPropertyKeySlowly(Vm& vm, Value value);
int32_t WrapLargeDouble(double number);  // For what is not within 2^63 of zero.

inline bool ToBoolean(Value value) {
  return value.IsBool() ? value.AsBool() : ToBooleanSlowly(value);
}
inline double ToNumber(Vm& vm, Value value) {
  return value.IsNumber() ? value.AsNumber() : ToNumberSlowly(vm, value);
}
inline String* ToString(Vm& vm, Value value) {
  return value.IsString() ? value.AsString() : ToStringSlowly(vm, value);
}
inline PropertyKey ToPropertyKey(Vm& vm, Value value) {
  if (value.IsString() && value.AsString()->is_atom()) return PropertyKey::FromRaw(value);
  return ToPropertyKeySlowly(vm, value);
}
inline int32_t DoubleToInt32(double number) {
  if (__builtin_fabs(number) < 0x1p63) return static_cast<int32_t>(static_cast<int64_t>(number));
  return WrapLargeDouble(number);
}
inline int32_t ToInt32(Vm& vm, Value value) {
  return value.IsInt() ? value.AsInt() : DoubleToInt32(ToNumber(vm, value));
}
inline uint32_t ToUint32(Vm& vm, Value value) {
  return static_cast<uint32_t>(ToInt32(vm, value));
}

Value ToPrimitive(Vm& vm, Value value, PreferredType preferred = PreferredType::kDefault);
Value OrdinaryToPrimitive(Vm& vm, Object* object, PreferredType preferred);
Value ToNumeric(Vm& vm, Value value);
BigInt* ToBigInt(Vm& vm, Value value);
Object* ToObject(Vm& vm, Value value);
double ToIntegerOrInfinity(Vm& vm, Value value);
uint64_t ToLength(Vm& vm, Value value);
// Throws a RangeError outside 0 to kMaxSafeInteger.
uint64_t ToIndex(Vm& vm, Value value);
// A position as slice() reads it: negative counts from the end, and the result is clamped to
// `length`. Undefined gives `fallback`.
uint64_t ToRelativeIndex(Vm& vm, Value value, uint64_t length, uint64_t fallback);
uint64_t LengthOfArrayLike(Vm& vm, Object* object);

String* NumberToString(Vm& vm, double number);
// The key of any position up to kMaxSafeInteger.
PropertyKey IndexKey(Vm& vm, uint64_t index);

}  // namespace sandglass
