#include "core/vm/operators.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/vm/bigint.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/long_strings.h"
#include "core/vm/prototype_chain.h"

namespace sandglass {
namespace {

// As for Math.pow.
constexpr uint64_t kPowerFuel = 3;

// Long division, 64 bits at a time; some C libraries' fmod takes one. The dividend is no smaller
// than the divisor.
double RemainderOfParts(DoubleParts dividend, DoubleParts divisor) {
  uint64_t rest = dividend.mantissa;
  int gap = dividend.exponent - divisor.exponent;
  do {
    const int shift = std::min(gap, 64);
    rest = static_cast<uint64_t>((__uint128_t{rest} << shift) % divisor.mantissa);
    gap -= shift;
  } while (gap > 0);
  return std::ldexp(static_cast<double>(rest), divisor.exponent);
}

double Power(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (std::isnan(exponent) || (std::isinf(exponent) && std::fabs(base) == 1)) return NAN;
  return std::pow(base, exponent);
}

// The order of a bigint and another primitive, or nothing if that is not a number.
std::optional<int> CompareBigInt(Vm& vm, const BigInt* left, Value right) {
  if (right.IsBigInt()) return left->Compare(vm, right.AsBigInt());
  if (right.IsString()) {
    const BigInt* parsed = BigInt::Parse(vm, right.AsString()->View(vm));
    return parsed != nullptr ? std::optional(left->Compare(vm, parsed)) : std::nullopt;
  }
  const double number = ToNumber(vm, right);
  return std::isnan(number) ? std::nullopt : std::optional(left->Compare(vm, number));
}

std::optional<int> Compare(Vm& vm, Value left, Value right) {
  if (left.IsBigInt() && right.IsBigInt()) return left.AsBigInt()->Compare(vm, right.AsBigInt());
  if (left.IsObject()) left = ToPrimitive(vm, left, PreferredType::kNumber);
  if (right.IsObject()) right = ToPrimitive(vm, right, PreferredType::kNumber);
  if (left.IsString() && right.IsString()) {
    const StringView first = left.AsString()->View(vm);
    const StringView second = right.AsString()->View(vm);
    const size_t common = std::min(first.length(), second.length());
    if (common > 0 && first[0] != second[0]) return first[0] - second[0];
    vm.ChargeBytes(first.wide() || second.wide() ? 8 * common : common);
    return CompareInPieces(vm, first, second);
  }
  if (left.IsBigInt()) return CompareBigInt(vm, left.AsBigInt(), right);
  if (right.IsBigInt()) {
    const std::optional<int> reversed = CompareBigInt(vm, right.AsBigInt(), left);
    return reversed ? std::optional(-*reversed) : std::nullopt;
  }
  const double first = ToNumber(vm, left);
  const double second = ToNumber(vm, right);
  if (std::isunordered(first, second)) return std::nullopt;
  return (first > second ? 1 : 0) - (first < second ? 1 : 0);
}

Value Arithmetic(Vm& vm, BinaryOperator op, Value left, Value right) {
  if (!left.IsNumber()) left = ToNumeric(vm, left);
  if (!right.IsNumber()) right = ToNumeric(vm, right);
  if (left.IsNumber() && right.IsNumber()) {
    const double first = left.AsNumber();
    const double second = right.AsNumber();
    if (op == BinaryOperator::kRemainder) vm.Charge(RemainderFuel(first, second));
    if (op == BinaryOperator::kPower && second != 2) vm.Charge(kPowerFuel);
    return Value::Number(ApplyToNumbers(op, first, second));
  }
  if (!left.IsBigInt() || !right.IsBigInt()) {
    ThrowTypeError(vm, "Cannot mix BigInt and other types, use explicit conversions");
  }
  return BigInt::Apply(vm, op, left.AsBigInt(), right.AsBigInt());
}

Value Add(Vm& vm, Value left, Value right) {
  if (left.IsObject()) left = ToPrimitive(vm, left);
  if (right.IsObject()) right = ToPrimitive(vm, right);
  if (!left.IsString() && !right.IsString()) {
    return Arithmetic(vm, BinaryOperator::kAdd, left, right);
  }
  String* const first = ToString(vm, left);
  return String::Concat(vm, first, ToString(vm, right));
}

bool In(Vm& vm, Value key, Value object) {
  if (!object.IsObject()) {
    ThrowTypeError(vm, "Cannot use 'in' operator to search for " + Describe(vm, key) + " in " +
                           Describe(vm, object));
  }
  return object.AsObject()->HasProperty(vm, ToPropertyKey(vm, key));
}

bool InstanceOf(Vm& vm, Value instance, Value constructor) {
  if (!constructor.IsObject()) {
    ThrowTypeError(vm, "Right-hand side of 'instanceof' is not an object");
  }
  const Value method = GetMethod(vm, constructor, vm.symbols().has_instance);
  if (!method.IsUndefined()) return ToBoolean(Call(vm, method, constructor, {instance}));
  vm.Charge(1);  // As calling the method would.
  if (!IsCallable(constructor))
    ThrowTypeError(vm, "Right-hand side of 'instanceof' is not callable");
  return OrdinaryHasInstance(vm, constructor, instance);
}

Value ApplyWithOne(Vm& vm, BinaryOperator op, Value operand) {
  const Value numeric = operand.IsBigInt() ? operand : ToNumeric(vm, operand);
  if (numeric.IsNumber()) return Arithmetic(vm, op, numeric, Value::Int(1));
  return BigInt::Apply(vm, op, numeric.AsBigInt(), BigInt::One());
}

}  // namespace

double Remainder(double left, double right) {
  // Whole numbers are the usual case, and take one integer division.
  if (left > 0 && left < 0x1p63 && right >= 1 && right < 0x1p63) {
    const auto dividend = static_cast<int64_t>(left);
    const auto divisor = static_cast<int64_t>(right);
    if (static_cast<double>(dividend) == left && static_cast<double>(divisor) == right) {
      return static_cast<double>(dividend % divisor);
    }
  }
  if (!std::isfinite(left) || std::isnan(right) || right == 0) return NAN;
  if (std::fabs(left) < std::fabs(right)) return left;
  return std::copysign(RemainderOfParts(DoubleParts(left), DoubleParts(right)), left);
}

double ApplyToNumbers(BinaryOperator op, double left, double right) {
  const auto shift = [right] { return DoubleToInt32(right) & 31; };
  switch (op) {
    case BinaryOperator::kAdd:
      return left + right;
    case BinaryOperator::kSubtract:
      return left - right;
    case BinaryOperator::kMultiply:
      return left * right;
    case BinaryOperator::kDivide:
      return left / right;
    case BinaryOperator::kRemainder:
      return Remainder(left, right);
    case BinaryOperator::kPower:
      return Power(left, right);
    case BinaryOperator::kBitAnd:
      return DoubleToInt32(left) & DoubleToInt32(right);
    case BinaryOperator::kBitOr:
      return DoubleToInt32(left) | DoubleToInt32(right);
    case BinaryOperator::kBitXor:
      return DoubleToInt32(left) ^ DoubleToInt32(right);
    case BinaryOperator::kShiftLeft:
      return DoubleToInt32(left) << shift();
    case BinaryOperator::kShiftRight:
      return DoubleToInt32(left) >> shift();
    case BinaryOperator::kShiftRightUnsigned:
      return static_cast<uint32_t>(DoubleToInt32(left)) >> shift();
    default:
      return NAN;
  }
}

Value Apply(Vm& vm, BinaryOperator op, Value left, Value right) {
  if (left.IsBigInt() && right.IsBigInt() && op < BinaryOperator::kLess) {
    return BigInt::Apply(vm, op, left.AsBigInt(), right.AsBigInt());
  }
  switch (op) {
    case BinaryOperator::kAdd:
      return Add(vm, left, right);
    case BinaryOperator::kLess:
      return Value::Bool(Compare(vm, left, right).value_or(0) < 0);
    case BinaryOperator::kLessOrEqual:
      return Value::Bool(Compare(vm, left, right).value_or(1) <= 0);
    case BinaryOperator::kGreater:
      return Value::Bool(Compare(vm, left, right).value_or(0) > 0);
    case BinaryOperator::kGreaterOrEqual:
      return Value::Bool(Compare(vm, left, right).value_or(-1) >= 0);
    case BinaryOperator::kStrictEqual:
      return Value::Bool(StrictEquals(vm, left, right));
    case BinaryOperator::kStrictNotEqual:
      return Value::Bool(!StrictEquals(vm, left, right));
    case BinaryOperator::kEqual:
      return Value::Bool(LooseEquals(vm, left, right));
    case BinaryOperator::kNotEqual:
      return Value::Bool(!LooseEquals(vm, left, right));
    case BinaryOperator::kIn:
      return Value::Bool(In(vm, left, right));
    case BinaryOperator::kInstanceOf:
      return Value::Bool(InstanceOf(vm, left, right));
    default:
      return Arithmetic(vm, op, left, right);
  }
}

Value Apply(Vm& vm, UnaryOperator op, Value operand) {
  switch (op) {
    case UnaryOperator::kNegate:
      operand = ToNumeric(vm, operand);
      return operand.IsBigInt() ? operand.AsBigInt()->Negate(vm)
                                : Value::Number(-operand.AsNumber());
    case UnaryOperator::kBitNot:
      operand = ToNumeric(vm, operand);
      return operand.IsBigInt() ? operand.AsBigInt()->BitwiseNot(vm)
                                : Value::Int(~ToInt32(vm, operand));
    case UnaryOperator::kNot:
      return Value::Bool(!ToBoolean(operand));
    case UnaryOperator::kIncrement:
      return ApplyWithOne(vm, BinaryOperator::kAdd, operand);
    case UnaryOperator::kDecrement:
      return ApplyWithOne(vm, BinaryOperator::kSubtract, operand);
    case UnaryOperator::kTypeOf:
      return TypeOf(vm, operand);
    case UnaryOperator::kToNumber:
      return Value::Number(ToNumber(vm, operand));
    case UnaryOperator::kToNumeric:
      return ToNumeric(vm, operand);
    case UnaryOperator::kToString:
      return ToString(vm, operand);
    case UnaryOperator::kToPropertyKey:
      return ToPrimitive(vm, operand, PreferredType::kString);
  }
  __builtin_unreachable();
}

bool StrictEquals(Vm& vm, Value left, Value right) {
  if (left.IsNumber()) return right.IsNumber() && left.AsNumber() == right.AsNumber();
  if (left == right) return true;
  if (left.tag() != right.tag()) return false;
  if (left.IsString()) return left.AsString()->Equals(vm, right.AsString());
  return left.IsBigInt() && left.AsBigInt()->Compare(vm, right.AsBigInt()) == 0;
}

bool LooseEquals(Vm& vm, Value left, Value right) {
  if (left.IsNullish() || right.IsNullish()) return left.IsNullish() && right.IsNullish();
  if (left.IsObject() && right.IsObject()) return left == right;
  if (left.IsNumber() && right.IsNumber()) return left.AsNumber() == right.AsNumber();
  left = ToPrimitive(vm, left);
  right = ToPrimitive(vm, right);
  if (left.IsNullish() || right.IsNullish()) return false;
  if (left.IsSymbol() || right.IsSymbol()) return left == right;
  if (left.IsString() && right.IsString()) return StrictEquals(vm, left, right);
  return Compare(vm, left, right) == 0;
}

bool SameValue(Vm& vm, Value left, Value right) {
  if (!left.IsNumber() || !right.IsNumber()) return StrictEquals(vm, left, right);
  return Value::Number(left.AsNumber()) == Value::Number(right.AsNumber());
}

bool OrdinaryHasInstance(Vm& vm, Value constructor, Value instance) {
  if (!IsCallable(constructor)) return false;
  auto* const native = DynamicCast<NativeFunction>(constructor);
  if (native != nullptr && native->Has(NativeFunction::kBound)) {
    const RecursionGuard guard(vm);
    vm.Charge(1);
    return InstanceOf(vm, instance, native->capture(0));
  }
  if (!instance.IsObject()) return false;
  const Value prototype = constructor.AsObject()->Get(vm, vm.names().prototype);
  if (!prototype.IsObject()) {
    ThrowTypeError(vm, "Function has non-object prototype in instanceof check");
  }
  for (PrototypeChain chain(vm, instance.AsObject()->prototype()); chain.current() != nullptr;
       chain.Advance()) {
    if (chain.current() == prototype.AsObject()) return true;
  }
  return false;
}

String* TypeOf(Vm& vm, Value value) {
  const Names& names = vm.names();
  if (value.IsNumber()) return names.number.AsString();
  if (value.IsString()) return names.string.AsString();
  if (IsCallable(value)) return names.function.AsString();
  if (value.IsObject() || value.IsNull()) return names.object.AsString();
  if (value.IsBool()) return names.boolean.AsString();
  if (value.IsBigInt()) return names.bigint.AsString();
  return (value.IsSymbol() ? names.symbol : names.undefined).AsString();
}

}  // namespace sandglass
