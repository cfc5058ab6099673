// BigInt's operators. Small operands use the machine's 128-bit arithmetic, and the rest
// Boost.Multiprecision, in pieces short enough for the run to pause between them.

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cstring>

#include "core/vm/bigint.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

using Op = BinaryOperator;
using Limbs = std::span<const uint64_t>;
using DoubleLimb = unsigned __int128;

// Holds its first 1,024 bits inline. Its other memory is outside the heap, which kMaxBits bounds.
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<1024>,
                                              boost::multiprecision::et_off>;
static_assert(sizeof(boost::multiprecision::limb_type) == sizeof(uint64_t));

// How many products of two limbs one call into the library may take.
constexpr size_t kProductsPerPiece = size_t{1} << 17;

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

Integer Import(Limbs limbs, bool negative = false) {
  Integer number;
  if (limbs.empty()) return number;
  number.backend().resize(limbs.size(), limbs.size());
  std::memcpy(number.backend().limbs(), limbs.data(), limbs.size_bytes());
  number.backend().normalize();
  number.backend().sign(negative);
  return number;
}

Integer Import(const BigInt* number) {
  return Import(number->limbs(), number->negative());
}

// Writes the magnitude to `limbs`, with zeros after it.
void CopyLimbs(const Integer& number, std::span<uint64_t> limbs) {
  const size_t size = std::min<size_t>(number.backend().size(), limbs.size());
  std::memcpy(limbs.data(), number.backend().limbs(), size * sizeof(uint64_t));
  std::fill(limbs.begin() + size, limbs.end(), 0);
}

BigInt* Export(Vm& vm, const Integer& number, bool negative) {
  BigInt* result = BigInt::Allocate(vm, number.backend().size(), negative);
  CopyLimbs(number, {result->mutable_limbs(), result->extent});
  return result->Trim(vm);
}

BigInt* Export(Vm& vm, const Integer& number) {
  return Export(vm, number, number.sign() < 0);
}

// Takes the shorter operand a piece at a time, from its low end.
BigInt* Multiply(Vm& vm, const BigInt* left, const BigInt* right) {
  if (left->extent < right->extent) std::swap(left, right);
  if (right->is_zero()) return FromMagnitude(vm, 0, false);
  if (left->BitLength() + right->BitLength() - 1 > BigInt::kMaxBits) BigInt::ThrowTooLarge(vm);
  BigInt* result =
      BigInt::Allocate(vm, left->extent + right->extent, left->negative() != right->negative());
  const std::span<uint64_t> product(result->mutable_limbs(), result->extent);
  const Integer multiplicand = Import(left->limbs());
  const size_t piece_size = kProductsPerPiece / left->extent;
  for (size_t begin = 0; begin < right->extent; begin += piece_size) {
    const Limbs piece = right->limbs().subspan(begin, std::min(piece_size, right->extent - begin));
    vm.Charge(4 + left->extent * piece.size() / 4);
    Integer sum = multiplicand * Import(piece);
    if (begin > 0) sum += Import(product.subspan(begin, left->extent));
    CopyLimbs(sum, product.subspan(begin, left->extent + piece.size()));
  }
  return result->Trim(vm);
}

// Long division, taking the dividend a piece at a time from its high end.
BigInt* Divide(Vm& vm, Op op, const BigInt* left, const BigInt* right) {
  if (right->is_zero()) ThrowRangeError(vm, "Division by zero");
  BigInt* quotient = BigInt::Allocate(vm, left->extent, left->negative() != right->negative());
  const std::span<uint64_t> limbs(quotient->mutable_limbs(), left->extent);
  if (right->extent == 1) {
    vm.Charge(left->extent);
    std::copy_n(left->limbs().data(), limbs.size(), limbs.data());
    const uint64_t remainder = quotient->DivideInPlace(vm, right->limbs()[0]);
    return op == Op::kDivide ? quotient : FromMagnitude(vm, remainder, left->negative());
  }

  const Integer divisor = Import(right->limbs());
  const size_t piece_size = std::clamp<size_t>(kProductsPerPiece / right->extent / 2, 1, 64);
  size_t end = left->extent - std::min(left->extent, right->extent - 1);
  Integer remainder = Import(left->limbs().subspan(end));
  std::fill(limbs.begin() + end, limbs.end(), 0);
  while (end > 0) {
    const size_t size = std::min(piece_size, end);
    end -= size;
    vm.Charge(8 + size * (8 + right->extent / 2));
    const Integer dividend = (remainder << (64 * size)) + Import(left->limbs().subspan(end, size));
    Integer digits;
    divide_qr(dividend, divisor, digits, remainder);
    CopyLimbs(digits, limbs.subspan(end, size));
  }
  return op == Op::kDivide ? quotient->Trim(vm) : Export(vm, remainder, left->negative());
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
  if (number->is_zero()) return FromMagnitude(vm, 0, false);
  const uint64_t count = ClampedCount(distance);
  if ((op == Op::kShiftLeft) != distance->negative()) {
    if (number->BitLength() + count > BigInt::kMaxBits) BigInt::ThrowTooLarge(vm);
    return Export(vm, Import(number) << count);
  }
  const Integer magnitude = Import(number->limbs());
  if (!number->negative()) return Export(vm, magnitude >> count);
  return Export(vm, ((magnitude - 1) >> count) + 1, true);
}

BigInt* ApplyToLarge(Vm& vm, Op op, const BigInt* left, const BigInt* right) {
  vm.Charge(4 + (left->extent + right->extent) / 8);
  switch (op) {
    case Op::kAdd:
      return Export(vm, Import(left) + Import(right));
    case Op::kSubtract:
      return Export(vm, Import(left) - Import(right));
    case Op::kBitAnd:
      return Export(vm, Import(left) & Import(right));
    case Op::kBitOr:
      return Export(vm, Import(left) | Import(right));
    case Op::kBitXor:
      return Export(vm, Import(left) ^ Import(right));
    case Op::kMultiply:
      return Multiply(vm, left, right);
    case Op::kDivide:
    case Op::kRemainder:
      return Divide(vm, op, left, right);
    case Op::kPower:
      return Power(vm, left, right);
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return Shift(vm, op, left, right);
    default:
      ThrowTypeError(vm, "BigInts have no unsigned right shift, use >> instead");
  }
}

}  // namespace

BigInt* BigInt::Allocate(Vm& vm, size_t size, bool negative) {
  vm.ChargeElements(size);
  return NewBigInt(vm, size, negative);
}

BigInt* BigInt::Apply(Vm& vm, BinaryOperator op, const BigInt* left, const BigInt* right) {
  if (left->extent <= 2 && right->extent <= 2) {
    vm.Charge(1);
    if (BigInt* result = TryApplySmall(vm, op, left, right)) return result;
  }
  return ApplyToLarge(vm, op, left, right);
}

}  // namespace sandglass
