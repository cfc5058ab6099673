// Number, and the global functions that read and test numbers.

#include "core/builtins/number.h"

#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "core/builtins/installers.h"
#include "core/builtins/locale_number.h"
#include "core/builtins/number_digits.h"
#include "core/builtins/radix.h"
#include "core/builtins/receiver.h"
#include "core/vm/bigint.h"
#include "core/vm/conversions.h"
#include "core/vm/number_text.h"

namespace sandglass {
namespace {

Value Constructor(Vm& vm, const Arguments& args) {
  Value number = args.size() == 0 ? Value::Int(0) : ToNumeric(vm, args[0]);
  if (number.IsBigInt()) number = Value::Number(number.AsBigInt()->ToDouble());
  return WrapIfConstructing(vm, args, Intrinsic::kNumber, number);
}

Value ValueOf(Vm& vm, const Arguments& args) {
  return ThisPrimitive(vm, args.this_value, &Value::IsNumber, "Number");
}

Value DigitsToString(Vm& vm, std::string_view digits) {
  vm.Charge(4 + 2 * digits.size());
  return String::FromLatin1(vm, digits);
}

int RequireDigitCount(Vm& vm, double count, int least, std::string_view method) {
  if (count < least || count > kMaxRequestedDigits) {
    ThrowRangeError(vm, std::string(method) + "() argument must be between " +
                            std::to_string(least) + " and " + std::to_string(kMaxRequestedDigits));
  }
  return static_cast<int>(count);
}

Value ToText(Vm& vm, const Arguments& args) {
  const double number = ValueOf(vm, args).AsNumber();
  const int radix = ToRadix(vm, args[0]);
  if (radix == 10 || !std::isfinite(number)) return NumberToString(vm, number);
  if (const Value integer = Value::Number(number); integer.IsInt()) {
    char text[1 + 32];
    vm.Charge(4);
    return String::FromLatin1(
        vm, {text, std::to_chars(text, std::end(text), integer.AsInt(), radix).ptr});
  }
  return DigitsToString(vm, FormatInRadix(number, radix));
}

Value ToFixed(Vm& vm, const Arguments& args) {
  const double number = ValueOf(vm, args).AsNumber();
  const int count = RequireDigitCount(vm, ToIntegerOrInfinity(vm, args[0]), 0, "toFixed");
  if (!(std::fabs(number) < 1e21)) return NumberToString(vm, number);
  return DigitsToString(vm, FormatFixed(number, count));
}

Value ToExponential(Vm& vm, const Arguments& args) {
  const double number = ValueOf(vm, args).AsNumber();
  const double requested = ToIntegerOrInfinity(vm, args[0]);
  if (!std::isfinite(number)) return NumberToString(vm, number);
  std::optional<int> count;
  if (!args[0].IsUndefined()) count = RequireDigitCount(vm, requested, 0, "toExponential");
  return DigitsToString(vm, FormatExponential(number, count));
}

Value ToPrecision(Vm& vm, const Arguments& args) {
  const double number = ValueOf(vm, args).AsNumber();
  const double requested = ToIntegerOrInfinity(vm, args[0]);
  if (args[0].IsUndefined() || !std::isfinite(number)) return NumberToString(vm, number);
  const int count = RequireDigitCount(vm, requested, 1, "toPrecision");
  return DigitsToString(vm, FormatPrecision(number, count));
}

Value ToLocaleString(Vm& vm, const Arguments& args) {
  return FormatLocaleNumber(vm, ValueOf(vm, args), args[0], args[1]);
}

bool IsFinite(double number) {
  return std::isfinite(number);
}
bool IsNaN(double number) {
  return std::isnan(number);
}
bool IsInteger(double number) {
  return std::isfinite(number) && std::trunc(number) == number;
}
bool IsSafeInteger(double number) {
  return IsInteger(number) && std::fabs(number) <= kMaxSafeInteger;
}

template <bool (*Test)(double)>
Value TestNumber(Vm& /*vm*/, const Arguments& args) {
  return Value::Bool(args[0].IsNumber() && Test(args[0].AsNumber()));
}

template <bool (*Test)(double)>
Value TestConverted(Vm& vm, const Arguments& args) {
  return Value::Bool(Test(ToNumber(vm, args[0])));
}

StringView TextToParse(Vm& vm, Value argument) {
  return SkipWhiteSpace(vm, ToString(vm, argument)->View(vm));
}

Value CallParseFloat(Vm& vm, const Arguments& args) {
  return ParseFloat(vm, args[0]);
}

Value CallParseInt(Vm& vm, const Arguments& args) {
  return ParseInt(vm, args[0], args[1]);
}

constexpr Method kMethods[] = {
    {"toExponential", 1, &ToExponential},
    {"toFixed", 1, &ToFixed},
    {"toLocaleString", 0, &ToLocaleString},
    {"toPrecision", 1, &ToPrecision},
    {"toString", 1, &ToText},
    {"valueOf", 0, &ValueOf},
};

constexpr Method kStatics[] = {
    {"isFinite", 1, &TestNumber<IsFinite>},
    {"isInteger", 1, &TestNumber<IsInteger>},
    {"isNaN", 1, &TestNumber<IsNaN>},
    {"isSafeInteger", 1, &TestNumber<IsSafeInteger>},
};

// Each is both a global and a property of Number.
constexpr Method kParsers[] = {{"parseFloat", 1, &CallParseFloat}, {"parseInt", 2, &CallParseInt}};

constexpr Method kGlobalTests[] = {{"isFinite", 1, &TestConverted<IsFinite>},
                                   {"isNaN", 1, &TestConverted<IsNaN>}};

using Limits = std::numeric_limits<double>;
constexpr std::pair<std::string_view, double> kConstants[] = {
    {"EPSILON", Limits::epsilon()},
    {"MAX_SAFE_INTEGER", kMaxSafeInteger},
    {"MAX_VALUE", Limits::max()},
    {"MIN_SAFE_INTEGER", -static_cast<double>(kMaxSafeInteger)},
    {"MIN_VALUE", Limits::denorm_min()},
    {"NaN", Limits::quiet_NaN()},
    {"NEGATIVE_INFINITY", -Limits::infinity()},
    {"POSITIVE_INFINITY", Limits::infinity()},
};

}  // namespace

Value ParseFloat(Vm& vm, Value argument) {
  return Value::Number(ParseDecimalPrefix(vm, TextToParse(vm, argument)).value);
}

Value ParseInt(Vm& vm, Value argument, Value radix_argument) {
  if (argument.IsInt() && (radix_argument.IsUndefined() || radix_argument == Value::Int(10)))
    return argument;
  StringView text = TextToParse(vm, argument);
  int radix = radix_argument.IsUndefined() ? 0 : ToInt32(vm, radix_argument);
  if (text.empty() || radix < 0 || radix == 1 || radix > 36) return Value::NaN();
  const bool negative = text[0] == '-';
  text = text.Slice(negative || text[0] == '+', text.length());
  if ((radix == 0 || radix == 16) && RadixOfPrefix(text) == 16) {
    text = text.Slice(2, text.length());
    radix = 16;
  }
  const double magnitude = ParseDigitsPrefix(vm, text, radix == 0 ? 10 : radix).value;
  return Value::Number(negative ? -magnitude : magnitude);
}

void InstallNumber(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kNumber,
                     .name = "Number",
                     .constructor = &Constructor,
                     .length = 1,
                     .methods = kMethods,
                     .statics = kStatics});
  Object* constructor = realm.constructor(Intrinsic::kNumber);
  for (const auto& [name, number] : kConstants) {
    realm.AddValue(constructor, name, Value::Number(number));
  }
  realm.AddMethods(constructor, kParsers);
  for (const Method& parser : kParsers) {
    realm.DefineGlobal(parser.name, constructor->Get(realm.vm(), realm.Key(parser.name)));
  }
  realm.DefineGlobalFunctions(kGlobalTests);
}

}  // namespace sandglass
