#include "core/safescript/natives.h"

#include <array>
#include <cmath>
#include <string>

#include "core/safescript/compile_error.h"
#include "core/safescript/op_table.h"
#include "core/safescript/operator.h"
#include "core/safescript/values.h"
#include "core/vm/conversions.h"
#include "core/vm/operators.h"
#include "core/vm/promise.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::natives {
namespace {

Value ApplyToNumbers(Vm& vm, Operator op, double left, double right) {
  // clang-format off
  switch (op) {
    case Operator::kAdd: return Value::Number(left + right);
    case Operator::kSubtract: return Value::Number(left - right);
    case Operator::kMultiply: return Value::Number(left * right);
    case Operator::kDivide: return Value::Number(left / right);
    case Operator::kRemainder:
      return Apply(vm, BinaryOperator::kRemainder, Value::Number(left), Value::Number(right));
    case Operator::kLess: return Value::Bool(left < right);
    case Operator::kGreater: return Value::Bool(left > right);
    case Operator::kLessOrEqual: return Value::Bool(left <= right);
    case Operator::kGreaterOrEqual: return Value::Bool(left >= right);
    default: return Value::Number(-left);
  }
  // clang-format on
}

[[noreturn]] void FailOperands(Vm& vm, Operator op, Value left, Value right) {
  if (op == Operator::kNegate) FailKind(vm, "The operand of `-`", "a number", left);
  const bool adds = op == Operator::kAdd;
  Fail(vm, Quoted(TextOf(op)) + " takes two numbers" + (adds ? " or two strings" : "") +
               ", but these are " + KindOf(left) + " and " + KindOf(right) +
               (adds ? ". To join values of different kinds, use stringConcat" : ""));
}

// Empty if the field does not accept the value.
Value Convert(Vm& vm, Accepts accepts, Value value) {
  const Value bare = Bare(value);
  switch (accepts) {
    case Accepts::kString:
      return bare.IsString() ? bare : Value::Empty();
    case Accepts::kText: {
      const String* text = TextOf(vm, bare);
      return text != nullptr ? Value(text) : Value::Empty();
    }
    case Accepts::kNumber:
      return IsNumeric(bare) ? Value::Number(NearestDouble(bare)) : Value::Empty();
    case Accepts::kArray:
      return AsArray(bare) != nullptr ? bare : Value::Empty();
    case Accepts::kRecord:
      if (AsRecord(bare) != nullptr) return bare;
      return AsRecord(value) != nullptr ? value : Value::Empty();
    default:
      return bare.IsUndefined() ? Value::Empty() : bare;
  }
}

Value CheckField(Vm& vm, const Op& op, const OpField& field, Value value) {
  if (field.accepts == Accepts::kAnything) return value;
  if (field.accepts == Accepts::kTruth) return Value::Bool(IsTrue(value));
  if (field.use == OpField::kOptional && Bare(value).IsNullish()) {
    return field.default_text.empty() ? Value() : String::FromLatin1(vm, field.default_text);
  }
  const Value converted = Convert(vm, field.accepts, value);
  if (converted.IsEmpty()) {
    FailKind(vm, "The " + Quoted(field.name) + " of " + std::string(op.name),
             Describe(field.accepts), Bare(value));
  }
  return converted;
}

}  // namespace

Value ReadField(Vm& vm, const Arguments& args) {
  const PropertyKey key = PropertyKey::FromRaw(args.values[1]);
  Value base = args.values[0];
  while (const Object* record = AsRecord(base)) {
    const uint32_t slot = record->shape()->Find(key);
    if (slot != PropertyTable::kNotFound) return record->slots()[slot];
    if (!record->Has(kStandsForValue)) return {};
    base = Bare(base);
  }
  if (const Array* array = AsArray(base)) {
    return key == vm.names().length ? Value::Integer(array->size()) : Value();
  }
  Fail(vm, "Cannot read the field " + Quoted(key.AsString()->ToUtf8(vm)) + " of a value that is " +
               KindOf(base) + ": only records and arrays have fields");
}

Value ReadElement(Vm& vm, const Arguments& args) {
  const Value base = Bare(args.values[0]);
  const Value index = Bare(args.values[1]);
  const Array* array = AsArray(base);
  if (array == nullptr) FailKind(vm, "The value before `[`", "an array", base);
  if (!IsNumeric(index)) FailKind(vm, "An index", "a number", index);
  const double position = NearestDouble(index);
  const bool present =
      position >= 0 && position < array->size() && position == std::floor(position);
  return present ? array->data()[static_cast<uint32_t>(position)] : Value();
}

Value ApplyOperator(Vm& vm, const Arguments& args) {
  const auto op = static_cast<Operator>(args.values[0].AsInt());
  const Value left = Bare(args.values[1]);
  const Value right = Bare(args.values[2]);
  if (IsEquality(op)) return Value::Bool(AreEqual(vm, left, right) == (op == Operator::kEqual));
  if (op == Operator::kAdd && left.IsString() && right.IsString()) {
    return Join(vm, left.AsString(), right.AsString());
  }
  if (!IsNumeric(left) || !IsNumeric(right)) FailOperands(vm, op, left, right);
  return ApplyToNumbers(vm, op, NearestDouble(left), NearestDouble(right));
}

Value Truth(Vm& /*vm*/, const Arguments& args) {
  return Value::Bool(IsTrue(args.values[0]));
}

Value RequireArray(Vm& vm, const Arguments& args) {
  const Value array = Bare(args.values[0]);
  if (AsArray(array) == nullptr) {
    FailKind(vm, "The last argument of map, filter or reduce", "an array", array);
  }
  return array;
}

Value FailMissingArgument(Vm& vm, const Arguments& /*args*/) {
  Fail(vm, "has no value: its argument was left out or is missing, and it has no default");
}

Value FailUnassigned(Vm& vm, const Arguments& /*args*/) {
  Fail(vm, "has no value: only a branch that was not taken assigns it");
}

Value RunOp(Vm& vm, const Arguments& args) {
  const Op& op = AllOps()[args.values[0].AsInt()];
  std::array<Value, kMaxOpFields> inputs;
  for (size_t i = 0; i < op.fields.size(); ++i) {
    inputs[i] = CheckField(vm, op, op.field(i), args.values[2 + i]);
  }
  std::array<Value, kMaxOpResults> outputs;
  op.run(vm, inputs, outputs);
  if (op.effect == Effect::kRequest) return outputs[0];
  Object* result = Object::New(vm, args.values[1].AsPointer<Shape>(),
                               std::span(outputs).first(op.results.size()));
  if (op.ResultStandsForValue()) result->flags |= kStandsForValue;
  return result;
}

Value ReadReply(Vm& vm, const Arguments& args) {
  Object* reply = AsRecord(args.values[1]);
  if (reply == nullptr) FailKind(vm, "The reply to httpRequest", "{status, body}", args.values[1]);
  Value fields[] = {FieldOf(vm, reply, "status"), FieldOf(vm, reply, "body")};
  if (fields[1].IsNullish()) fields[1] = vm.empty_string();
  if (!fields[0].IsNumber()) FailKind(vm, "The `status` of a reply", "a number", fields[0]);
  if (!fields[1].IsString()) FailKind(vm, "The `body` of a reply", "a string", fields[1]);
  return Object::New(vm, args.values[0].AsPointer<Shape>(), fields);
}

Value CallTool(Vm& vm, const Arguments& args) {
  Object* fields = args.values[1].AsObject();
  for (Value& field : std::span(fields->slots(), fields->shape()->count())) field = Bare(field);
  return vm.host().StartCall(args.values[0].AsString()->ToUtf8(vm), args.From(1));
}

}  // namespace sandglass::safescript::natives
