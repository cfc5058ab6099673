// Making, comparing and converting BigInts. Their operators are in bigint_arithmetic.cc.

#include "core/vm/bigint.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <string>

#include "core/vm/errors.h"
#include "core/vm/number_text.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

using DoubleLimb = unsigned __int128;

BigInt* FromMagnitude(Vm& vm, uint64_t magnitude, bool negative) {
  BigInt* result = BigInt::Allocate(vm, 1, negative);
  result->mutable_limbs()[0] = magnitude;
  return result->Trim(vm);
}

BigInt* Copy(Vm& vm, const BigInt* source, bool negative) {
  BigInt* copy = BigInt::Allocate(vm, source->extent, negative);
  std::copy_n(source->limbs().data(), source->extent, copy->mutable_limbs());
  return copy->Trim(vm);
}

// The greatest power of a radix that a limb holds.
struct DigitGroup {
  explicit DigitGroup(int radix) {
    for (uint64_t next = 0; !__builtin_mul_overflow(scale, radix, &next); ++digits) scale = next;
  }

  uint64_t scale = 1;
  size_t digits = 0;
};

// limbs = limbs * factor + carry. Returns the limb that is carried out.
uint64_t MultiplyAdd(std::span<uint64_t> limbs, uint64_t factor, uint64_t carry) {
  for (uint64_t& limb : limbs) {
    const DoubleLimb product = DoubleLimb{limb} * factor + carry;
    limb = static_cast<uint64_t>(product);
    carry = static_cast<uint64_t>(product >> 64);
  }
  return carry;
}

// The 64 bits of the magnitude that start at `position`, which is within it.
uint64_t BitsAt(std::span<const uint64_t> limbs, uint64_t position) {
  const size_t index = position / 64;
  const uint64_t next = index + 1 < limbs.size() ? limbs[index + 1] : 0;
  return static_cast<uint64_t>((DoubleLimb{next} << 64 | limbs[index]) >> position % 64);
}

// Each of these writes the magnitude's digits before `out`, and returns where they begin.
char* WriteBitGroups(Vm& vm, const BigInt* number, unsigned radix, char* out) {
  const uint64_t bits = number->BitLength();
  const int bits_per_digit = std::countr_zero(radix);
  vm.Charge(bits / bits_per_digit / 4);
  for (uint64_t position = 0; position < bits; position += bits_per_digit) {
    *--out = kRadixDigits[BitsAt(number->limbs(), position) & (radix - 1)];
  }
  return out;
}

char* WriteByDivision(Vm& vm, const BigInt* number, int radix, char* out) {
  const DigitGroup group(radix);
  BigInt* rest = Copy(vm, number, false);
  while (!rest->is_zero()) {
    vm.Charge(4 + rest->extent);
    const uint64_t remainder = rest->DivideInPlace(vm, group.scale);
    char digits[64];
    char* const end = std::to_chars(digits, std::end(digits), remainder, radix).ptr;
    char* const group_begin = out - group.digits;
    out = std::copy_backward(digits, end, out);
    if (rest->is_zero()) break;
    std::fill(group_begin, out, '0');
    out = group_begin;
  }
  return out;
}

// How many digits `text` starts with that are below `limit`.
size_t CountDigitsBelow(Vm& vm, StringView text, int limit) {
  size_t count = 0;
  while (count < text.length() && DigitValue(text[count]) < limit) {
    if (++count % 8 == 0) vm.Charge(1);
  }
  return count;
}

}  // namespace

void BigInt::ThrowTooLarge(Vm& vm) {
  ThrowRangeError(
      vm, "Maximum BigInt size exceeded: the limit is " + std::to_string(kMaxBits) + " bits");
}

BigInt* BigInt::FromInt64(Vm& vm, int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return FromMagnitude(vm, number < 0 ? -bits : bits, number < 0);
}

BigInt* BigInt::FromUint64(Vm& vm, uint64_t number) {
  return FromMagnitude(vm, number, false);
}

BigInt* BigInt::FromDouble(Vm& vm, double number) {
  const double magnitude = std::fabs(number);
  if (magnitude < 0x1p64) return FromMagnitude(vm, static_cast<uint64_t>(magnitude), number < 0);
  int bits = 0;
  const auto leading = static_cast<uint64_t>(std::ldexp(std::frexp(magnitude, &bits), 64));
  return Apply(vm, BinaryOperator::kShiftLeft, FromMagnitude(vm, leading, number < 0),
               FromInt64(vm, bits - 64));
}

BigInt* BigInt::Parse(Vm& vm, StringView text) {
  text = SkipWhiteSpace(vm, text);
  if (text.empty()) return FromInt64(vm, 0);
  const int radix = RadixOfPrefix(text);
  const bool negative = text[0] == '-';
  text = text.Slice(radix != 10 ? 2 : negative || text[0] == '+', text.length());
  const size_t count = CountDigitsBelow(vm, text, radix);
  if (count == 0 || !SkipWhiteSpace(vm, text.Slice(count, text.length())).empty()) return nullptr;
  text = text.Slice(CountDigitsBelow(vm, text, 1), count);

  const uint64_t least_bits_per_digit = std::bit_width(static_cast<unsigned>(radix)) - 1;
  if (text.length() * least_bits_per_digit > kMaxBits + least_bits_per_digit) ThrowTooLarge(vm);
  const DigitGroup group(radix);
  BigInt* result = Allocate(vm, text.length() / group.digits + 1, negative);
  size_t size = 0;
  for (size_t begin = 0; begin < text.length(); begin += group.digits) {
    vm.Charge(4 + size / 4);
    uint64_t scale = 1;
    uint64_t digits = 0;
    for (size_t i = begin; i < std::min<size_t>(begin + group.digits, text.length()); ++i) {
      scale *= radix;
      digits = digits * radix + DigitValue(text[i]);
    }
    const uint64_t carry = MultiplyAdd({result->mutable_limbs(), size}, scale, digits);
    if (carry != 0) result->mutable_limbs()[size++] = carry;
  }
  result->extent = size;
  return result->Trim(vm);
}

uint64_t BigInt::DivideInPlace(Vm& vm, uint64_t divisor) {
  uint64_t remainder = 0;
  for (size_t i = extent; i-- > 0;) {
    uint64_t& limb = mutable_limbs()[i];
    const auto quotient = static_cast<uint64_t>((DoubleLimb{remainder} << 64 | limb) / divisor);
    remainder = limb - quotient * divisor;
    limb = quotient;
  }
  Trim(vm);
  return remainder;
}

BigInt* BigInt::Negate(Vm& vm) const {
  return Copy(vm, this, !negative());
}

BigInt* BigInt::BitwiseNot(Vm& vm) const {
  return Apply(vm, BinaryOperator::kSubtract, FromInt64(vm, -1), this);
}

int BigInt::Compare(Vm& vm, const BigInt* other) const {
  const int sign = negative() ? -1 : 1;
  if (negative() != other->negative()) return sign;
  if (extent != other->extent) return extent < other->extent ? -sign : sign;
  vm.ChargeElements(extent);
  for (size_t i = extent; i-- > 0;) {
    if (limbs()[i] != other->limbs()[i]) return limbs()[i] < other->limbs()[i] ? -sign : sign;
  }
  return 0;
}

int BigInt::Compare(Vm& vm, double number) const {
  if (std::isinf(number)) return number > 0 ? -1 : 1;
  const double nearest = ToDouble();
  if (nearest != number) return nearest < number ? -1 : 1;
  return std::fabs(number) < 0x1p53 ? 0 : Compare(vm, FromDouble(vm, number));
}

uint64_t BigInt::BitLength() const {
  return is_zero() ? 0 : uint64_t{extent} * 64 - std::countl_zero(limbs().back());
}

uint64_t BigInt::ToUint64() const {
  if (is_zero()) return 0;
  return negative() ? -limbs()[0] : limbs()[0];
}

double BigInt::ToDouble() const {
  if (is_zero()) return 0;
  const double sign = negative() ? -1 : 1;
  if (extent == 1) return sign * static_cast<double>(limbs()[0]);
  if (BitLength() > 1024) return sign * INFINITY;
  const uint64_t dropped = BitLength() - 64;
  // The last bit stands for all that is dropped, so that a tie rounds the right way.
  bool inexact = (limbs()[dropped / 64] & ((uint64_t{1} << dropped % 64) - 1)) != 0;
  for (const uint64_t limb : limbs().first(dropped / 64)) inexact |= limb != 0;
  const uint64_t leading = BitsAt(limbs(), dropped) | inexact;
  return sign * std::ldexp(static_cast<double>(leading), static_cast<int>(dropped));
}

String* BigInt::ToString(Vm& vm, int radix) const {
  if (extent <= 1) {
    char text[1 + 64] = {'-'};
    char* end = std::to_chars(text + 1, std::end(text), is_zero() ? 0 : limbs()[0], radix).ptr;
    return String::FromLatin1(vm, {negative() ? text : text + 1, end});
  }
  const auto unsigned_radix = static_cast<unsigned>(radix);
  Bytes* scratch = Bytes::New(vm, BitLength() / (std::bit_width(unsigned_radix) - 1) + 2);
  char* const end = scratch->data<char>() + scratch->size();
  char* begin = std::has_single_bit(unsigned_radix) ? WriteBitGroups(vm, this, radix, end)
                                                    : WriteByDivision(vm, this, radix, end);
  if (negative()) *--begin = '-';
  return String::FromLatin1(vm, {begin, end});
}

}  // namespace sandglass
