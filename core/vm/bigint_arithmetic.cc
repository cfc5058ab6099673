// BigInt's operators. Small operands use the machine's 128-bit arithmetic, and the rest GMP, which
// works on the limbs where they lie. BigInt::kMaxBits keeps each call into it to a few
// milliseconds, and its scratch memory, which is outside the heap, to a megabyte or so.

#include <algorithm>
#include <bit>

#include "core/vm/bigint.h"
#include "core/vm/bigint_gmp.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

using Op = BinaryOperator;
using Limbs = std::span<const uint64_t>;
using DoubleLimb = unsigned __int128;

SANDGLASS_INLINE BigInt* NewBigInt(Vm& vm, size_t size, bool negative) {
  const size_t bytes = sizeof(BigInt) + std::max<size_t>(size, 1) * sizeof(uint64_t);
  auto* result = vm.heap().Allocate<BigInt>(CellKind::kBigInt, bytes, size);
  if (negative) result->flags |= BigInt::kNegative;
  return result;
}

SANDGLASS_INLINE BigInt* FromMagnitude(Vm& vm, DoubleLimb magnitude, bool negative) {
  const auto high = static_cast<uint64_t>(magnitude >> 64);
  BigInt* result = NewBigInt(vm, high != 0 ? 2 : magnitude != 0, negative && magnitude != 0);
  result->mutable_limbs()[0] = static_cast<uint64_t>(magnitude);
  if (high != 0) result->mutable_limbs()[1] = high;
  return result;
}

// Requires at most two limbs.
SANDGLASS_INLINE DoubleLimb Magnitude(const BigInt* number) {
  if (number->is_zero()) return 0;
  const Limbs limbs = number->limbs();
  return limbs.size() == 1 ? limbs[0] : DoubleLimb{limbs[1]} << 64 | limbs[0];
}

// Sums and bitwise operators, in two's complement where a sign calls for it.
SANDGLASS_INLINE BigInt* TryApplyLinear(Vm& vm, Op op, DoubleLimb a, bool a_negative, DoubleLimb b,
                                        bool b_negative) {
  DoubleLimb result = 0;
  if (op == Op::kAdd || op == Op::kSubtract) {
    if (op == Op::kSubtract) b_negative = !b_negative;
    if (a_negative == b_negative) {
      if (__builtin_add_overflow(a, b, &result)) return nullptr;
      return FromMagnitude(vm, result, a_negative);
    }
    return a >= b ? FromMagnitude(vm, a - b, a_negative) : FromMagnitude(vm, b - a, b_negative);
  }
  const auto combine = [op](auto x, auto y) {
    return op == Op::kBitAnd ? x & y : (op == Op::kBitOr ? x | y : x ^ y);
  };
  result = combine(a_negative ? -a : a, b_negative ? -b : b);
  const bool negative = combine(a_negative, b_negative) != 0;
  if (negative && result == 0) return nullptr;
  return FromMagnitude(vm, negative ? -result : result, negative);
}

// For operands of at most two limbs. Null if the result may need more, or the operator throws.
SANDGLASS_INLINE BigInt* TryApplySmall(Vm& vm, Op op, const BigInt* left, const BigInt* right) {
  const DoubleLimb a = Magnitude(left);
  const DoubleLimb b = Magnitude(right);
  const bool narrow = (a | b) >> 64 == 0;
  const auto low_a = static_cast<uint64_t>(a);
  const auto low_b = static_cast<uint64_t>(b);
  const bool signs_differ = left->negative() != right->negative();
  switch (op) {
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kBitAnd:
    case Op::kBitOr:
    case Op::kBitXor:
      return TryApplyLinear(vm, op, a, left->negative(), b, right->negative());
    case Op::kMultiply:
      return narrow ? FromMagnitude(vm, DoubleLimb{low_a} * low_b, signs_differ) : nullptr;
    case Op::kDivide:
      if (b == 0) return nullptr;
      return FromMagnitude(vm, narrow ? low_a / low_b : a / b, signs_differ);
    case Op::kRemainder:
      if (b == 0) return nullptr;
      return FromMagnitude(vm, narrow ? low_a % low_b : a % b, left->negative());
    case Op::kShiftLeft:
      if (!narrow || right->negative() || b > 64) return nullptr;
      return FromMagnitude(vm, a << low_b, left->negative());
    case Op::kShiftRight:
      if (right->negative() || b >= 128) return nullptr;
      return FromMagnitude(vm, left->negative() ? ((a - 1) >> low_b) + 1 : a >> low_b,
                           left->negative());
    default:
      return nullptr;
  }
}

// For multiplying or dividing, which past some size takes about linear time.
uint64_t FuelForProduct(uint64_t left_limbs, uint64_t right_limbs) {
  return std::min(left_limbs * right_limbs / 8, (left_limbs + right_limbs) * 24);
}

BigInt* Add(Vm& vm, const BigInt* left, const BigInt* right, bool right_negative) {
  bool left_negative = left->negative();
  if (left->extent < right->extent ||
      (left->extent == right->extent && mpn_cmp(LimbsOf(left), LimbsOf(right), left->extent) < 0)) {
    std::swap(left, right);
    std::swap(left_negative, right_negative);
  }
  BigInt* sum = NewBigInt(vm, left->extent + 1, left_negative);
  uint64_t* const out = sum->mutable_limbs();
  if (right->is_zero()) {  // GMP allows no operand without limbs.
    *std::copy_n(LimbsOf(left), left->extent, out) = 0;
  } else if (left_negative == right_negative) {
    out[left->extent] = mpn_add(out, LimbsOf(left), left->extent, LimbsOf(right), right->extent);
  } else {
    out[left->extent] = mpn_sub(out, LimbsOf(left), left->extent, LimbsOf(right), right->extent);
  }
  return sum->Trim(vm);
}

BigInt* Multiply(Vm& vm, const BigInt* left, const BigInt* right) {
  if (left->extent < right->extent) std::swap(left, right);
  if (right->is_zero()) return FromMagnitude(vm, 0, false);
  if (left->BitLength() + right->BitLength() - 1 > BigInt::kMaxBits) BigInt::ThrowTooLarge(vm);
  vm.Charge(FuelForProduct(left->extent, right->extent));
  BigInt* product =
      NewBigInt(vm, left->extent + right->extent, left->negative() != right->negative());
  mpn_mul(product->mutable_limbs(), LimbsOf(left), left->extent, LimbsOf(right), right->extent);
  return product->Trim(vm);
}

// The magnitude as a count of bits, cut down to one that no result can have.
uint64_t ClampedCount(const BigInt* count) {
  constexpr uint64_t kTooMany = BigInt::kMaxBits + 1;
  return count->extent > 1 ? kTooMany : std::min(static_cast<uint64_t>(Magnitude(count)), kTooMany);
}

BigInt* Power(Vm& vm, const BigInt* base, const BigInt* exponent) {
  if (exponent->negative()) ThrowRangeError(vm, "Exponent must be non-negative");
  BigInt* result = FromMagnitude(vm, 1, false);
  if (exponent->is_zero()) return result;
  if (base->BitLength() <= 1) {
    return FromMagnitude(vm, Magnitude(base), base->negative() && exponent->limbs()[0] % 2 == 1);
  }
  const uint64_t count = ClampedCount(exponent);
  if ((base->BitLength() - 1) * count >= BigInt::kMaxBits) BigInt::ThrowTooLarge(vm);
  if (base->BitLength() == 2 && base->ToUint64() == 2) {
    return BigInt::Apply(vm, Op::kShiftLeft, result, exponent);
  }
  for (uint64_t bit = std::bit_floor(count); bit != 0; bit >>= 1) {
    vm.Charge(2);
    result = BigInt::Apply(vm, Op::kMultiply, result, result);
    if ((count & bit) != 0) result = BigInt::Apply(vm, Op::kMultiply, result, base);
  }
  return result;
}

BigInt* Shift(Vm& vm, Op op, const BigInt* number, const BigInt* distance) {
  const uint64_t count = ClampedCount(distance);
  const bool leftward = (op == Op::kShiftLeft) != distance->negative();
  if (leftward && !number->is_zero() && number->BitLength() + count > BigInt::kMaxBits) {
    BigInt::ThrowTooLarge(vm);
  }
  GmpResult result;
  (leftward ? mpz_mul_2exp : mpz_fdiv_q_2exp)(result.get(), GmpView(number).get(), count);
  return result.ToBigInt(vm);
}

BigInt* Combine(Vm& vm, decltype(mpz_and) combine, const BigInt* left, const BigInt* right) {
  GmpResult result;
  combine(result.get(), GmpView(left).get(), GmpView(right).get());
  return result.ToBigInt(vm);
}

BigInt* ApplyToLarge(Vm& vm, Op op, const BigInt* left, const BigInt* right) {
  vm.Charge(2 + (left->extent + right->extent) / 8);
  switch (op) {
    case Op::kAdd:
      return Add(vm, left, right, right->negative());
    case Op::kSubtract:
      return Add(vm, left, right, !right->negative());
    case Op::kBitAnd:
      return Combine(vm, mpz_and, left, right);
    case Op::kBitOr:
      return Combine(vm, mpz_ior, left, right);
    case Op::kBitXor:
      return Combine(vm, mpz_xor, left, right);
    case Op::kMultiply:
      return Multiply(vm, left, right);
    case Op::kDivide:
      return BigInt::Divide(vm, left, right).quotient;
    case Op::kRemainder:
      return BigInt::Divide(vm, left, right).remainder;
    case Op::kPower:
      return Power(vm, left, right);
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return Shift(vm, op, left, right);
    default:
      ThrowTypeError(vm, "BigInts have no unsigned right shift, use >> instead");
  }
}

[[gnu::noinline]] BigInt* ApplyToAny(Vm& vm, Op op, const BigInt* left, const BigInt* right) {
  if (left->extent <= 2 && right->extent <= 2) {
    if (BigInt* result = TryApplySmall(vm, op, left, right)) return result;
  }
  return ApplyToLarge(vm, op, left, right);
}

}  // namespace

BigInt* BigInt::Allocate(Vm& vm, size_t size, bool negative) {
  vm.ChargeElements(size);
  return NewBigInt(vm, size, negative);
}

BigInt::Division BigInt::Divide(Vm& vm, const BigInt* dividend, const BigInt* divisor) {
  if (divisor->is_zero()) ThrowRangeError(vm, "Division by zero");
  if (dividend->extent < divisor->extent) {
    return {FromMagnitude(vm, 0, false), const_cast<BigInt*>(dividend)};
  }
  const size_t size = dividend->extent - divisor->extent + 1;
  vm.Charge(4 + size / 2 + 2 * FuelForProduct(size, divisor->extent));
  BigInt* quotient = NewBigInt(vm, size, dividend->negative() != divisor->negative());
  BigInt* remainder = NewBigInt(vm, divisor->extent, dividend->negative());
  mpn_tdiv_qr(quotient->mutable_limbs(), remainder->mutable_limbs(), 0, LimbsOf(dividend),
              dividend->extent, LimbsOf(divisor), divisor->extent);
  return {quotient->Trim(vm), remainder->Trim(vm)};
}

BigInt* BigInt::Apply(Vm& vm, BinaryOperator op, const BigInt* left, const BigInt* right) {
  vm.Charge(1);
  // Counters, hashes and modular arithmetic are mostly this.
  if (left->extent == 1 && right->extent == 1 && !left->negative() && !right->negative()) {
    const uint64_t a = left->limbs()[0];
    const uint64_t b = right->limbs()[0];
    if (op == Op::kAdd) return FromMagnitude(vm, DoubleLimb{a} + b, false);
    if (op == Op::kMultiply) return FromMagnitude(vm, DoubleLimb{a} * b, false);
    if (op == Op::kRemainder) return FromMagnitude(vm, a % b, false);
  }
  return ApplyToAny(vm, op, left, right);
}

}  // namespace sandglass
