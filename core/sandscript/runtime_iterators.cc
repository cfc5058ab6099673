#include "core/builtins/async_iterator.h"
#include "core/sandscript/runtime.h"
#include "core/vm/array.h"
#include "core/vm/errors.h"
#include "core/vm/iteration.h"
#include "core/vm/vm.h"

namespace sandglass::sandscript::runtime {
namespace {

Value AsPair(Vm& vm, IteratorRecord record) {
  const Value pair[] = {record.iterator, record.next};
  return Array::New(vm, pair);
}

}  // namespace

Value GetIterator(Vm& vm, const Arguments& args) {
  return AsPair(vm, IteratorRecord::OpenAsObject(vm, args[0], Blame::kExpression));
}

Value GetAsyncIterator(Vm& vm, const Arguments& args) {
  return AsPair(vm, OpenAsyncIterator(vm, args[0]));
}

Value CheckIteratorResult(Vm& vm, const Arguments& args) {
  return RequireIteratorResult(vm, args[0]);
}

Value ThrowMissingThrowMethod(Vm& vm, const Arguments&) {
  ThrowTypeError(vm, "The iterator does not provide a 'throw' method");
}

}  // namespace sandglass::sandscript::runtime
