#include "core/builtins/async_iterator.h"

#include "core/builtins/installers.h"
#include "core/builtins/iterator_protocol.h"
#include "core/vm/conversions.h"
#include "core/vm/coroutine.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

// Makes a synchronous iterator look asynchronous, by awaiting each of its values.
class Adapter : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const { tracer.VisitAll({{source.iterator, source.next}}); }

  IteratorRecord source;
};

const ObjectClass Adapter::kClass = ObjectClass::Of<Adapter>("Async-from-Sync Iterator");

// The context is the promise to settle, `done`, and the iterator to close on a rejection, if any.
void OnValueSettled(Vm& vm, const Reaction& reaction) {
  auto* answer = reaction.context[0].AsPointer<Promise>();
  if (!reaction.rejected()) {
    const bool done = reaction.context[1].AsBool();
    return answer->Resolve(vm, NewIteratorResult(vm, reaction.outcome, done));
  }
  if (reaction.context[2].IsObject()) IteratorRecord{reaction.context[2]}.CloseQuietly(vm);
  answer->Reject(vm, reaction.outcome);
}

void AwaitResult(Vm& vm, IteratorRecord source, ResumeMode mode, Value result, Promise* answer) {
  Object* fields = RequireObject(vm, result, "an iterator's result");
  const bool done = ToBoolean(fields->Get(vm, vm.names().done));
  const Value value = fields->Get(vm, vm.names().value);
  if (done || mode == ResumeMode::kReturn) source = {.next = Value::Empty()};
  CloseOnThrow(vm, source, [&] {
    Await(vm, value,
          Reaction::New(vm, &OnValueSettled, answer, Value::Bool(done), source.iterator));
    return Value();
  });
}

void Forward(Vm& vm, const Arguments& args, ResumeMode mode, Promise* answer) {
  IteratorRecord source = ThisAs<Adapter>(vm, args.this_value)->source;
  Value method = source.next;
  if (mode != ResumeMode::kNext) {
    const PropertyKey name = mode == ResumeMode::kThrow ? vm.names().throw_ : vm.names().return_;
    method = GetMethod(vm, source.iterator, name);
  }
  if (method.IsUndefined() && mode == ResumeMode::kReturn) {
    return answer->Resolve(vm, NewIteratorResult(vm, args[0], true));
  }
  if (method.IsUndefined() && mode == ResumeMode::kThrow) {
    source.Close(vm);
    ThrowTypeError(vm, "the iterator has no 'throw' method");
  }
  AwaitResult(vm, source, mode, Call(vm, method, source.iterator, args.From(0)), answer);
}

template <ResumeMode kMode>
Value Request(Vm& vm, const Arguments& args) {
  Promise* answer = Promise::New(vm);
  const Completion completion = Attempt(vm, [&] {
    Forward(vm, args, kMode, answer);
    return Value();
  });
  if (completion.threw) answer->Reject(vm, completion.value);
  return answer;
}

constexpr Method kMethods[] = {
    {"next", 1, &Request<ResumeMode::kNext>},
    {"return", 1, &Request<ResumeMode::kReturn>},
    {"throw", 1, &Request<ResumeMode::kThrow>},
};

}  // namespace

std::optional<IteratorRecord> TryOpenAsyncIterator(Vm& vm, Value iterable) {
  const auto find = [&](PropertyKey symbol) {
    return iterable.IsNullish() ? Value() : GetMethod(vm, iterable, symbol);
  };
  const Value open_async = find(vm.symbols().async_iterator);
  if (!open_async.IsUndefined()) return OpenWithMethod(vm, open_async, iterable);
  const Value open = find(vm.symbols().iterator);
  if (open.IsUndefined()) return std::nullopt;
  const IteratorRecord source = OpenWithMethod(vm, open, iterable);
  auto* adapter = NewInstance<Adapter>(vm, Intrinsic::kAsyncFromSyncIterator);
  adapter->source = source;
  return IteratorRecord::FromIterator(vm, adapter);
}

IteratorRecord OpenAsyncIterator(Vm& vm, Value iterable) {
  const std::optional<IteratorRecord> record = TryOpenAsyncIterator(vm, iterable);
  if (!record) ThrowTypeError(vm, Describe(vm, iterable) + " is not async iterable");
  return *record;
}

void InstallAsyncIterator(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kAsyncFromSyncIterator,
                     .parent = Intrinsic::kAsyncIterator,
                     .instance_class = &Adapter::kClass,
                     .methods = kMethods});
}

}  // namespace sandglass
