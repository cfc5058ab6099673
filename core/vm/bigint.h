#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/vm/cell.h"
#include "core/vm/operators.h"
#include "core/vm/string.h"

namespace sandglass {

// A sign and a magnitude: `extent` limbs after the header, least significant first, the last one
// not zero. Zero has no limbs and is not negative. Every operation pays fuel for its work.
struct BigInt : Cell {
  static constexpr uint8_t kNegative = 4;
  // A result with more bits, some 315,000 decimal digits, is a RangeError.
  static constexpr uint64_t kMaxBits = uint64_t{1} << 20;

  // `size` limbs, for the caller to fill in and then Trim.
  static BigInt* Allocate(Vm& vm, size_t size, bool negative);
  uint64_t* mutable_limbs() { return reinterpret_cast<uint64_t*>(this + 1); }
  // Drops leading zero limbs, and checks the size. Returns this.
  BigInt* Trim(Vm& vm) {
    while (extent > 0 && limbs().back() == 0) --extent;
    if (extent == 0) flags &= ~kNegative;
    if (extent > kMaxBits / 64) ThrowTooLarge(vm);
    return this;
  }
  [[noreturn]] static void ThrowTooLarge(Vm& vm);

  static const BigInt* One();
  static BigInt* FromInt64(Vm& vm, int64_t number);
  static BigInt* FromUint64(Vm& vm, uint64_t number);
  // `number` is finite and whole.
  static BigInt* FromDouble(Vm& vm, double number);
  // As BigInt(text) reads it, with a 0x, 0o or 0b prefix if any. Null if it is not an integer.
  static BigInt* Parse(Vm& vm, StringView text);

  // Any arithmetic or bitwise operator.
  static BigInt* Apply(Vm& vm, BinaryOperator op, const BigInt* left, const BigInt* right);
  struct Division {
    BigInt* quotient;
    BigInt* remainder;
  };
  static Division Divide(Vm& vm, const BigInt* dividend, const BigInt* divisor);
  BigInt* Negate(Vm& vm) const;
  BigInt* BitwiseNot(Vm& vm) const;
  // Negative, zero or positive. `number` is not NaN.
  int Compare(Vm& vm, const BigInt* other) const;
  int Compare(Vm& vm, double number) const;

  bool is_zero() const { return extent == 0; }
  bool negative() const { return Has(kNegative); }
  std::span<const uint64_t> limbs() const {
    return {reinterpret_cast<const uint64_t*>(this + 1), extent};
  }
  uint64_t BitLength() const;  // Of the magnitude.
  uint64_t ToUint64() const;   // Modulo 2^64.
  double ToDouble() const;
  String* ToString(Vm& vm, int radix = 10) const;
};

}  // namespace sandglass
