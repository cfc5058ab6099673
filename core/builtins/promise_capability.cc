#include "core/builtins/promise_capability.h"

#include "core/vm/function.h"
#include "core/vm/promise.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// An executor that keeps its two arguments as its captures.
Value KeepResolvers(Vm& vm, const Arguments& args) {
  NativeFunction* self = args.callee;
  if (!self->capture(0).IsUndefined() || !self->capture(1).IsUndefined()) {
    ThrowTypeError(vm, "a promise's executor was called twice");
  }
  self->capture(0) = args[0];
  self->capture(1) = args[1];
  return {};
}

}  // namespace

PromiseCapability PromiseCapability::New(Vm& vm, Value constructor) {
  vm.Charge(4);
  if (IsPromiseConstructor(vm, constructor)) {
    Promise* promise = Promise::New(vm);
    const Promise::Resolvers resolvers = promise->NewResolvers(vm);
    return {promise, resolvers.resolve, resolvers.reject};
  }
  NativeFunction* executor =
      NativeFunction::New(vm, &KeepResolvers, vm.empty_string(), 2, {Value(), Value()});
  const Value promise = Construct(vm, constructor, {executor});
  if (!IsCallable(executor->capture(0)) || !IsCallable(executor->capture(1))) {
    ThrowTypeError(vm, "a promise's constructor did not give its executor two functions");
  }
  return {promise, executor->capture(0), executor->capture(1)};
}

void PromiseCapability::Settle(Vm& vm, Completion outcome) const {
  Call(vm, outcome.threw ? reject : resolve, {}, {outcome.value});
}

bool IsPromiseConstructor(const Vm& vm, Value constructor) {
  return constructor == Value(vm.realm()[Intrinsic::kPromise].constructor);
}

Value InvokeThen(Vm& vm, Value promise, std::initializer_list<Value> handlers) {
  return Call(vm, GetProperty(vm, promise, vm.names().then), promise, handlers);
}

}  // namespace sandglass
