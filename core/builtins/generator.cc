// The prototypes of generators and async generators.

#include "core/builtins/installers.h"
#include "core/builtins/receiver.h"
#include "core/vm/array.h"
#include "core/vm/coroutine.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

// Answers an async generator's requests in order. It is `busy` from when it takes up the first
// request until that is answered.
class RequestQueue {
 public:
  RequestQueue(Vm& vm, AsyncGenerator* generator) : vm_(vm), generator_(generator) {}

  void Add(ResumeMode mode, Value value, Promise* answer) {
    if (generator_->requests == nullptr) generator_->requests = Array::New(vm_, kFieldCount);
    for (const Value field : {Value::Int(static_cast<int32_t>(mode)), value, Value(answer)}) {
      generator_->requests->Push(vm_, field);
    }
    Drain();
  }

 private:
  enum Field { kMode, kValue, kAnswer, kFieldCount };

  Value First(Field field) const { return generator_->requests->data()[field]; }
  CoroutineState state() const { return StateOf(generator_->coroutine); }

  void Drain() {
    while (!generator_->busy && generator_->requests->size() > 0) {
      vm_.Charge(2);
      generator_->busy = true;
      const auto mode = static_cast<ResumeMode>(First(kMode).AsInt());
      const bool is_outside_body =
          state() == CoroutineState::kNotStarted || state() == CoroutineState::kFinished;
      if (mode == ResumeMode::kReturn && is_outside_body) {
        AwaitReturnValue();
      } else {
        Run(mode, First(kValue));
      }
    }
  }

  void Run(ResumeMode mode, Value value) {
    while (true) {
      const Completion step =
          Attempt(vm_, [&] { return Resume(vm_, generator_->coroutine, mode, value); });
      if (step.threw || state() != CoroutineState::kAwaiting) return Answer(step);
      const Completion waiting = TryAwait(step.value, &OnAwaited);
      if (!waiting.threw) return;
      mode = ResumeMode::kThrow;
      value = waiting.value;
    }
  }

  void AwaitReturnValue() {
    Resume(vm_, generator_->coroutine, ResumeMode::kReturn, {});
    const Completion waiting = TryAwait(First(kValue), &OnReturnValue);
    if (waiting.threw) Answer(waiting);
  }

  Completion TryAwait(Value value, ReactionHandler handler) {
    return Attempt(vm_, [&] {
      Await(vm_, value, Reaction::New(vm_, handler, generator_));
      return Value();
    });
  }

  void Answer(Completion outcome) {
    auto* answer = First(kAnswer).AsPointer<Promise>();
    generator_->requests->RemoveFront(kFieldCount);
    generator_->busy = false;
    if (outcome.threw) return answer->Reject(vm_, outcome.value);
    const bool done = state() == CoroutineState::kFinished;
    answer->Resolve(vm_, NewIteratorResult(vm_, outcome.value, done));
  }

  static void OnAwaited(Vm& vm, const Reaction& reaction) {
    RequestQueue queue(vm, reaction.context[0].AsPointer<AsyncGenerator>());
    queue.Run(reaction.rejected() ? ResumeMode::kThrow : ResumeMode::kNext, reaction.outcome);
    queue.Drain();
  }

  static void OnReturnValue(Vm& vm, const Reaction& reaction) {
    RequestQueue queue(vm, reaction.context[0].AsPointer<AsyncGenerator>());
    queue.Answer({reaction.outcome, reaction.rejected()});
    queue.Drain();
  }

  Vm& vm_;
  AsyncGenerator* generator_;
};

template <ResumeMode kMode>
Value Request(Vm& vm, const Arguments& args) {
  Promise* answer = Promise::New(vm);
  if (auto* generator = DynamicCast<AsyncGenerator>(args.this_value)) {
    RequestQueue(vm, generator).Add(kMode, args[0], answer);
  } else {
    const std::string message = Describe(vm, args.this_value) + " is not an async generator";
    answer->Reject(vm, ErrorObject::New(vm, Intrinsic::kTypeError, message));
  }
  return answer;
}

constexpr Method kMethods[] = {
    {"next", 1, &Generator::Next, &Generator::Step},
    {"return", 1, &Generator::Return},
    {"throw", 1, &Generator::Throw},
};

constexpr Method kAsyncMethods[] = {
    {"next", 1, &Request<ResumeMode::kNext>},
    {"return", 1, &Request<ResumeMode::kReturn>},
    {"throw", 1, &Request<ResumeMode::kThrow>},
};

// The prototype of a kind of generator function stands as the constructor of its generators.
void LinkPrototypes(RealmBuilder& realm, Intrinsic function, Intrinsic generator) {
  realm.AddValue(realm.prototype(function), "prototype", realm.prototype(generator), kConfigurable);
  realm.AddValue(realm.prototype(generator), "constructor", realm.prototype(function),
                 kConfigurable);
}

}  // namespace

void InstallGenerator(RealmBuilder& realm) {
  realm.DefineClass({.id = Intrinsic::kGenerator,
                     .name = "Generator",
                     .parent = Intrinsic::kIterator,
                     .tagged = true,
                     .methods = kMethods});
  LinkPrototypes(realm, Intrinsic::kGeneratorFunction, Intrinsic::kGenerator);
  realm.DefineClass({.id = Intrinsic::kAsyncGenerator,
                     .name = "AsyncGenerator",
                     .parent = Intrinsic::kAsyncIterator,
                     .tagged = true,
                     .methods = kAsyncMethods});
  LinkPrototypes(realm, Intrinsic::kAsyncGeneratorFunction, Intrinsic::kAsyncGenerator);
}

}  // namespace sandglass
