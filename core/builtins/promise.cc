#include "core/vm/promise.h"

#include "core/builtins/installers.h"
#include "core/builtins/promise_capability.h"
#include "core/builtins/receiver.h"
#include "core/builtins/species.h"

namespace sandglass {
namespace {

Value Constructor(Vm& vm, const Arguments& args) {
  RequireNew(vm, args, "Promise");
  const Value executor = RequireFunction(vm, args[0]);
  vm.Charge(4);
  auto* promise = NewInstance<Promise>(vm, Intrinsic::kPromise, args.new_target);
  const Promise::Resolvers resolvers = promise->NewResolvers(vm);
  const Completion completion = Attempt(vm, [&] {
    return CallOrRaise(vm, executor, {}, {resolvers.resolve, resolvers.reject});
  });
  if (completion.threw) Call(vm, resolvers.reject, {}, {completion.value});
  return promise;
}

// A new promise of that class, with this outcome.
Value NewSettled(Vm& vm, Value constructor, Completion outcome) {
  const PromiseCapability capability = PromiseCapability::New(vm, constructor);
  capability.Settle(vm, outcome);
  return capability.promise;
}

Value ToPromise(Vm& vm, Value constructor, Value value) {
  if (IsPromiseConstructor(vm, constructor)) return Promise::From(vm, value);
  auto* promise = DynamicCast<Promise>(value);
  if (promise != nullptr && promise->Get(vm, vm.names().constructor) == constructor) return value;
  return NewSettled(vm, constructor, {value});
}

Value Resolve(Vm& vm, const Arguments& args) {
  return ToPromise(vm, RequireObject(vm, args.this_value, "'this' of Promise.resolve"), args[0]);
}

Value Reject(Vm& vm, const Arguments& args) {
  return NewSettled(vm, args.this_value, {args[0], true});
}

Value Try(Vm& vm, const Arguments& args) {
  const PromiseCapability capability = PromiseCapability::New(vm, args.this_value);
  capability.Settle(vm, Attempt(vm, [&] { return CallOrRaise(vm, args[0], {}, args.From(1)); }));
  return capability.promise;
}

Value WithResolvers(Vm& vm, const Arguments& args) {
  const PromiseCapability capability = PromiseCapability::New(vm, args.this_value);
  Object* result = Object::New(vm);
  result->Add(vm, vm.Key("promise"), capability.promise);
  result->Add(vm, vm.names().resolve, capability.resolve);
  result->Add(vm, vm.Key("reject"), capability.reject);
  return result;
}

// The context is the two handlers, and the derived promise's [resolve, reject].
void SettleSubclass(Vm& vm, const Reaction& reaction) {
  const Value handler = reaction.context[reaction.rejected() ? 1 : 0];
  const Value* resolvers = reaction.context[2].AsPointer<ValueArray>()->data();
  Completion outcome{reaction.outcome, reaction.rejected()};
  if (IsCallable(handler)) {
    outcome = Attempt(vm, [&] { return CallOrRaise(vm, handler, {}, {reaction.outcome}); });
  }
  PromiseCapability{.resolve = resolvers[0], .reject = resolvers[1]}.Settle(vm, outcome);
}

Value Then(Vm& vm, const Arguments& args) {
  auto* self = ThisAs<Promise>(vm, args.this_value);
  const Value species = SpeciesConstructor(vm, self, Intrinsic::kPromise);
  if (IsPromiseConstructor(vm, species)) {
    Promise* derived = Promise::New(vm);
    self->Then(vm, args[0], args[1], derived);
    return derived;
  }
  const PromiseCapability derived = PromiseCapability::New(vm, species);
  const Value resolvers =
      Value::Internal(ValueArray::New(vm, 2, {{derived.resolve, derived.reject}}));
  self->Subscribe(vm, Reaction::New(vm, &SettleSubclass, args[0], args[1], resolvers));
  return derived.promise;
}

Value Catch(Vm& vm, const Arguments& args) {
  return InvokeThen(vm, args.this_value, {Value(), args[0]});
}

Value ReturnCapture(Vm& /*vm*/, const Arguments& args) {
  return args.callee->capture(0);
}

Value ThrowCapture(Vm& vm, const Arguments& args) {
  Throw(vm, args.callee->capture(0));
}

// Captures the function given to `finally`, and the species. `kPassOn` repeats the outcome.
template <Native kPassOn>
Value RunFinally(Vm& vm, const Arguments& args) {
  const Value result = Call(vm, args.callee->capture(0), {});
  const Value promise = ToPromise(vm, args.callee->capture(1), result);
  return InvokeThen(vm, promise,
                    {NativeFunction::New(vm, kPassOn, vm.empty_string(), 0, {args[0]})});
}

Value Finally(Vm& vm, const Arguments& args) {
  Object* self = RequireObject(vm, args.this_value, "a promise");
  const Value species = SpeciesConstructor(vm, self, Intrinsic::kPromise);
  if (!IsCallable(args[0])) return InvokeThen(vm, self, {args[0], args[0]});
  vm.Charge(4);
  const auto handler = [&](Native native) {
    return NativeFunction::New(vm, native, vm.empty_string(), 1, {args[0], species});
  };
  return InvokeThen(vm, self,
                    {handler(&RunFinally<ReturnCapture>), handler(&RunFinally<ThrowCapture>)});
}

constexpr Method kMethods[] = {{"catch", 1, &Catch}, {"finally", 1, &Finally}, {"then", 2, &Then}};

constexpr Method kStatics[] = {
    {"reject", 1, &Reject},
    {"resolve", 1, &Resolve},
    {"try", 1, &Try},
    {"withResolvers", 0, &WithResolvers},
};

}  // namespace

void InstallPromise(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kPromise,
                     .name = "Promise",
                     .constructor = &Constructor,
                     .length = 1,
                     .tagged = true,
                     .species = true,
                     .methods = kMethods,
                     .statics = kStatics});
}

}  // namespace sandglass
