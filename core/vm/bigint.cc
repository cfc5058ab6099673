// Making, comparing and converting BigInts. Their operators are in bigint_arithmetic.cc.

#include "core/vm/bigint.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <string>

#include "core/vm/bigint_gmp.h"
#include "core/vm/errors.h"
#include "core/vm/number_text.h"
#include "core/vm/string_builder.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

using Op = BinaryOperator;

// A longer text is converted in halves, so that the run can pause between them.
constexpr size_t kMaxDigitsAtOnce = 8192;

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

// The 64 bits that start at `position`, which is at least that far from the end.
uint64_t BitsAt(std::span<const uint64_t> limbs, uint64_t position) {
  const uint64_t low = limbs[position / 64] >> position % 64;
  return position % 64 == 0 ? low : low | limbs[position / 64 + 1] << (64 - position % 64);
}

BigInt* PowerOfRadix(Vm& vm, int radix, size_t exponent) {
  return BigInt::Apply(vm, Op::kPower, BigInt::FromInt64(vm, radix),
                       BigInt::FromUint64(vm, exponent));
}

// Appends the magnitude, with zeros before it up to `width` digits.
void AppendDigits(Vm& vm, const BigInt* number, int radix, size_t width, StringBuilder& out) {
  const size_t most_digits = mpz_sizeinbase(GmpView(number).get(), radix);
  if (most_digits > kMaxDigitsAtOnce) {
    const size_t low_digits = most_digits / 2;
    const BigInt::Division halves = BigInt::Divide(vm, number, PowerOfRadix(vm, radix, low_digits));
    AppendDigits(vm, halves.quotient, radix, width - std::min(width, low_digits), out);
    return AppendDigits(vm, halves.remainder, radix, low_digits, out);
  }
  vm.Charge(10 + most_digits);
  char* text = Bytes::New(vm, most_digits + sizeof("-"))->data<char>();
  const std::string_view digits =
      mpz_get_str(text, radix, GmpView(number).get()) + (number->negative() ? 1 : 0);
  for (size_t i = digits.size(); i < width; ++i) out.AppendUnit('0');
  out.AppendLatin1(digits);
}

// `digits` are all below the radix.
BigInt* FromDigits(Vm& vm, StringView digits, int radix) {
  vm.Charge(2 + digits.length() / 2);
  if (digits.length() > kMaxDigitsAtOnce) {
    const size_t split = digits.length() / 2;
    const BigInt* high = FromDigits(vm, digits.Slice(0, split), radix);
    high = BigInt::Apply(vm, Op::kMultiply, high, PowerOfRadix(vm, radix, digits.length() - split));
    return BigInt::Apply(vm, Op::kAdd, high,
                         FromDigits(vm, digits.Slice(split, digits.length()), radix));
  }
  uint8_t* values = Bytes::New(vm, digits.length())->data();
  for (size_t i = 0; i < digits.length(); ++i) values[i] = DigitValue(digits[i]);
  // A limb holds at least 16 digits, and GMP wants one to spare.
  BigInt* result = BigInt::Allocate(vm, digits.length() / 16 + 2, false);
  result->extent = mpn_set_str(result->mutable_limbs(), values, digits.length(), radix);
  return result->Trim(vm);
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

const BigInt* BigInt::One() {
  static constexpr struct {
    BigInt header;
    uint64_t limb;
  } kOne = {{{CellKind::kBigInt, kMarked | kImmortal, 0, 1}}, 1};
  return &kOne.header;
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
  return Apply(vm, Op::kShiftLeft, FromMagnitude(vm, leading, number < 0),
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
  if (text.empty()) return FromInt64(vm, 0);
  BigInt* magnitude = FromDigits(vm, text, radix);
  return negative ? magnitude->Negate(vm) : magnitude;
}

BigInt* BigInt::Negate(Vm& vm) const {
  return Copy(vm, this, !negative());
}

BigInt* BigInt::BitwiseNot(Vm& vm) const {
  return Apply(vm, Op::kSubtract, FromInt64(vm, -1), this);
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
  StringBuilder out(vm);
  if (negative()) out.AppendUnit('-');
  AppendDigits(vm, this, radix, 0, out);
  return out.Finish();
}

}  // namespace sandglass
