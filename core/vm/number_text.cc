#include "core/vm/number_text.h"

#include <double-conversion/string-to-double.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Every power of ten that a double holds exactly.
constexpr double kPowersOfTen[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
// A decimal with no more digits than this is told apart from every other by its nearest double.
constexpr size_t kExactDigits = 15;

// Writes the shortest digits of a positive, finite number in JavaScript's layout.
char* WriteShortest(double number, char* out) {
  NumberBuffer scientific;  // d.ddde+xx
  char* const end =
      std::to_chars(scientific.begin(), scientific.end(), number, std::chars_format::scientific)
          .ptr;
  char* const marker = end[-4] == 'e' ? end - 4 : end - 5;
  int magnitude = 0;
  std::from_chars(marker + 2, end, magnitude);
  const int exponent = marker[1] == '-' ? -magnitude : magnitude;
  if (exponent < -6 || exponent > 20) {
    out = std::copy(scientific.begin(), marker + 2, out);
    return std::to_chars(out, out + 3, magnitude).ptr;
  }

  char* digits = scientific.data();
  if (digits[1] == '.') {
    digits[1] = digits[0];
    ++digits;
  }
  if (exponent < 0) {
    out = std::copy_n("0.00000", 1 - exponent, out);
    return std::copy(digits, marker, out);
  }
  const ptrdiff_t whole = exponent + 1;
  const ptrdiff_t count = marker - digits;
  if (count <= whole) return std::fill_n(std::copy(digits, marker, out), whole - count, '0');
  out = std::copy_n(digits, whole, out);
  *out++ = '.';
  return std::copy(digits + whole, marker, out);
}

// Whole numbers and amounts in cents, which are most of what programs print. Null for any other.
char* TryWriteHundredths(double number, char* out) {
  constexpr double kLimit = kPowersOfTen[kExactDigits - 2];
  if (number >= kLimit) return nullptr;
  const auto hundredths = static_cast<int64_t>(number * 100 + 0.5);
  if (static_cast<double>(hundredths) / 100 != number) return nullptr;
  out = std::to_chars(out, out + kExactDigits, hundredths / 100).ptr;
  if (hundredths % 100 == 0) return out;
  *out++ = '.';
  *out++ = static_cast<char>('0' + hundredths / 10 % 10);
  if (hundredths % 10 != 0) *out++ = static_cast<char>('0' + hundredths % 10);
  return out;
}

// `text` is a well-formed decimal with no sign.
double ConvertDecimal(StringView text) {
  const auto* narrow = static_cast<const char*>(text.data());
  double number = 0;
  if (!text.wide() && std::from_chars(narrow, narrow + text.length(), number).ec == std::errc()) {
    return number;
  }
  // This reads wide text too, and gives the infinity or zero that from_chars refuses.
  const double_conversion::StringToDoubleConverter converter(0, 0, kNaN, nullptr, nullptr);
  const auto length = static_cast<int>(text.length());
  int processed = 0;
  if (!text.wide()) return converter.StringToDouble(narrow, length, &processed);
  return converter.StringToDouble(static_cast<const uint16_t*>(text.data()), length, &processed);
}

// Returns the end of the run of decimal digits at `position`, and appends them to `mantissa`.
template <typename Unit>
size_t ScanDigits(std::span<const Unit> text, size_t position, uint64_t& mantissa) {
  for (; position < text.size(); ++position) {
    const unsigned digit = text[position] - unsigned{'0'};
    if (digit > 9) break;
    mantissa = mantissa * 10 + digit;
  }
  return position;
}

// Returns the end of the exponent at `position`, or `position` if there is none.
template <typename Unit>
size_t ScanExponent(std::span<const Unit> text, size_t position) {
  if (position + 1 >= text.size() || (text[position] | 0x20) != 'e') return position;
  const bool has_sign = text[position + 1] == '+' || text[position + 1] == '-';
  const size_t digits = position + 1 + has_sign;
  uint64_t ignored = 0;
  const size_t end = ScanDigits(text, digits, ignored);
  return end == digits ? position : end;
}

template <typename Unit>
NumberPrefix ParseUnsignedDecimal(std::span<const Unit> text) {
  uint64_t mantissa = 0;
  const size_t whole = ScanDigits(text, 0, mantissa);
  size_t end = whole;
  size_t fraction = 0;
  if (end < text.size() && text[end] == '.') {
    end = ScanDigits(text, whole + 1, mantissa);
    fraction = end - whole - 1;
  }
  if (whole + fraction == 0) {
    const StringView word = StringView::Latin1("Infinity");
    const bool infinite =
        text.size() >= word.length() && StringView(text.first(word.length())) == word;
    return infinite ? NumberPrefix{kInfinity, word.length()} : NumberPrefix{kNaN, 0};
  }
  const size_t length = ScanExponent(text, end);
  if (length == end && whole + fraction <= kExactDigits) {
    return {static_cast<double>(mantissa) / kPowersOfTen[fraction], length};
  }
  return {ConvertDecimal(text.first(length)), length};
}

// `leading` holds the first 59 bits or more, and `rest` the digits after them.
double AppendDigits(uint64_t leading, StringView rest, int radix) {
  if (!std::has_single_bit(static_cast<unsigned>(radix))) {
    auto number = static_cast<double>(leading);
    for (size_t i = 0; i < rest.length() && number != kInfinity; ++i) {
      number = number * radix + DigitValue(rest[i]);
    }
    return number;
  }
  constexpr size_t kPastAnyDouble = 1024;
  if (rest.length() >= kPastAnyDouble) return kInfinity;
  // The last bit stands for all that follows, so that a tie rounds the right way.
  for (size_t i = 0; i < rest.length(); ++i) leading |= rest[i] != '0';
  const int bits_per_digit = std::countr_zero(static_cast<unsigned>(radix));
  return std::ldexp(static_cast<double>(leading), static_cast<int>(rest.length()) * bits_per_digit);
}

NumberPrefix ParseDigits(StringView text, int radix) {
  constexpr uint64_t kRoomForADigit = UINT64_MAX / 36;
  uint64_t leading = 0;
  size_t exact = 0;
  for (; exact < text.length() && leading < kRoomForADigit; ++exact) {
    const int digit = DigitValue(text[exact]);
    if (digit >= radix) break;
    leading = leading * radix + digit;
  }
  if (exact == 0) return {kNaN, 0};
  size_t end = exact;
  while (end < text.length() && DigitValue(text[end]) < radix) ++end;
  if (end == exact) return {static_cast<double>(leading), end};
  if (radix == 10) return {ConvertDecimal(text.Slice(0, end)), end};
  return {AppendDigits(leading, text.Slice(exact, end), radix), end};
}

// Enough of the text to hold any number that is allowed, or to show that it is too long.
StringView Clipped(StringView text) {
  return text.Slice(0, std::min<size_t>(text.length(), kMaxNumberUnits + sizeof("e+0")));
}

NumberPrefix Paid(Vm& vm, NumberPrefix prefix) {
  vm.Charge(prefix.length / 2);
  if (prefix.length <= kMaxNumberUnits) return prefix;
  throw Abort{ErrorCode::kLimit,
              "a number may have at most " + std::to_string(kMaxNumberUnits) + " characters"};
}

}  // namespace

std::string_view FormatNumber(double number, NumberBuffer& buffer) {
  char* out = buffer.data();
  if (number < 0) *out++ = '-';
  number = std::fabs(number);
  if (std::isnan(number)) {
    out = std::copy_n("NaN", 3, out);
  } else if (number == kInfinity) {
    out = std::copy_n("Infinity", 8, out);
  } else if (number < 0x1p32 && number == static_cast<uint32_t>(number)) {
    out = std::to_chars(out, buffer.end(), static_cast<uint32_t>(number)).ptr;
  } else {
    char* const end = TryWriteHundredths(number, out);
    out = end != nullptr ? end : WriteShortest(number, out);
  }
  return {buffer.data(), out};
}

NumberPrefix ParseDecimalPrefix(StringView text) {
  const bool negative = !text.empty() && text[0] == '-';
  const size_t sign = negative || (!text.empty() && text[0] == '+');
  const NumberPrefix prefix =
      text.Slice(sign, text.length()).Visit([](auto units) { return ParseUnsignedDecimal(units); });
  if (prefix.length == 0) return prefix;
  return {negative ? -prefix.value : prefix.value, sign + prefix.length};
}

NumberPrefix ParseDecimalPrefix(Vm& vm, StringView text) {
  return Paid(vm, ParseDecimalPrefix(Clipped(text)));
}

NumberPrefix ParseDigitsPrefix(Vm& vm, StringView text, int radix) {
  return Paid(vm, ParseDigits(Clipped(text), radix));
}

int RadixOfPrefix(StringView text) {
  if (text.length() < 2 || text[0] != '0') return 10;
  switch (text[1] | 0x20) {
    case 'x':
      return 16;
    case 'o':
      return 8;
    case 'b':
      return 2;
    default:
      return 10;
  }
}

double ParseNumber(Vm& vm, StringView text) {
  text = SkipWhiteSpace(vm, text);
  if (text.empty()) return 0;
  const int radix = RadixOfPrefix(text);
  if (radix != 10) text = text.Slice(2, text.length());
  const NumberPrefix prefix =
      radix == 10 ? ParseDecimalPrefix(vm, text) : ParseDigitsPrefix(vm, text, radix);
  return SkipWhiteSpace(vm, text.Slice(prefix.length, text.length())).empty() ? prefix.value : kNaN;
}

bool IsWhiteSpace(char16_t unit) {
  if (unit < 0x1680) return unit == ' ' || (unit >= '\t' && unit <= '\r') || unit == 0xA0;
  return unit == 0x1680 || (unit >= 0x2000 && unit <= 0x200A) || unit == 0x2028 || unit == 0x2029 ||
         unit == 0x202F || unit == 0x205F || unit == 0x3000 || unit == 0xFEFF;
}

StringView SkipWhiteSpace(Vm& vm, StringView text) {
  size_t begin = 0;
  while (begin < text.length() && IsWhiteSpace(text[begin])) {
    if (++begin % 8 == 0) vm.Charge(1);
  }
  return text.Slice(begin, text.length());
}

StringView TrimWhiteSpace(StringView text) {
  size_t begin = 0;
  size_t end = text.length();
  while (begin < end && IsWhiteSpace(text[begin])) ++begin;
  while (begin < end && IsWhiteSpace(text[end - 1])) --end;
  return text.Slice(begin, end);
}

}  // namespace sandglass
