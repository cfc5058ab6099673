#include "core/safescript/op_rows.h"
#include "core/safescript/values.h"
#include "core/vm/array_extension.h"
#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass::safescript::ops {
namespace {

void Pick(Vm& vm, OpInputs in, OpOutputs out) {
  Object* record = in[0].AsObject();
  Object* wanted = Object::New(vm);
  for (const Value key : AsArray(in[1])->elements()) {
    vm.Charge(4);
    if (!Bare(key).IsString()) continue;
    vm.ChargeBytes(Bare(key).AsString()->length());
    wanted->Define(vm, ToPropertyKey(vm, Bare(key)), Value::Null());
  }
  Object* picked = Object::New(vm);
  ValueList keys(vm);
  record->OwnKeys(vm, keys);
  for (const Value raw : keys) {
    vm.Charge(2);
    const PropertyKey key = PropertyKey::FromRaw(raw);
    if (wanted->GetOwnProperty(vm, key)) picked->Add(vm, key, record->Get(vm, key));
  }
  out[0] = picked;
}

void Merge(Vm& vm, OpInputs in, OpOutputs out) {
  Object* merged = Object::New(vm);
  CopyDataProperties(vm, merged, in[0]);
  CopyDataProperties(vm, merged, in[1]);
  const Array* objects = AsArray(in[2]);
  for (const Value object : objects != nullptr ? objects->elements() : std::span<Value>()) {
    vm.Charge(1);
    if (Bare(object).IsNullish()) continue;
    if (AsRecord(object) == nullptr) FailKind(vm, "Each of merge's `objects`", "a record", object);
    CopyDataProperties(vm, merged, AsRecord(Bare(object)) != nullptr ? Bare(object) : object);
  }
  out[0] = merged;
}

void ArrayAppend(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = ExtendArray(vm, AsArray(in[0]), in[1]);
}

void Assert(Vm& vm, OpInputs in, OpOutputs out) {
  out[0] = in[0];
  if (in[0].AsBool()) return;
  String* message = TextOf(vm, in[1]);
  if (message == nullptr || message->length() == 0) Fail(vm, "assertion failed");
  // The string itself, by which a literal is known to hold no secret.
  ErrorObject* error = ErrorObject::New(vm, vm.realm()[Intrinsic::kError].instance_shape);
  error->Add(vm, vm.names().message, message);
  Throw(vm, error);
}

void Doc(Vm& /*vm*/, OpInputs /*in*/, OpOutputs /*out*/) {}

void Timestamp(Vm& vm, OpInputs /*in*/, OpOutputs out) {
  out[0] = Value::Number(vm.host().Now());
}

// clang-format off
constexpr Op kOps[] = {
    {"pick", Op::kPlain,
     {{"obj", Accepts::kRecord, Guess::kShared, OpField::kRequired, "object"},
      {"keys", Accepts::kArray, Guess::kStrings}},
     {Gives("obj", Guess::kShared)},
     1024, 1, Scaling::kConstant, {1, 16, Growth::kInputs}, &Pick},
    {"merge", Op::kPlain,
     {Optional({"a", Accepts::kRecord, Guess::kRecord}),
      Optional({"b", Accepts::kRecord, Guess::kRecord}),
      Optional({"objects", Accepts::kArray, Guess::kNothing})},
     {Gives("result", Guess::kShared)},
     2048, 1, Scaling::kConstant, {1, 16, Growth::kInputs}, &Merge},
    {"arrayAppend", Op::kPlain,
     {{"array", Accepts::kArray, Guess::kSharedArray},
      Optional({"element", Accepts::kAnything, Guess::kShared})},
     {Gives("array", Guess::kSharedArray)},
     1024, 1, Scaling::kConstant, {1, 16, Growth::kAppended}, &ArrayAppend},
    {"assert", Op::kTakesBare,
     {{"condition", Accepts::kTruth, Guess::kBoolean},
      Optional({"message", Accepts::kValue, Guess::kString})},
     {Gives("ok", Guess::kBoolean)},
     256, 1, Scaling::kConstant, {0, 16}, &Assert, Effect::kAssertion},
    {"doc", Op::kPlain,
     {},
     {},
     0, 0, Scaling::kConstant, {0, 2}, &Doc},
    {"timestamp", Op::kPlain,
     {},
     {Gives("timestamp", Guess::kNumber)},
     64, 1, Scaling::kConstant, {0, 40}, &Timestamp, Effect::kClock},
};
// clang-format on

}  // namespace

std::span<const Op> DataOps() {
  return kOps;
}

}  // namespace sandglass::safescript::ops
