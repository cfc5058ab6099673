// The options become one of ICU's number skeletons. Plain amounts, dollars and percentages, which
// are nearly all that programs ask for, are written without loading ICU.

#include "core/builtins/locale_number.h"

#include <absl/strings/ascii.h>
#include <unicode/ucurr.h>
#include <unicode/unumberformatter.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "core/builtins/locale_options.h"
#include "core/builtins/number_digits.h"
#include "core/vm/bigint.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/string_builder.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kFuelPerIcuCall = 2000;
constexpr int kMaxSignificantDigits = 21;
// ICU takes time that grows with the square of the number of digits.
constexpr uint64_t kMaxBigIntBitsForIcu = 8192;

// In these tables, a meaning is part of a skeleton. The default comes first.
constexpr OptionChoice kStyles[] = {{"decimal", ""},
                                    {"percent", " percent scale/100"},
                                    {"currency", " currency/"},
                                    {"unit", " unit/"}};
constexpr OptionChoice kCurrencyDisplays[] = {{"symbol", ""},
                                              {"narrowSymbol", " unit-width-narrow"},
                                              {"code", " unit-width-iso-code"},
                                              {"name", " unit-width-full-name"}};
constexpr OptionChoice kCurrencySigns[] = {{"standard", ""}, {"accounting", "-accounting"}};
constexpr OptionChoice kUnitDisplays[] = {
    {"short", ""}, {"narrow", " unit-width-narrow"}, {"long", " unit-width-full-name"}};
constexpr OptionChoice kNotations[] = {{"standard", ""},
                                       {"scientific", " scientific"},
                                       {"engineering", " engineering"},
                                       {"compact", " compact-"}};
constexpr OptionChoice kCompactDisplays[] = {{"short", "short"}, {"long", "long"}};
constexpr OptionChoice kGroupings[] = {
    {"auto", ""}, {"always", ""}, {"true", ""}, {"false", ""}, {"min2", " group-min2"}};
constexpr OptionChoice kSignDisplays[] = {{"auto", ""},
                                          {"never", "-never"},
                                          {"always", "-always"},
                                          {"exceptZero", "-except-zero"},
                                          {"negative", "-negative"}};
constexpr OptionChoice kTrailingZeros[] = {{"auto", ""}, {"stripIfInteger", "/w"}};
constexpr OptionChoice kRoundingModes[] = {{"halfExpand", "half-up"},
                                           {"halfEven", "half-even"},
                                           {"halfTrunc", "half-down"},
                                           {"halfCeil", "half-ceiling"},
                                           {"halfFloor", "half-floor"},
                                           {"ceil", "ceiling"},
                                           {"floor", "floor"},
                                           {"expand", "up"},
                                           {"trunc", "down"}};

// The units that JavaScript allows, alone or as "a-per-b", each between spaces.
constexpr std::string_view kUnits =
    " acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit"
    " gigabyte gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte"
    " meter microsecond mile mile-scandinavian milliliter millimeter millisecond minute month"
    " nanosecond ounce percent petabyte pound second stone terabit terabyte week yard year ";

struct DigitRange {
  int least = 0;
  int most = 3;
};

struct NumberFormat {
  const OptionChoice* style = kStyles;
  std::string measure;  // The currency or the unit.
  DigitRange fraction;
  bool grouped = true;
  std::string_view rounding = kRoundingModes[0].meaning;
  std::string precision;  // Of a skeleton, where `fraction` does not say it all.
  std::string extras;     // Of a skeleton: whatever else differs from the defaults.
};

bool IsUnit(std::string_view name) {
  return name.find(' ') == name.npos && kUnits.find(" " + std::string(name) + " ") != kUnits.npos;
}

bool IsUnitOrRate(std::string_view name) {
  constexpr std::string_view kPer = "-per-";
  const size_t split = name.find(kPer);
  if (split == name.npos) return IsUnit(name);
  return IsUnit(name.substr(0, split)) && IsUnit(name.substr(split + kPer.size()));
}

bool IsCurrency(std::string_view code) {
  return code.size() == 3 && std::ranges::all_of(code, &absl::ascii_isalpha);
}

// The option `name`, which the style of that name requires. It must be valid with any style.
std::string ReadMeasure(Vm& vm, const LocaleOptions& options, const std::string& name,
                        bool (*is_valid)(std::string_view), std::string_view style) {
  const std::optional<std::string> measure = options.Text(name);
  if (!measure && style == name) {
    ThrowTypeError(vm, "The option " + name + " is required with the style " + name);
  }
  if (measure && !is_valid(*measure)) {
    ThrowRangeError(vm, "Invalid " + name + ": " + Describe(vm, options.Get(name)));
  }
  return measure.value_or("");
}

void ReadStyle(Vm& vm, const LocaleOptions& options, NumberFormat& format) {
  if (const OptionChoice* style = options.Choice("style", kStyles)) format.style = style;
  const std::string_view style = format.style->name;
  const std::string currency = ReadMeasure(vm, options, "currency", &IsCurrency, style);
  const std::string_view currency_display = options.Meaning("currencyDisplay", kCurrencyDisplays);
  const std::string unit = ReadMeasure(vm, options, "unit", &IsUnitOrRate, style);
  const std::string_view unit_display = options.Meaning("unitDisplay", kUnitDisplays);
  if (style == "percent") {
    format.fraction = {0, 0};
  } else if (style == "currency") {
    format.measure = absl::AsciiStrToUpper(currency);
    format.extras += currency_display;
  } else if (style == "unit") {
    format.measure = unit;
    format.extras += unit_display;
  }
}

int CurrencyDigits(const std::string& code) {
  if (code == "USD") return 2;
  UErrorCode status = U_ZERO_ERROR;
  const int digits =
      ucurr_getDefaultFractionDigits(std::u16string(code.begin(), code.end()).c_str(), &status);
  CheckIcuStatus(status);
  return digits;
}

// Nothing if neither option is given.
std::optional<DigitRange> ReadRange(Vm& vm, const LocaleOptions& options,
                                    std::string_view least_name, std::string_view most_name,
                                    DigitRange allowed, DigitRange usual) {
  const std::optional<int> least = options.Integer(least_name, allowed.least, allowed.most);
  const std::optional<int> most = options.Integer(most_name, allowed.least, allowed.most);
  if (!least && !most) return std::nullopt;
  if (!most) return DigitRange{*least, std::max(*least, usual.most)};
  if (!least) return DigitRange{std::min(*most, usual.least), *most};
  if (*least > *most) {
    ThrowRangeError(vm, std::string(most_name) + " is less than " + std::string(least_name));
  }
  return DigitRange{*least, *most};
}

std::string Digits(DigitRange range, char required) {
  return std::string(range.least, required).append(range.most - range.least, '#');
}

std::string FractionStem(DigitRange range) {
  return range.most == 0 ? "precision-integer" : "." + Digits(range, '0');
}

void ReadDigits(Vm& vm, const LocaleOptions& options, bool compact, NumberFormat& format) {
  if (const int least =
          options.Integer("minimumIntegerDigits", 1, kMaxSignificantDigits).value_or(1);
      least > 1) {
    format.extras += " integer-width/*" + std::string(least, '0');
  }
  constexpr DigitRange kSignificant = {1, kMaxSignificantDigits};
  const auto significant = ReadRange(vm, options, "minimumSignificantDigits",
                                     "maximumSignificantDigits", kSignificant, kSignificant);
  std::optional<DigitRange> fraction;
  if (!significant) {
    fraction = ReadRange(vm, options, "minimumFractionDigits", "maximumFractionDigits",
                         {0, kMaxRequestedDigits}, format.fraction);
  }
  options.RefuseUnless("roundingIncrement", "1");
  options.RefuseUnless("roundingPriority", "auto");
  format.rounding = options.Meaning("roundingMode", kRoundingModes);
  if (fraction) format.fraction = *fraction;
  if (significant) {
    format.precision = Digits(*significant, '@');
  } else if (compact && !fraction) {
    format.precision = "./@#r";  // A whole number or two digits, whichever says more.
  }
  const std::string_view zeros = options.Meaning("trailingZeroDisplay", kTrailingZeros);
  if (!zeros.empty() && format.precision.empty()) format.precision = FractionStem(format.fraction);
  format.precision += zeros;
}

void ReadGroupingAndSign(const LocaleOptions& options, bool compact, NumberFormat& format) {
  const Value grouping = options.Get("useGrouping");
  if (grouping.IsUndefined()) {
    if (compact) format.extras += " group-min2";
  } else if (options.Flag("useGrouping") == true) {
    const std::string_view stem = options.Meaning("useGrouping", kGroupings);
    format.extras += compact && stem.empty() ? " group-auto" : stem;
  } else {
    format.grouped = false;
  }
  const std::string_view display = options.Meaning("signDisplay", kSignDisplays);
  const std::string_view currency_sign = options.Meaning("currencySign", kCurrencySigns);
  std::string sign;
  if (format.style->name == "currency" && display != "-never") sign = currency_sign;
  sign += display;
  if (!sign.empty()) format.extras += " sign" + sign;
}

NumberFormat ReadFormat(Vm& vm, const LocaleOptions& options) {
  NumberFormat format;
  options.RefuseUnless("numberingSystem", "latn");
  ReadStyle(vm, options, format);
  const std::string_view notation = options.Meaning("notation", kNotations);
  const bool compact = notation.ends_with('-');
  format.extras += notation;
  const std::string_view compact_display = options.Meaning("compactDisplay", kCompactDisplays);
  if (compact) format.extras += compact_display;
  if (format.style->name == "currency" && notation.empty()) {
    format.fraction.least = format.fraction.most = CurrencyDigits(format.measure);
  }
  ReadDigits(vm, options, compact, format);
  ReadGroupingAndSign(options, compact, format);
  return format;
}

bool IsSimple(const NumberFormat& format) {
  return format.extras.empty() && format.precision.empty() &&
         format.rounding == kRoundingModes[0].meaning &&
         (format.measure.empty() || format.measure == "USD");
}

// `decimal` is digits, perhaps with a point. Like ICU, this rounds those and not the exact double.
String* FormatSimply(Vm& vm, std::string_view decimal, bool negative, const NumberFormat& format) {
  const bool percent = format.style->name == "percent";
  size_t whole = std::min(decimal.find('.'), decimal.size());
  std::string digits = "0";  // Room for a carry.
  digits.append(decimal.substr(0, whole))
      .append(decimal.substr(std::min(whole + 1, decimal.size())));
  whole += percent ? 3 : 1;
  digits.resize(whole + format.fraction.most + 1, '0');
  bool carry = digits.back() >= '5';
  digits.pop_back();
  for (auto digit = digits.rbegin(); carry; ++digit) {
    carry = *digit == '9';
    *digit = carry ? '0' : static_cast<char>(*digit + 1);
  }
  while (digits.size() > whole + format.fraction.least && digits.back() == '0') digits.pop_back();

  vm.Charge(digits.size());
  StringBuilder out(vm);
  if (negative) out.AppendUnit('-');
  if (!format.measure.empty()) out.AppendUnit('$');
  const size_t first = std::min(digits.find_first_not_of('0'), whole - 1);
  for (size_t i = first; i < digits.size(); ++i) {
    if (i == whole) out.AppendUnit('.');
    if (format.grouped && i > first && i < whole && (whole - i) % 3 == 0) out.AppendUnit(',');
    out.AppendUnit(digits[i]);
  }
  if (percent) out.AppendUnit('%');
  return out.Finish();
}

std::u16string SkeletonOf(const NumberFormat& format) {
  std::string skeleton =
      format.precision.empty() ? FractionStem(format.fraction) : format.precision;
  skeleton.append(format.style->meaning).append(format.measure).append(format.extras);
  skeleton.append(" rounding-mode-").append(format.rounding);
  if (!format.grouped) skeleton += " group-off";
  return {skeleton.begin(), skeleton.end()};
}

// `decimal` is the text of `number`.
std::u16string FormatWithIcu(Value number, std::string_view decimal, const NumberFormat& format) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UNumberFormatter, decltype(&unumf_close)> formatter(
      unumf_openForSkeletonAndLocale(SkeletonOf(format).c_str(), -1, "en_US", &status),
      &unumf_close);
  const std::unique_ptr<UFormattedNumber, decltype(&unumf_closeResult)> result(
      unumf_openResult(&status), &unumf_closeResult);
  if (number.IsNumber()) {
    unumf_formatDouble(formatter.get(), number.AsNumber(), result.get(), &status);
  } else {
    unumf_formatDecimal(formatter.get(), decimal.data(), static_cast<int32_t>(decimal.size()),
                        result.get(), &status);
  }
  int32_t length = 0;
  const char16_t* text =
      ufmtval_getString(unumf_resultAsValue(result.get(), &status), &length, &status);
  CheckIcuStatus(status);
  return {text, text + length};
}

}  // namespace

String* FormatLocaleNumber(Vm& vm, Value number, Value locales, Value options) {
  vm.Charge(30);
  const LocaleOptions reader(vm, locales, options);
  const NumberFormat format = options.IsUndefined() ? NumberFormat() : ReadFormat(vm, reader);
  const std::string decimal = ToString(vm, number)->ToUtf8(vm);
  const bool finite = number.IsBigInt() || std::isfinite(number.AsNumber());
  if (IsSimple(format) && finite && decimal.find('e') == decimal.npos) {
    const bool negative =
        number.IsNumber() ? std::signbit(number.AsNumber()) : number.AsBigInt()->negative();
    return FormatSimply(vm, std::string_view(decimal).substr(decimal[0] == '-'), negative, format);
  }
  if (number.IsBigInt() && number.AsBigInt()->BitLength() > kMaxBigIntBitsForIcu) {
    RefuseUnsupported("toLocaleString with these options on a BigInt of over " +
                          std::to_string(kMaxBigIntBitsForIcu) + " bits",
                      "leave the options out");
  }
  vm.Charge(kFuelPerIcuCall + 8 * decimal.size());
  const std::u16string text = FormatWithIcu(number, decimal, format);
  return String::New(vm, StringView(text.data(), text.size(), true));
}

}  // namespace sandglass
