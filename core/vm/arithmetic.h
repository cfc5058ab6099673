// The operators on numbers, inlined into the interpreter. Each Try function returns false, and
// leaves `result` alone, if an operand needs the general path of operators.h.

#pragma once

#include <cstdint>

#include "core/vm/conversions.h"
#include "core/vm/operators.h"
#include "core/vm/value.h"

namespace sandglass {

template <BinaryOperator kOp>
SANDGLASS_INLINE Value ApplyToBits(int32_t left, int32_t right) {
  if constexpr (kOp == BinaryOperator::kBitAnd) return Value::Int(left & right);
  if constexpr (kOp == BinaryOperator::kBitOr) return Value::Int(left | right);
  if constexpr (kOp == BinaryOperator::kBitXor) return Value::Int(left ^ right);
  if constexpr (kOp == BinaryOperator::kShiftLeft) return Value::Int(left << (right & 31));
  if constexpr (kOp == BinaryOperator::kShiftRight) return Value::Int(left >> (right & 31));
  return Value::Integer(static_cast<uint32_t>(left) >> (right & 31));
}

template <BinaryOperator kOp, typename T>
SANDGLASS_INLINE bool CompareAs(T left, T right) {
  if constexpr (kOp == BinaryOperator::kLess) return left < right;
  if constexpr (kOp == BinaryOperator::kLessOrEqual) return left <= right;
  if constexpr (kOp == BinaryOperator::kGreater) return left > right;
  if constexpr (kOp == BinaryOperator::kGreaterOrEqual) return left >= right;
  return left == right;
}

template <BinaryOperator kOp>
SANDGLASS_INLINE Value ApplyToDoubles(double left, double right) {
  if constexpr (kOp == BinaryOperator::kAdd) return Value::Double(left + right);
  if constexpr (kOp == BinaryOperator::kSubtract) return Value::Double(left - right);
  if constexpr (kOp == BinaryOperator::kMultiply) return Value::Double(left * right);
  if constexpr (kOp == BinaryOperator::kDivide) return Value::Double(left / right);
  if constexpr (kOp == BinaryOperator::kRemainder) return Value::Number(Remainder(left, right));
  return ApplyToBits<kOp>(DoubleToInt32(left), DoubleToInt32(right));
}

template <BinaryOperator kOp>
SANDGLASS_INLINE Value ApplyToInts(int32_t left, int32_t right) {
  int32_t result = 0;
  if constexpr (kOp == BinaryOperator::kAdd) {
    if (!__builtin_add_overflow(left, right, &result)) [[likely]]
      return Value::Int(result);
  } else if constexpr (kOp == BinaryOperator::kSubtract) {
    if (!__builtin_sub_overflow(left, right, &result)) [[likely]]
      return Value::Int(result);
  } else if constexpr (kOp == BinaryOperator::kMultiply) {
    // A zero with a negative factor is -0.
    const bool fits = !__builtin_mul_overflow(left, right, &result);
    if (fits && (result != 0 || (left | right) >= 0)) [[likely]]
      return Value::Int(result);
  } else if constexpr (kOp == BinaryOperator::kDivide) {
    return Value::Number(static_cast<double>(left) / right);
  } else if constexpr (kOp == BinaryOperator::kRemainder) {
    if (left >= 0 && right > 0) [[likely]]
      return Value::Int(left % right);
  } else {
    return ApplyToBits<kOp>(left, right);
  }
  return ApplyToDoubles<kOp>(left, right);
}

// Calls `on_ints` or `on_doubles` with the two numbers, and returns false if they are not.
template <typename OnInts, typename OnDoubles>
SANDGLASS_INLINE bool WithNumbers(Value left, Value right, OnInts on_ints, OnDoubles on_doubles) {
  if (left.IsInt()) [[likely]] {
    if (right.IsInt()) [[likely]] {
      on_ints(left.AsInt(), right.AsInt());
      return true;
    }
    if (!right.IsDouble()) return false;
    on_doubles(left.AsInt(), right.AsDouble());
    return true;
  }
  if (!left.IsDouble() || !right.IsNumber()) return false;
  on_doubles(left.AsDouble(), right.AsNumber());
  return true;
}

template <BinaryOperator kOp>
SANDGLASS_INLINE bool TryArithmetic(Value left, Value right, Value& result) {
  bool costs_fuel = false;
  const auto on_ints = [&](int32_t a, int32_t b) __attribute__((always_inline)) {
    result = ApplyToInts<kOp>(a, b);
  };
  const auto on_doubles = [&](double a, double b) __attribute__((always_inline)) {
    if constexpr (kOp == BinaryOperator::kRemainder) costs_fuel = RemainderFuel(a, b) != 0;
    if (!costs_fuel) result = ApplyToDoubles<kOp>(a, b);
  };
  return WithNumbers(left, right, on_ints, on_doubles) && !costs_fuel;
}

template <BinaryOperator kOp>
SANDGLASS_INLINE bool TryCompare(Value left, Value right, bool& result) {
  const auto compare = [&](auto a, auto b) __attribute__((always_inline)) {
    result = CompareAs<kOp, decltype(b)>(a, b);
  };
  if (WithNumbers(left, right, compare, compare)) [[likely]]
    return true;
  if constexpr (kOp == BinaryOperator::kStrictEqual) {
    // Only strings and bigints can be equal without being identical.
    result = left == right;
    if (result || left.tag() != right.tag()) return true;
    return left.IsString() ? left.AsString()->DiffersPlainly(right.AsString()) : !left.IsBigInt();
  }
  return false;
}

}  // namespace sandglass
