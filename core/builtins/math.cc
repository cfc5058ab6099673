#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/builtins/installers.h"
#include "core/vm/conversions.h"
#include "core/vm/long_work.h"
#include "core/vm/operators.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

constexpr uint64_t kTranscendentalFuel = 3;

template <double (*Function)(double)>
Value Transcendental(Vm& vm, const Arguments& args) {
  vm.Charge(kTranscendentalFuel);
  return Value::Number(Function(ToNumber(vm, args[0])));
}

template <double (*Function)(double)>
Value Simple(Vm& vm, const Arguments& args) {
  return Value::Number(Function(ToNumber(vm, args[0])));
}

template <double (*Function)(double)>
Value Rounding(Vm& vm, const Arguments& args) {
  return args[0].IsInt() ? args[0] : Simple<Function>(vm, args);
}

// Halves go up.
double Round(double number) {
  const double below = std::floor(number);
  return std::copysign(number - below >= 0.5 ? below + 1 : below, number);
}

double Sign(double number) {
  return number == 0 || std::isnan(number) ? number : std::copysign(1.0, number);
}

double RoundToFloat(double number) {
  return static_cast<float>(number);
}

// The C library's is often an ulp off, even for 27. A step of Newton's method mends that.
double CubeRoot(double number) {
  if (number == 0 || !std::isfinite(number)) return number;
  const double root = std::cbrt(number);
  const double square = root * root;
  const double square_error = std::fma(root, root, -square);
  const double excess = std::fma(square, root, -number) + square_error * root;
  return root - excess / (3 * square);
}

Value Abs(Vm& vm, const Arguments& args) {
  if (args[0].IsInt()) return Value::Integer(std::abs(int64_t{args[0].AsInt()}));
  return Simple<std::fabs>(vm, args);
}

Value Atan2(Vm& vm, const Arguments& args) {
  vm.Charge(kTranscendentalFuel);
  const double y = ToNumber(vm, args[0]);
  return Value::Number(std::atan2(y, ToNumber(vm, args[1])));
}

Value Pow(Vm& vm, const Arguments& args) {
  vm.Charge(kTranscendentalFuel);
  const double base = ToNumber(vm, args[0]);
  return Value::Number(ApplyToNumbers(BinaryOperator::kPower, base, ToNumber(vm, args[1])));
}

// Scales by the largest and compensates the sum, in the order that gives V8's last digit.
Value Hypot(Vm& vm, const Arguments& args) {
  ValueList sides(vm);
  double largest = 0;
  bool any_nan = false;
  for (const Value argument : args.From(0)) {
    vm.Charge(1);
    const double side = std::fabs(ToNumber(vm, argument));
    sides.Push(Value::Double(side));
    any_nan |= std::isnan(side);
    if (side > largest) largest = side;
  }
  if (std::isinf(largest)) return Value::Double(largest);
  if (any_nan) return Value::NaN();
  if (largest == 0) return Value::Int(0);
  double sum = 0;
  double error = 0;
  Pacer pacer(vm, kValuesPerPiece);
  for (const Value side : sides) {
    pacer.Count();
    const double ratio = side.AsDouble() / largest;
    const double term = ratio * ratio - error;
    const double next = sum + term;
    error = (next - sum) - term;
    sum = next;
  }
  return Value::Number(std::sqrt(sum) * largest);
}

// Math.max where kSign is 1, and Math.min where it is -1.
template <int kSign>
Value Extreme(Vm& vm, const Arguments& args) {
  if (args.size() == 2 && args[0].IsInt() && args[1].IsInt()) {
    const int32_t a = args[0].AsInt();
    const int32_t b = args[1].AsInt();
    return Value::Int(kSign > 0 ? std::max(a, b) : std::min(a, b));
  }
  vm.ChargeElements(args.size());
  double best = -INFINITY;
  for (const Value argument : args.From(0)) {
    const double number = kSign * ToNumber(vm, argument);
    if (number > best || std::isnan(number) || (number == best && std::signbit(best))) {
      best = number;
    }
  }
  return Value::Number(kSign * best);
}

Value Clz32(Vm& vm, const Arguments& args) {
  return Value::Int(std::countl_zero(ToUint32(vm, args[0])));
}

Value Imul(Vm& vm, const Arguments& args) {
  const uint32_t left = ToUint32(vm, args[0]);
  return Value::Int(static_cast<int32_t>(left * ToUint32(vm, args[1])));
}

// SplitMix64. A journal replays only while a seed gives the same numbers, so this must not change.
Value Random(Vm& vm, const Arguments& /*args*/) {
  Value& slot = vm.slot(ExecutionSlot::kRandomState);
  if (slot.IsUndefined()) {
    const uint64_t seed = vm.host().RandomSeed();
    Bytes* cell = Bytes::New(vm, sizeof(seed));
    *cell->data<uint64_t>() = seed;
    slot = Value::Internal(cell);
  }
  uint64_t bits = *slot.AsPointer<Bytes>()->data<uint64_t>() += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  bits ^= bits >> 31;
  return Value::Double(static_cast<double>(bits >> 11) * 0x1p-53);
}

constexpr Method kFunctions[] = {
    {"abs", 1, &Abs},
    {"acos", 1, &Transcendental<std::acos>},
    {"acosh", 1, &Transcendental<std::acosh>},
    {"asin", 1, &Transcendental<std::asin>},
    {"asinh", 1, &Transcendental<std::asinh>},
    {"atan", 1, &Transcendental<std::atan>},
    {"atan2", 2, &Atan2},
    {"atanh", 1, &Transcendental<std::atanh>},
    {"cbrt", 1, &Transcendental<CubeRoot>},
    {"ceil", 1, &Rounding<std::ceil>},
    {"clz32", 1, &Clz32},
    {"cos", 1, &Transcendental<std::cos>},
    {"cosh", 1, &Transcendental<std::cosh>},
    {"exp", 1, &Transcendental<std::exp>},
    {"expm1", 1, &Transcendental<std::expm1>},
    {"floor", 1, &Rounding<std::floor>},
    {"fround", 1, &Simple<RoundToFloat>},
    {"hypot", 2, &Hypot},
    {"imul", 2, &Imul},
    {"log", 1, &Transcendental<std::log>},
    {"log10", 1, &Transcendental<std::log10>},
    {"log1p", 1, &Transcendental<std::log1p>},
    {"log2", 1, &Transcendental<std::log2>},
    {"max", 2, &Extreme<1>},
    {"min", 2, &Extreme<-1>},
    {"pow", 2, &Pow},
    {"random", 0, &Random},
    {"round", 1, &Rounding<Round>},
    {"sign", 1, &Simple<Sign>},
    {"sin", 1, &Transcendental<std::sin>},
    {"sinh", 1, &Transcendental<std::sinh>},
    {"sqrt", 1, &Simple<std::sqrt>},
    {"tan", 1, &Transcendental<std::tan>},
    {"tanh", 1, &Transcendental<std::tanh>},
    {"trunc", 1, &Rounding<std::trunc>},
};

constexpr std::pair<std::string_view, double> kConstants[] = {
    {"E", std::numbers::e},
    {"LN10", std::numbers::ln10},
    {"LN2", std::numbers::ln2},
    {"LOG10E", std::numbers::log10e},
    {"LOG2E", std::numbers::log2e},
    {"PI", std::numbers::pi},
    {"SQRT1_2", std::numbers::sqrt2 / 2},
    {"SQRT2", std::numbers::sqrt2},
};

}  // namespace

void InstallMath(RealmBuilder& realm) {
  Object* math = realm.DefineNamespace("Math", kFunctions);
  for (const auto& [name, number] : kConstants) realm.AddValue(math, name, Value::Double(number));
}

}  // namespace sandglass
