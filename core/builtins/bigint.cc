#include "core/vm/bigint.h"

#include <cmath>

#include "core/builtins/installers.h"
#include "core/builtins/locale_number.h"
#include "core/builtins/radix.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

Value Constructor(Vm& vm, const Arguments& args) {
  if (!args.new_target.IsUndefined()) ThrowTypeError(vm, "BigInt is not a constructor");
  if (args[0].IsInt()) return BigInt::FromInt64(vm, args[0].AsInt());
  const Value primitive = ToPrimitive(vm, args[0], PreferredType::kNumber);
  if (!primitive.IsNumber()) return ToBigInt(vm, primitive);
  const double number = primitive.AsNumber();
  if (!std::isfinite(number) || std::trunc(number) != number) {
    ThrowRangeError(vm, "The number " + Describe(vm, primitive) +
                            " cannot be converted to a BigInt because it is not an integer");
  }
  return BigInt::FromDouble(vm, number);
}

Value ValueOf(Vm& vm, const Arguments& args) {
  return ThisPrimitive(vm, args.this_value, &Value::IsBigInt, "BigInt");
}

Value ToText(Vm& vm, const Arguments& args) {
  const BigInt* number = ValueOf(vm, args).AsBigInt();
  return number->ToString(vm, ToRadix(vm, args[0]));
}

Value ToLocaleString(Vm& vm, const Arguments& args) {
  return FormatLocaleNumber(vm, ValueOf(vm, args), args[0], args[1]);
}

BigInt* PowerOfTwo(Vm& vm, uint64_t exponent) {
  return BigInt::Apply(vm, BinaryOperator::kShiftLeft, BigInt::FromInt64(vm, 1),
                       BigInt::FromUint64(vm, exponent));
}

BigInt* LowBits(Vm& vm, const BigInt* number, uint64_t bits) {
  if (bits == 0) return BigInt::FromInt64(vm, 0);
  if (bits <= 64) return BigInt::FromUint64(vm, number->ToUint64() & (UINT64_MAX >> (64 - bits)));
  const BigInt* mask =
      BigInt::Apply(vm, BinaryOperator::kSubtract, PowerOfTwo(vm, bits), BigInt::FromInt64(vm, 1));
  return BigInt::Apply(vm, BinaryOperator::kBitAnd, number, mask);
}

Value AsUintN(Vm& vm, const Arguments& args) {
  const uint64_t bits = ToIndex(vm, args[0]);
  const BigInt* number = ToBigInt(vm, args[1]);
  return !number->negative() && number->BitLength() <= bits ? number : LowBits(vm, number, bits);
}

Value AsIntN(Vm& vm, const Arguments& args) {
  const uint64_t bits = ToIndex(vm, args[0]);
  const BigInt* number = ToBigInt(vm, args[1]);
  if (number->BitLength() < bits) return number;
  const BigInt* low = LowBits(vm, number, bits);
  if (low->is_zero() || low->BitLength() < bits) return low;
  return BigInt::Apply(vm, BinaryOperator::kSubtract, low, PowerOfTwo(vm, bits));
}

constexpr Method kMethods[] = {
    {"toLocaleString", 0, &ToLocaleString}, {"toString", 0, &ToText}, {"valueOf", 0, &ValueOf}};
constexpr Method kStatics[] = {{"asIntN", 2, &AsIntN}, {"asUintN", 2, &AsUintN}};

}  // namespace

void InstallBigInt(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kBigInt,
                     .name = "BigInt",
                     .constructor = &Constructor,
                     .length = 1,
                     .tagged = true,
                     .methods = kMethods,
                     .statics = kStatics});
}

}  // namespace sandglass
