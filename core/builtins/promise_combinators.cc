// Promise.all, allSettled, any and race.

#include "core/builtins/installers.h"
#include "core/builtins/promise_capability.h"
#include "core/builtins/receiver.h"
#include "core/vm/array.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

// Which outcomes a combinator records. Any other settles its promise at once.
struct Rule {
  bool Records(bool rejected) const { return rejected ? reasons : values; }
  bool RecordsAny() const { return values || reasons; }

  bool values;
  bool reasons;
};

// {status, value} or {status, reason}
Object* DescribeOutcome(Vm& vm, Completion outcome) {
  vm.Charge(4);
  Object* entry = Object::New(vm);
  entry->Add(vm, vm.names().status, vm.Key(outcome.threw ? "rejected" : "fulfilled").raw());
  entry->Add(vm, outcome.threw ? vm.names().reason : vm.names().value, outcome.value);
  return entry;
}

// One call of a combinator. To the collector it is an array of values.
template <Rule kRule>
class Combination : public ValueArray {
 public:
  static Value Start(Vm& vm, const Arguments& args) {
    const PromiseCapability capability = PromiseCapability::New(vm, args.this_value);
    const Value fields[] = {capability.resolve, capability.reject, Array::New(vm), Value::Int(1)};
    auto* self = static_cast<Combination*>(ValueArray::New(vm, kFieldCount, fields));
    const Completion completion = Attempt(vm, [&] {
      self->WatchAll(vm, args.this_value, args[0]);
      return Value();
    });
    if (completion.threw) capability.Settle(vm, completion);
    return capability.promise;
  }

 private:
  enum Field {
    kResolve,
    kReject,
    kResults,  // An array with a hole for each outcome still to come.
    kPending,  // The number of those, and one more until the iterable ends.
    kFieldCount,
  };

  Array* results() { return data()[kResults].template AsPointer<Array>(); }
  int32_t pending() { return data()[kPending].AsInt(); }
  Value resolver(bool rejected) { return data()[rejected ? kReject : kResolve]; }

  void WatchAll(Vm& vm, Value constructor, Value iterable) {
    const bool is_usual = IsPromiseConstructor(vm, constructor);
    const Value convert =
        is_usual ? Value() : RequireFunction(vm, GetProperty(vm, constructor, vm.names().resolve));
    ForEachValue(vm, iterable, [&](Value item) {
      vm.Charge(2);
      const Value index = Value::Integer(results()->size());
      if (kRule.RecordsAny()) results()->Push(vm, Value::Empty());
      const Value promise =
          is_usual ? Promise::From(vm, item) : Call(vm, convert, constructor, {item});
      if (kRule.RecordsAny()) data()[kPending] = Value::Int(pending() + 1);
      if (is_usual && HasUsualShape(vm, promise.AsObject(), Intrinsic::kPromise)) {
        Reaction* reaction = Reaction::New(vm, &OnSettled, Value::Internal(this), index);
        promise.AsPointer<Promise>()->Subscribe(vm, reaction);
      } else {
        InvokeThen(vm, promise, {NewHandler(vm, index, false), NewHandler(vm, index, true)});
      }
    });
    if (kRule.RecordsAny()) CountDown(vm, /*in_iteration=*/true);
  }

  Value NewHandler(Vm& vm, Value index, bool rejected) {
    if (!kRule.Records(rejected)) return resolver(rejected);
    return NativeFunction::New(vm, &OnHandlerCalled, vm.empty_string(), 1,
                               {Value::Internal(this), index, Value::Bool(rejected)});
  }

  static void OnSettled(Vm& vm, const Reaction& reaction) {
    auto* self = reaction.context[0].AsPointer<Combination>();
    if (kRule.Records(reaction.rejected())) {
      self->Record(vm, reaction.context[1].AsInt(), {reaction.outcome, reaction.rejected()});
    } else {
      Call(vm, self->resolver(reaction.rejected()), {}, {reaction.outcome});
    }
  }

  static Value OnHandlerCalled(Vm& vm, const Arguments& args) {
    NativeFunction* handler = args.callee;
    auto* self = handler->capture(0).AsPointer<Combination>();
    return self->Record(vm, handler->capture(1).AsInt(), {args[0], handler->capture(2).AsBool()});
  }

  Value Record(Vm& vm, int32_t index, Completion outcome) {
    // A thenable may call back again, even once the results are in a script's hands.
    if (pending() == 0 || !results()->data()[index].IsEmpty()) return {};
    const Value result =
        kRule.values && kRule.reasons ? DescribeOutcome(vm, outcome) : outcome.value;
    results()->data()[index] = result;
    return CountDown(vm, /*in_iteration=*/false);
  }

  Value CountDown(Vm& vm, bool in_iteration) {
    data()[kPending] = Value::Int(pending() - 1);
    if (pending() > 0) return {};
    if (kRule.values) return Call(vm, resolver(false), {}, {results()});
    Object* error = ErrorObject::New(vm, Intrinsic::kAggregateError, "All promises were rejected");
    error->Add(vm, vm.names().errors, results(), kMethodAttributes);
    if (in_iteration) Throw(vm, error);
    return Call(vm, resolver(true), {}, {error});
  }
};

constexpr Method kCombinators[] = {
    {"all", 1, &Combination<Rule{.values = true, .reasons = false}>::Start},
    {"allSettled", 1, &Combination<Rule{.values = true, .reasons = true}>::Start},
    {"any", 1, &Combination<Rule{.values = false, .reasons = true}>::Start},
    {"race", 1, &Combination<Rule{.values = false, .reasons = false}>::Start},
};

}  // namespace

void InstallPromiseCombinators(RealmBuilder& realm) {
  realm.AddMethods(realm.constructor(Intrinsic::kPromise), kCombinators);
}

}  // namespace sandglass
