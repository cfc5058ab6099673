#include "core/vm/rest_arguments.h"

#include <algorithm>

#include "core/vm/array.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

Object* NewArgumentsObject(Vm& vm, std::span<const Value> arguments) {
  const Realm& realm = vm.realm();
  vm.Charge(4);
  Shape* const shape = Shape::Root(vm, kArgumentsClass, realm[Intrinsic::kObject].prototype);
  Object* const object = Object::Allocate(vm, shape, 3 + arguments.size());
  auto* const thrower = vm.heap().Allocate<Accessor>(CellKind::kAccessor);
  thrower->getter = realm.throw_type_error;
  thrower->setter = realm.throw_type_error;
  object->Add(vm, realm.names.length, Value::Number(arguments.size()), kMethodAttributes);
  object->Add(vm, realm.names.callee, Value::Internal(thrower), kAccessor);
  object->Add(vm, realm.symbols.iterator,
              realm[Intrinsic::kArray].prototype->Get(vm, realm.names.values), kMethodAttributes);
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    vm.Charge(2);
    object->Add(vm, PropertyKey::Index(index), arguments[index]);
  }
  return object;
}

}  // namespace

void RestArguments::Make(Vm& vm, const FunctionCode& code, std::span<const Value> arguments) {
  if (code.has_rest) {
    rest_ =
        Array::New(vm, arguments.subspan(std::min<size_t>(code.parameter_count, arguments.size())));
  }
  if (code.has_arguments) arguments_ = NewArgumentsObject(vm, arguments);
}

}  // namespace sandglass
