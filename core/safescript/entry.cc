// The edges of a run, where declared types count. They belong to the source that was sent, so this
// is no part of the shared bytecode.

#include <optional>
#include <string>

#include "core/safescript/code.h"
#include "core/safescript/linkage.h"
#include "core/safescript/values.h"
#include "core/vm/function.h"
#include "core/vm/long_work.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass::safescript {
namespace {

struct Mismatch {
  std::string path;  // From the parameter: "[1].id".
  Type::Kind expected;
  std::string found;
};

bool HasKind(Value value, Type::Kind kind) {
  // clang-format off
  switch (kind) {
    case Type::Kind::kString: return value.IsString();
    case Type::Kind::kNumber: return IsNumeric(value);
    case Type::Kind::kBoolean: return value.IsBool();
    case Type::Kind::kArray: return AsArray(value) != nullptr;
    default: return AsRecord(value) != nullptr;
  }
  // clang-format on
}

std::optional<Mismatch> FindMismatch(Vm& vm, const TextTable& texts, const Type& type,
                                     Value value) {
  if (!HasKind(value, type.kind)) return Mismatch{"", type.kind, KindOf(value)};
  if (type.kind == Type::Kind::kArray) {
    const std::span<const Value> elements = AsArray(value)->elements();
    const bool flat = type.element->kind < Type::Kind::kArray;
    vm.ChargeElements(elements.size());
    Pacer pacer(vm, kValuesPerPiece);
    for (size_t i = 0; i < elements.size(); ++i) {
      pacer.Count();
      if (flat && HasKind(elements[i], type.element->kind)) continue;
      std::optional<Mismatch> mismatch = FindMismatch(vm, texts, *type.element, elements[i]);
      if (!mismatch) continue;
      mismatch->path.insert(0, "[" + std::to_string(i) + "]");
      return mismatch;
    }
  }
  for (const Type::Field& field : type.fields) {
    vm.Charge(2);
    const Value member = FieldOf(vm, value.AsObject(), texts[field.name]);
    std::optional<Mismatch> mismatch = FindMismatch(vm, texts, *field.type, member);
    if (!mismatch) continue;
    mismatch->path.insert(0, "." + std::string(texts[field.name]));
    return mismatch;
  }
  return std::nullopt;
}

// Empty if the argument fits.
std::string CheckArgument(Vm& vm, const TextTable& texts, const ParameterSyntax& parameter,
                          Value argument) {
  constexpr std::string_view kKinds[] = {"a string", "a number", "a boolean", "an array",
                                         "a record"};
  const std::string_view name = texts[parameter.name];
  if (argument.IsUndefined()) {
    return parameter.default_value != nullptr ? "" : "The argument " + Quoted(name) + " is missing";
  }
  if (parameter.declared_type == nullptr) return {};
  const std::optional<Mismatch> mismatch =
      FindMismatch(vm, texts, *parameter.declared_type, argument);
  if (!mismatch) return {};
  return "The argument " + Quoted(std::string(name) + mismatch->path) + " must be " +
         std::string(kKinds[static_cast<size_t>(mismatch->expected)]) + ", but it is " +
         mismatch->found;
}

// Replaces op results with their values wherever the type asks for anything but a record. Copies
// only what changes, since a value may be shared.
Value Conform(Vm& vm, const TextTable& texts, const Type& type, Value value) {
  vm.Charge(1);
  if (type.kind != Type::Kind::kRecord) value = Bare(value);
  if (!HasKind(value, type.kind)) return value;
  Value copy = value;
  if (type.kind == Type::Kind::kArray) {
    const std::span<const Value> elements = AsArray(value)->elements();
    for (size_t i = 0; i < elements.size(); ++i) {
      const Value element = Conform(vm, texts, *type.element, elements[i]);
      if (element == elements[i]) continue;
      if (copy == value) copy = Array::New(vm, elements);
      AsArray(copy)->data()[i] = element;
    }
  }
  for (const Type::Field& field : type.fields) {
    const Value before = FieldOf(vm, value.AsObject(), texts[field.name]);
    const Value after = Conform(vm, texts, *field.type, before);
    if (after == before) continue;
    if (copy == value) {
      copy = Object::New(vm);
      CopyDataProperties(vm, copy.AsObject(), value);
    }
    copy.AsObject()->Define(vm, vm.Key(texts[field.name]), after);
  }
  return copy;
}

}  // namespace

Result<Value> Start(Vm& vm, const LinkedProgram& program, Value entry, uint32_t function,
                    Value arguments) {
  const Linkage& linkage = program.linkage();
  Object* record = AsRecord(arguments);
  if (record == nullptr) {
    return Failure{ErrorCode::kArgument,
                   "The arguments must be a JSON object, but they are " + KindOf(arguments)};
  }
  ValueList values(vm);
  for (const ParameterSyntax& parameter : linkage.entry().functions[function].parameters) {
    values.Push(FieldOf(vm, record, linkage.texts[parameter.name]));
    std::string complaint = CheckArgument(vm, linkage.texts, parameter, values.back());
    if (complaint.empty()) continue;
    return FailureIn(linkage.entry().file, parameter.offset, ErrorCode::kArgument,
                     std::move(complaint));
  }
  const Value functions = Call(vm, entry, Value());
  return Call(vm, AsArray(functions)->data()[function], functions, values.values());
}

Value Finish(Vm& vm, const LinkedProgram& program, uint32_t function, Value result) {
  const Linkage& linkage = program.linkage();
  const Type* type = linkage.entry().functions[function].declared_return_type;
  return type == nullptr ? result : Conform(vm, linkage.texts, *type, result);
}

}  // namespace sandglass::safescript
