#include "core/vm/conversions.h"

#include <algorithm>
#include <cmath>

#include "core/vm/array.h"
#include "core/vm/bigint.h"
#include "core/vm/double_parts.h"
#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/number_text.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// Finding a double's shortest digits takes about as long as this many statements.
constexpr uint64_t kFormatDoubleFuel = 8;

}  // namespace

bool ToBooleanSlowly(Value value) {
  if (value.IsObject()) return true;
  if (value.IsString()) return value.AsString()->length() != 0;
  if (value.IsNumber()) return std::fabs(value.AsNumber()) > 0;
  if (value.IsBigInt()) return !value.AsBigInt()->is_zero();
  return value.IsSymbol() || value == Value::Bool(true);
}

double ToNumberSlowly(Vm& vm, Value value) {
  value = ToPrimitive(vm, value, PreferredType::kNumber);
  if (value.IsNumber()) return value.AsNumber();
  if (value.IsString()) return ParseNumber(vm, value.AsString()->View(vm));
  if (value.IsBigInt()) ThrowTypeError(vm, "Cannot convert a BigInt value to a number");
  if (value.IsSymbol()) ThrowTypeError(vm, "Cannot convert a Symbol value to a number");
  if (value.IsUndefined()) return Value::NaN().AsDouble();
  return value == Value::Bool(true) ? 1 : 0;
}

String* NumberToString(Vm& vm, double number) {
  if (!Value::Number(number).IsInt()) vm.Charge(kFormatDoubleFuel);
  NumberBuffer buffer;
  return String::FromLatin1(vm, FormatNumber(number, buffer));
}

String* ToStringSlowly(Vm& vm, Value value) {
  value = ToPrimitive(vm, value, PreferredType::kString);
  if (value.IsString()) return value.AsString();
  if (value.IsNumber()) return NumberToString(vm, value.AsNumber());
  if (value.IsBigInt()) return value.AsBigInt()->ToString(vm);
  if (value.IsSymbol()) ThrowTypeError(vm, "Cannot convert a Symbol value to a string");
  const Names& names = vm.names();
  if (value.IsBool()) return (value.AsBool() ? names.true_ : names.false_).AsString();
  return (value.IsNull() ? names.null : names.undefined).AsString();
}

PropertyKey ToPropertyKeySlowly(Vm& vm, Value value) {
  if (value.IsInt() && value.AsInt() >= 0) return PropertyKey::Index(value.AsInt());
  if (!value.IsString()) {
    value = ToPrimitive(vm, value, PreferredType::kString);
    if (value.IsSymbol()) return value.AsSymbol();
    if (value.IsNumber()) {
      const double number = value.AsNumber();
      if (number >= 0 && number <= PropertyKey::kMaxIndex && number == std::trunc(number)) {
        return PropertyKey::Index(static_cast<uint32_t>(number));
      }
    }
  }
  String* const string = ToString(vm, value);
  if (!string->Has(String::kForwarded)) {
    if (const auto index = ParseArrayIndex(string->View(vm))) return PropertyKey::Index(*index);
  }
  return PropertyKey::FromRaw(vm.atoms().Intern(string));
}

PropertyKey IndexKey(Vm& vm, uint64_t index) {
  if (index <= PropertyKey::kMaxIndex) return PropertyKey::Index(index);
  return ToPropertyKey(vm, Value::Integer(static_cast<int64_t>(index)));
}

int32_t WrapLargeDouble(double number) {
  const DoubleParts parts(number);
  if (parts.exponent >= 32) return 0;  // Also for NaN and the infinities.
  const auto low_bits = static_cast<uint32_t>(parts.mantissa << parts.exponent);
  return static_cast<int32_t>(number < 0 ? -low_bits : low_bits);
}

Value OrdinaryToPrimitive(Vm& vm, Object* object, PreferredType preferred) {
  PropertyKey names[] = {vm.names().value_of, vm.names().to_string};
  if (preferred == PreferredType::kString) std::swap(names[0], names[1]);
  for (const PropertyKey name : names) {
    const Value method = object->Get(vm, name);
    if (!IsCallable(method)) continue;
    const Value result = Call(vm, method, object);
    if (!result.IsObject()) return result;
  }
  ThrowTypeError(vm, "Cannot convert object to primitive value");
}

Value ToPrimitive(Vm& vm, Value value, PreferredType preferred) {
  if (!value.IsObject()) return value;
  const Value method = GetMethod(vm, value, vm.symbols().to_primitive);
  if (method.IsUndefined()) return OrdinaryToPrimitive(vm, value.AsObject(), preferred);
  PropertyKey hint = vm.names().default_;
  if (preferred == PreferredType::kNumber) hint = vm.names().number;
  if (preferred == PreferredType::kString) hint = vm.names().string;
  const Value result = Call(vm, method, value, {hint.raw()});
  if (result.IsObject()) ThrowTypeError(vm, "Cannot convert object to primitive value");
  return result;
}

Value ToNumeric(Vm& vm, Value value) {
  value = ToPrimitive(vm, value, PreferredType::kNumber);
  if (value.IsNumber() || value.IsBigInt()) return value;
  return Value::Number(ToNumberSlowly(vm, value));
}

BigInt* ToBigInt(Vm& vm, Value value) {
  value = ToPrimitive(vm, value, PreferredType::kNumber);
  if (value.IsBigInt()) return value.AsBigInt();
  if (value.IsBool()) return BigInt::FromInt64(vm, value.AsBool() ? 1 : 0);
  if (value.IsString()) {
    if (BigInt* parsed = BigInt::Parse(vm, value.AsString()->View(vm))) return parsed;
  }
  ThrowError(vm, value.IsString() ? Intrinsic::kSyntaxError : Intrinsic::kTypeError,
             "Cannot convert " + Describe(vm, value) + " to a BigInt");
}

Object* ToObject(Vm& vm, Value value) {
  if (value.IsObject()) return value.AsObject();
  if (value.IsNullish()) ThrowTypeError(vm, "Cannot convert undefined or null to object");
  return PrimitiveObject::New(vm, value);
}

double ToIntegerOrInfinity(Vm& vm, Value value) {
  if (value.IsInt()) return value.AsInt();
  const double number = ToNumber(vm, value);
  return std::isnan(number) ? 0 : std::trunc(number) + 0.0;  // Adding 0 turns -0 into 0.
}

uint64_t ToLength(Vm& vm, Value value) {
  return static_cast<uint64_t>(
      std::clamp<double>(ToIntegerOrInfinity(vm, value), 0, kMaxSafeInteger));
}

uint64_t ToIndex(Vm& vm, Value value) {
  const double index = ToIntegerOrInfinity(vm, value);
  if (index < 0 || index > kMaxSafeInteger) {
    ThrowRangeError(vm, "Invalid length or index: " + Describe(vm, Value::Number(index)));
  }
  return static_cast<uint64_t>(index);
}

uint64_t ToRelativeIndex(Vm& vm, Value value, uint64_t length, uint64_t fallback) {
  if (value.IsUndefined()) return fallback;
  if (value.IsInt() && value.AsInt() >= 0) return std::min<uint64_t>(value.AsInt(), length);
  const double index = ToIntegerOrInfinity(vm, value);
  const auto end = static_cast<double>(length);
  return static_cast<uint64_t>(std::clamp(index < 0 ? end + index : index, 0.0, end));
}

uint64_t LengthOfArrayLike(Vm& vm, Object* object) {
  if (object->IsArray()) return static_cast<Array*>(object)->length();
  return ToLength(vm, object->Get(vm, vm.names().length));
}

}  // namespace sandglass
