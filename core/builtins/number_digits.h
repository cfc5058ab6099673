// The ways in which Number's methods write a finite number.

#pragma once

#include <optional>
#include <string>

namespace sandglass {

inline constexpr int kMaxRequestedDigits = 100;

// Halves round away from zero. FormatFixed requires a magnitude below 1e21.
std::string FormatFixed(double number, int fraction_digits);
std::string FormatExponential(double number, std::optional<int> fraction_digits);
std::string FormatPrecision(double number, int significant_digits);
// With as many digits as tell the number from its neighbours.
std::string FormatInRadix(double number, int radix);

}  // namespace sandglass
