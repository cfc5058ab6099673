#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/array.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

ErrorObject* NewError(Vm& vm, Intrinsic id, Value new_target, Value message, Value options) {
  ErrorObject* error = ErrorObject::New(vm, InstanceShape(vm, id, new_target));
  if (!message.IsUndefined()) {
    error->Add(vm, vm.names().message, ToString(vm, message), kMethodAttributes);
  }
  const PropertyKey cause = vm.names().cause;
  if (options.IsObject() && options.AsObject()->HasProperty(vm, cause)) {
    error->Add(vm, cause, options.AsObject()->Get(vm, cause), kMethodAttributes);
  }
  return error;
}

template <Intrinsic kId>
Value Constructor(Vm& vm, const Arguments& args) {
  return NewError(vm, kId, args.new_target, args[0], args[1]);
}

Value AggregateConstructor(Vm& vm, const Arguments& args) {
  ErrorObject* error = NewError(vm, Intrinsic::kAggregateError, args.new_target, args[1], args[2]);
  Array* errors = Array::New(vm);
  AppendAll(vm, errors, args[0]);
  error->Add(vm, vm.names().errors, errors, kMethodAttributes);
  return error;
}

// "Name: message"
String* Summarize(Vm& vm, Value receiver) {
  Object* error = RequireObject(vm, receiver, "an error");
  const auto read = [&](PropertyKey key, std::string_view fallback) {
    const Value value = error->Get(vm, key);
    return value.IsUndefined() ? String::FromLatin1(vm, fallback) : ToString(vm, value);
  };
  String* name = read(vm.names().name, "Error");
  String* message = read(vm.names().message, "");
  if (name->length() == 0) return message;
  if (message->length() == 0) return name;
  return String::Concat(vm, String::Concat(vm, name, String::FromLatin1(vm, ": ")), message);
}

Value ToText(Vm& vm, const Arguments& args) {
  return Summarize(vm, args.this_value);
}

// The calls are left out: the host reports them when an error ends the run.
Value GetStack(Vm& vm, const Arguments& args) {
  const bool is_error = DynamicCast<ErrorObject>(args.this_value) != nullptr;
  return is_error ? Value(Summarize(vm, args.this_value)) : Value();
}

Value SetStack(Vm& vm, const Arguments& args) {
  RequireObject(vm, args.this_value, "an error")
      ->Define(vm, vm.names().stack, args[0], kMethodAttributes);
  return {};
}

// Not in the standard, but many error classes call it.
Value CaptureStackTrace(Vm& vm, const Arguments& args) {
  String* stack = Summarize(vm, args[0]);
  args[0].AsObject()->Define(vm, vm.names().stack, stack, kMethodAttributes);
  return {};
}

constexpr Method kMethods[] = {{"toString", 0, &ToText}};
constexpr Getter kGetters[] = {{"stack", &GetStack, &SetStack}};
constexpr Method kStatics[] = {{"captureStackTrace", 2, &CaptureStackTrace}};

template <Intrinsic kId>
constexpr ClassDefinition Subtype(std::string_view name, Native constructor = &Constructor<kId>,
                                  uint32_t length = 1) {
  return {.id = kId,
          .name = name,
          .constructor = constructor,
          .length = length,
          .parent = Intrinsic::kError};
}

constexpr ClassDefinition kTypes[] = {
    {.id = Intrinsic::kError,
     .name = "Error",
     .constructor = &Constructor<Intrinsic::kError>,
     .length = 1,
     .methods = kMethods,
     .getters = kGetters,
     .statics = kStatics},
    Subtype<Intrinsic::kAggregateError>("AggregateError", &AggregateConstructor, 2),
    Subtype<Intrinsic::kEvalError>("EvalError"),
    Subtype<Intrinsic::kRangeError>("RangeError"),
    Subtype<Intrinsic::kReferenceError>("ReferenceError"),
    Subtype<Intrinsic::kSyntaxError>("SyntaxError"),
    Subtype<Intrinsic::kTypeError>("TypeError"),
    Subtype<Intrinsic::kUriError>("URIError"),
};

}  // namespace

void InstallError(RealmBuilder& realm) {
  Vm& vm = realm.vm();
  for (const ClassDefinition& type : kTypes) {
    realm.DefineClass(type);
    Object* prototype = realm.prototype(type.id);
    realm.AddValue(prototype, "name", realm.Key(type.name).raw(), kMethodAttributes);
    realm.AddValue(prototype, "message", vm.empty_string(), kMethodAttributes);
  }
}

}  // namespace sandglass
