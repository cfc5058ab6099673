// JavaScript's operators on any values. The interpreter inlines the common cases, and comes here
// for the rest.

#pragma once

#include <cstdint>

#include "core/vm/double_parts.h"
#include "core/vm/value.h"

namespace sandglass {

class Vm;

enum class BinaryOperator : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kPower,
  kBitAnd,
  kBitOr,
  kBitXor,
  kShiftLeft,
  kShiftRight,
  kShiftRightUnsigned,
  // The rest give a boolean.
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kStrictEqual,
  kStrictNotEqual,
  kEqual,
  kNotEqual,
  kIn,
  kInstanceOf,
};

enum class UnaryOperator : uint8_t {
  kNegate,
  kBitNot,
  kNot,
  kIncrement,  // Converts to a number or bigint, and adds one.
  kDecrement,
  kTypeOf,
  kToNumber,
  kToNumeric,
  kToString,
  kToPropertyKey,  // Gives a primitive that converts to the same key without running script.
};

Value Apply(Vm& vm, BinaryOperator op, Value left, Value right);
Value Apply(Vm& vm, UnaryOperator op, Value operand);
// An arithmetic or bitwise operator on numbers; also for folding constants.
double ApplyToNumbers(BinaryOperator op, double left, double right);

double Remainder(double left, double right);
// What Remainder costs beyond its instruction: it divides once for each 64 bits by which the
// exponents differ.
inline uint64_t RemainderFuel(double left, double right) {
  constexpr int kBitsPerUnit = 32;
  const int gap = DoubleParts(left).exponent - DoubleParts(right).exponent;
  return gap < 2 * kBitsPerUnit ? 0 : gap / kBitsPerUnit;
}

bool StrictEquals(Vm& vm, Value left, Value right);
bool LooseEquals(Vm& vm, Value left, Value right);
bool SameValue(Vm& vm, Value left, Value right);
// What Function.prototype[Symbol.hasInstance] does.
bool OrdinaryHasInstance(Vm& vm, Value constructor, Value instance);
String* TypeOf(Vm& vm, Value value);

}  // namespace sandglass
