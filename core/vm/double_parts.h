#pragma once

#include <bit>
#include <cstdint>

namespace sandglass {

// The magnitude of a finite double, as `mantissa` times 2 to the power of `exponent`.
struct DoubleParts {
  explicit DoubleParts(double number) {
    constexpr int kFractionBits = 52;
    constexpr int kBias = 1023 + kFractionBits;
    constexpr uint64_t kLeadingOne = uint64_t{1} << kFractionBits;
    const auto bits = std::bit_cast<uint64_t>(number);
    const auto biased = static_cast<int>((bits >> kFractionBits) & 0x7FF);
    const bool is_subnormal = biased == 0;
    mantissa = (bits & (kLeadingOne - 1)) | (is_subnormal ? 0 : kLeadingOne);
    exponent = (is_subnormal ? 1 : biased) - kBias;
  }

  uint64_t mantissa;
  int exponent;
};

}  // namespace sandglass
