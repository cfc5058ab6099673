#include "core/builtins/array_from_async.h"

#include "core/builtins/array_methods.h"
#include "core/builtins/async_iterator.h"
#include "core/builtins/receiver.h"
#include "core/vm/conversions.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

// One call of Array.fromAsync. To the collector it is an array of values.
class Gathering : public ValueArray {
 public:
  static Value Start(Vm& vm, const Arguments& args) {
    const Value fields[] = {Promise::New(vm), args[0], args[1], args[2], Value::Int(0)};
    auto* self = static_cast<Gathering*>(ValueArray::New(vm, kFieldCount, fields));
    self->Run<&Gathering::Open>(vm, args.this_value);
    return self->promise();
  }

 private:
  enum Field {
    kPromise,
    kSource,  // An asynchronous iterator, or else an array-like object.
    kMapper,
    kMapperThis,
    kCount,
    kResult,
    kNext,       // The iterator's method.
    kLength,     // A number for an array-like object.
    kMustClose,  // Whether a failure now would leave the iterator open.
    kFieldCount,
  };
  using Step = void (Gathering::*)(Vm&, Value);

  Value& at(Field field) { return data()[field]; }
  Promise* promise() { return at(kPromise).AsPointer<Promise>(); }
  uint64_t count() { return static_cast<uint64_t>(at(kCount).AsNumber()); }
  bool iterates() { return !at(kLength).IsNumber(); }
  ArrayLike result(Vm& vm) { return {vm, at(kResult).AsObject(), 0}; }

  template <Step kStep>
  void Run(Vm& vm, Value value) {
    const Completion completion = Attempt(vm, [&] {
      (this->*kStep)(vm, value);
      return Value();
    });
    if (completion.threw) Fail(vm, completion.value);
  }

  template <Step kStep>
  void AwaitThen(Vm& vm, Value value) {
    const ReactionHandler resume = [](Vm& vm, const Reaction& reaction) {
      auto* self = reaction.context[0].AsPointer<Gathering>();
      reaction.rejected() ? self->Fail(vm, reaction.outcome)
                          : self->Run<kStep>(vm, reaction.outcome);
    };
    Await(vm, value, Reaction::New(vm, resume, Value::Internal(this)));
  }

  void Open(Vm& vm, Value receiver) {
    if (!at(kMapper).IsUndefined()) RequireFunction(vm, at(kMapper));
    const Value items = at(kSource);
    if (const std::optional<IteratorRecord> source = TryOpenAsyncIterator(vm, items)) {
      at(kSource) = source->iterator;
      at(kNext) = source->next;
      at(kResult) = NewArrayOfConstructor(vm, receiver).object();
    } else {
      const ArrayLike array_like(vm, items);
      at(kSource) = array_like.object();
      at(kLength) = IndexValue(array_like.length());
      at(kResult) = NewArrayOfConstructor(vm, receiver, array_like.length()).object();
    }
    RequestItem(vm);
  }

  void RequestItem(Vm& vm) {
    vm.Charge(2);
    at(kMustClose) = Value::Bool(false);
    if (iterates()) return AwaitThen<&Gathering::Unwrap>(vm, Call(vm, at(kNext), at(kSource)));
    if (at(kCount).AsNumber() == at(kLength).AsNumber()) return Finish(vm);
    AwaitThen<&Gathering::Map>(vm, ArrayLike(vm, at(kSource).AsObject(), 0).Get(count()));
  }

  void Unwrap(Vm& vm, Value iterator_result) {
    const Value item = ValueOfIteratorResult(vm, iterator_result);
    if (item.IsEmpty()) return Finish(vm);
    at(kMustClose) = Value::Bool(true);
    Map(vm, item);
  }

  void Map(Vm& vm, Value item) {
    if (at(kMapper).IsUndefined()) return Store(vm, item);
    AwaitThen<&Gathering::Store>(vm, Call(vm, at(kMapper), at(kMapperThis), {item, at(kCount)}));
  }

  void Store(Vm& vm, Value element) {
    result(vm).Define(count(), element);
    at(kCount) = IndexValue(count() + 1);
    RequestItem(vm);
  }

  void Finish(Vm& vm) {
    result(vm).SetLength(count());
    promise()->Resolve(vm, at(kResult));
  }

  // Whatever closing the iterator comes to, `error` is the reason.
  void Fail(Vm& vm, Value error) {
    const ReactionHandler reject = [](Vm& vm, const Reaction& reaction) {
      reaction.context[0].AsPointer<Promise>()->Reject(vm, reaction.context[1]);
    };
    const Completion closing = Attempt(vm, [&] {
      if (at(kMustClose) != Value::Bool(true)) return Value();
      const Value close = GetMethod(vm, at(kSource), vm.names().return_);
      if (close.IsUndefined()) return Value();
      Await(vm, Call(vm, close, at(kSource)), Reaction::New(vm, reject, promise(), error));
      return close;
    });
    if (closing.threw || closing.value.IsUndefined()) promise()->Reject(vm, error);
  }
};

}  // namespace

Value ArrayFromAsync(Vm& vm, const Arguments& args) {
  return Gathering::Start(vm, args);
}

}  // namespace sandglass
