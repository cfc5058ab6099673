#include "core/builtins/number_digits.h"

#include <double-conversion/double-to-string.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "core/vm/number_text.h"

namespace sandglass {
namespace {

using Converter = double_conversion::DoubleToStringConverter;

// Returns what `write(converter, builder)` writes.
template <typename Write>
std::string Convert(Write write) {
  char text[2 * kMaxRequestedDigits];
  double_conversion::StringBuilder builder(text, sizeof(text));
  write(Converter::EcmaScriptConverter(), &builder);
  return builder.Finalize();
}

// `whole` is not negative. Digits past a double's precision are zeros, as in Node.
void AppendWhole(double whole, int radix, std::string& out) {
  std::string low_digits;
  for (; whole / radix >= 0x1p53; whole /= radix) low_digits += '0';
  if (whole >= 0x1p53) {
    const double digit = std::fmod(whole, radix);
    low_digits.insert(0, 1, kRadixDigits[static_cast<size_t>(digit)]);
    whole = (whole - digit) / radix;
  }
  char digits[64];
  char* const end =
      std::to_chars(digits, std::end(digits), static_cast<uint64_t>(whole), radix).ptr;
  out.append(digits, end).append(low_digits);
}

// Adds one to the last digit. Returns whether that carries out of them all.
bool RoundUp(std::string& digits, int radix) {
  while (!digits.empty() && DigitValue(digits.back()) == radix - 1) digits.pop_back();
  if (digits.empty()) return true;
  digits.back() = kRadixDigits[DigitValue(digits.back()) + 1];
  return false;
}

}  // namespace

std::string FormatFixed(double number, int fraction_digits) {
  static_assert(Converter::kMaxFixedDigitsAfterPoint >= kMaxRequestedDigits);
  return Convert([=](const Converter& converter, auto* builder) {
    converter.ToFixed(number, fraction_digits, builder);
  });
}

std::string FormatExponential(double number, std::optional<int> fraction_digits) {
  return Convert([=](const Converter& converter, auto* builder) {
    converter.ToExponential(number, fraction_digits.value_or(-1), builder);
  });
}

std::string FormatPrecision(double number, int significant_digits) {
  return Convert([=](const Converter& converter, auto* builder) {
    converter.ToPrecision(number, significant_digits, builder);
  });
}

std::string FormatInRadix(double number, int radix) {
  const double magnitude = std::fabs(number);
  double whole = std::floor(magnitude);
  double fraction = magnitude - whole;
  std::string digits;
  if (fraction != 0) {
    // Half the distance to the next double, in units of the digit being written.
    double slack = std::max((std::nextafter(magnitude, INFINITY) - magnitude) / 2, 0x1p-1074);
    while (fraction >= slack) {
      slack *= radix;
      fraction *= radix;
      const auto digit = static_cast<int>(fraction);
      digits += kRadixDigits[digit];
      fraction -= digit;
      const bool nearer_above = fraction > 0.5 || (fraction == 0.5 && digit % 2 == 1);
      if (nearer_above && fraction + slack > 1) {
        whole += RoundUp(digits, radix);
        break;
      }
    }
  }
  std::string text = number < 0 ? "-" : "";
  AppendWhole(whole, radix, text);
  if (!digits.empty()) text.append(".").append(digits);
  return text;
}

}  // namespace sandglass
