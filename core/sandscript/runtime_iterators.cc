#include "core/builtins/async_iterator.h"
#include "core/sandscript/runtime.h"
#include "core/vm/array.h"
#include "core/vm/diagnostics.h"
#include "core/vm/errors.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {

Value GetIterator(Vm& vm, const Arguments& args) {
  const Value method =
      args[0].IsNullish() ? Value() : GetMethod(vm, args[0], vm.symbols().iterator);
  if (method.IsUndefined()) ThrowNotIterable(vm, args[0], Blame::kExpression);
  const Value iterator = Call(vm, method, args[0]);
  if (!iterator.IsObject())
    ThrowTypeError(vm, "Result of the Symbol.iterator method is not an object");
  const Value pair[] = {iterator, iterator.AsObject()->Get(vm, vm.names().next)};
  return Array::New(vm, pair);
}

Value GetAsyncIterator(Vm& vm, const Arguments& args) {
  const IteratorRecord record = OpenAsyncIterator(vm, args[0]);
  const Value pair[] = {record.iterator, record.next};
  return Array::New(vm, pair);
}

Value CheckIteratorResult(Vm& vm, const Arguments& args) {
  if (args[0].IsObject()) return {};
  ThrowTypeError(vm, "Iterator result " + Describe(vm, args[0]) + " is not an object");
}

Value ThrowMissingThrowMethod(Vm& vm, const Arguments&) {
  ThrowTypeError(vm, "The iterator does not provide a 'throw' method");
}

}  // namespace sandglass::sandscript::runtime
