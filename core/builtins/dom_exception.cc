#include "core/builtins/dom_exception.h"

#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"

namespace sandglass {
namespace {

struct LegacyCode {
  std::string_view name;
  int32_t code;
};

constexpr LegacyCode kLegacyCodes[] = {
    {"IndexSizeError", 1},
    {"HierarchyRequestError", 3},
    {"WrongDocumentError", 4},
    {"InvalidCharacterError", 5},
    {"NoModificationAllowedError", 7},
    {"NotFoundError", 8},
    {"NotSupportedError", 9},
    {"InUseAttributeError", 10},
    {"InvalidStateError", 11},
    {"SyntaxError", 12},
    {"InvalidModificationError", 13},
    {"NamespaceError", 14},
    {"InvalidAccessError", 15},
    {"TypeMismatchError", 17},
    {"SecurityError", 18},
    {"NetworkError", 19},
    {"AbortError", 20},
    {"URLMismatchError", 21},
    {"QuotaExceededError", 22},
    {"TimeoutError", 23},
    {"InvalidNodeTypeError", 24},
    {"DataCloneError", 25},
};

ErrorObject* NewException(Vm& vm, Value new_target, String* name, String* message) {
  ErrorObject* error =
      ErrorObject::New(vm, InstanceShape(vm, Intrinsic::kDomException, new_target));
  error->Add(vm, vm.names().message, message, kConfigurable);
  error->Add(vm, vm.names().name, name, kConfigurable);
  return error;
}

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "DOMException");
  String* message = args[0].IsUndefined() ? vm.empty_string() : ToString(vm, args[0]);
  String* name = args[1].IsUndefined() ? String::FromLatin1(vm, "Error") : ToString(vm, args[1]);
  return NewException(vm, args.new_target, name, message);
}

Value Code(Vm& vm, const Arguments& args) {
  const Value name = ThisAs<ErrorObject>(vm, args.this_value)->Get(vm, vm.names().name);
  const StringView text = ToString(vm, name)->View(vm);
  for (const LegacyCode& legacy : kLegacyCodes) {
    if (text == StringView::Latin1(legacy.name)) return Value::Int(legacy.code);
  }
  return Value::Int(0);
}

constexpr Getter kGetters[] = {{"code", &Code}};

}  // namespace

void ThrowDomException(Vm& vm, std::string_view name, std::string_view message) {
  Throw(vm, NewException(vm, {}, String::FromUtf8(vm, name), String::FromUtf8(vm, message)));
}

void InstallDomException(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kDomException,
                     .name = "DOMException",
                     .constructor = &Constructor,
                     .parent = Intrinsic::kError,
                     .instance_class = &ErrorObject::kClass,
                     .tagged = true,
                     .getters = kGetters});
}

}  // namespace sandglass
