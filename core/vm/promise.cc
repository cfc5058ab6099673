#include "core/vm/promise.h"

#include <algorithm>
#include <utility>

#include "core/vm/array.h"
#include "core/vm/errors.h"
#include "core/vm/function.h"
#include "core/vm/long_work.h"
#include "core/vm/vm.h"

namespace sandglass {

class JobQueue {
 public:
  static void Push(Vm& vm, Reaction* job) {
    job->next = nullptr;
    (vm.first_job_ == nullptr ? vm.first_job_ : vm.last_job_->next) = job;
    vm.last_job_ = job;
  }
  static Reaction* Pop(Vm& vm) {
    Reaction* const job = vm.first_job_;
    vm.first_job_ = std::exchange(job->next, nullptr);
    return job;
  }
  static bool IsEmpty(const Vm& vm) { return vm.first_job_ == nullptr; }

  // Promises that had no subscriber when they were rejected; null if there were none.
  static Array*& rejections(Vm& vm) { return vm.rejections_; }
};

namespace {

constexpr uint64_t kJobFuel = 2;

bool IsHandled(Value promise) {
  return promise.AsPointer<Promise>()->handled();
}

void TrackRejection(Vm& vm, Promise* promise) {
  Array*& rejections = JobQueue::rejections(vm);
  if (rejections == nullptr) rejections = Array::New(vm);
  if (rejections->size() == rejections->capacity()) {
    const std::span<Value> promises = rejections->elements();
    Pacer pacer(vm, kHashedEntriesPerPiece);
    const auto is_handled = [&](Value promise) {
      pacer.Count();
      return IsHandled(promise);
    };
    const size_t kept =
        std::remove_if(promises.begin(), promises.end(), is_handled) - promises.begin();
    rejections->Resize(vm, kept);
    rejections->Reserve(vm, 2 * kept);
  }
  rejections->Push(vm, promise);
}

void Schedule(Vm& vm, Reaction* reaction, Promise::State state, Value outcome) {
  if (state == Promise::State::kRejected) reaction->flags |= Reaction::kRejected;
  reaction->outcome = outcome;
  JobQueue::Push(vm, reaction);
}

// A resolver captures the promise, until either of the pair is called, and the other of the pair.
Promise* ClaimPromise(NativeFunction* resolver) {
  const Value promise = std::exchange(resolver->capture(0), Value());
  resolver->capture(1).AsPointer<NativeFunction>()->capture(0) = Value();
  return promise.IsUndefined() ? nullptr : promise.AsPointer<Promise>();
}

Value ResolveFunction(Vm& vm, const Arguments& args) {
  if (Promise* promise = ClaimPromise(args.callee)) promise->Resolve(vm, args[0]);
  return {};
}

Value RejectFunction(Vm& vm, const Arguments& args) {
  if (Promise* promise = ClaimPromise(args.callee)) promise->Reject(vm, args[0]);
  return {};
}

// Context: the two handlers, and the derived promise.
void RunThenHandler(Vm& vm, const Reaction& reaction) {
  const Value handler = reaction.context[reaction.rejected() ? 1 : 0];
  Completion completion = {reaction.outcome, reaction.rejected()};
  if (IsCallable(handler)) {
    completion = Attempt(vm, [&] { return CallOrRaise(vm, handler, Value(), {reaction.outcome}); });
  }
  auto* const derived = reaction.context[2].AsPointer<Promise>();
  if (completion.threw) {
    derived->Reject(vm, completion.value);
  } else {
    derived->Resolve(vm, completion.value);
  }
}

// Context: the promise, the thenable, and its `then`; undefined if it is the built-in one.
void FollowThenable(Vm& vm, const Reaction& job) {
  auto* const promise = job.context[0].AsPointer<Promise>();
  const Value thenable = job.context[1];
  Value then = job.context[2];
  if (then.IsUndefined()) {
    if (HasUsualShape(vm, thenable.AsObject(), Intrinsic::kPromise)) {
      return thenable.AsPointer<Promise>()->Then(vm, Value(), Value(), promise);
    }
    then = vm.realm()[Intrinsic::kPromise].prototype->Get(vm, vm.names().then);
  }
  const Promise::Resolvers resolvers = promise->NewResolvers(vm);
  const Completion completion = Attempt(vm, [&] {
    return Call(vm, then, thenable, {resolvers.resolve, resolvers.reject});
  });
  if (completion.threw) Call(vm, resolvers.reject, Value(), {completion.value});
}

}  // namespace

Reaction* Reaction::New(Vm& vm, ReactionHandler handler, Value first, Value second, Value third) {
  auto* reaction = vm.heap().Allocate<Reaction>(CellKind::kReaction);
  reaction->next = nullptr;
  reaction->handler = handler;
  reaction->outcome = Value();
  reaction->context[0] = first;
  reaction->context[1] = second;
  reaction->context[2] = third;
  return reaction;
}

Promise* Promise::New(Vm& vm) {
  auto* promise = vm.heap().Allocate<Promise>(CellKind::kObject);
  promise->Initialize(vm.realm()[Intrinsic::kPromise].instance_shape, nullptr);
  promise->outcome_ = Value();
  promise->reactions_ = nullptr;
  promise->state_ = State::kPending;
  promise->handled_ = false;
  return promise;
}

Promise* Promise::From(Vm& vm, Value value) {
  if (auto* promise = DynamicCast<Promise>(value)) {
    if (HasUsualShape(vm, promise, Intrinsic::kPromise)) return promise;
    const Value constructor = promise->Get(vm, vm.names().constructor);
    if (constructor == Value(vm.realm()[Intrinsic::kPromise].constructor)) return promise;
  }
  Promise* promise = New(vm);
  promise->Resolve(vm, value);
  return promise;
}

void Promise::Settle(Vm& vm, State state, Value outcome) {
  state_ = state;
  outcome_ = outcome;
  Reaction* oldest = nullptr;
  Pacer pacer(vm, kHashedEntriesPerPiece);
  while (reactions_ != nullptr) {
    pacer.Count();
    Reaction* const reaction = reactions_;
    reactions_ = std::exchange(reaction->next, oldest);
    oldest = reaction;
  }
  while (oldest != nullptr) {
    pacer.Count();
    Schedule(vm, std::exchange(oldest, oldest->next), state, outcome);
  }
}

void Promise::Resolve(Vm& vm, Value resolution) {
  if (!resolution.IsObject()) return Settle(vm, State::kFulfilled, resolution);
  if (resolution == Value(this)) {
    return Reject(
        vm, ErrorObject::New(vm, Intrinsic::kTypeError, "Chaining cycle detected for promise"));
  }
  Object* const object = resolution.AsObject();
  Completion then;
  if (!HasUsualShape(vm, object, Intrinsic::kPromise)) {
    then = Attempt(vm, [&] { return object->Get(vm, vm.names().then); });
    if (then.threw) return Reject(vm, then.value);
    if (!sandglass::IsCallable(then.value)) return Settle(vm, State::kFulfilled, resolution);
  }
  EnqueueJob(vm, Reaction::New(vm, &FollowThenable, this, resolution, then.value));
}

void Promise::Reject(Vm& vm, Value reason) {
  if (!handled_) TrackRejection(vm, this);
  Settle(vm, State::kRejected, reason);
}

Promise::Resolvers Promise::NewResolvers(Vm& vm) {
  NativeFunction* resolve =
      NativeFunction::New(vm, &ResolveFunction, vm.empty_string(), 1, {this, Value()});
  NativeFunction* reject =
      NativeFunction::New(vm, &RejectFunction, vm.empty_string(), 1, {this, resolve});
  resolve->capture(1) = reject;
  return {resolve, reject};
}

void Promise::Subscribe(Vm& vm, Reaction* reaction) {
  handled_ = true;
  if (state_ != State::kPending) return Schedule(vm, reaction, state_, outcome_);
  reaction->next = reactions_;
  reactions_ = reaction;
}

void Promise::Then(Vm& vm, Value on_fulfilled, Value on_rejected, Promise* derived) {
  Subscribe(vm, Reaction::New(vm, &RunThenHandler, on_fulfilled, on_rejected, derived));
}

void Await(Vm& vm, Value value, Reaction* reaction) {
  if (!value.IsObject()) return Schedule(vm, reaction, Promise::State::kFulfilled, value);
  Promise::From(vm, value)->Subscribe(vm, reaction);
}

void EnqueueJob(Vm& vm, Reaction* job) {
  JobQueue::Push(vm, job);
}

bool HasJobs(const Vm& vm) {
  return !JobQueue::IsEmpty(vm);
}

void RunNextJob(Vm& vm) {
  vm.Charge(kJobFuel);
  const Reaction* job = JobQueue::Pop(vm);
  job->handler(vm, *job);
}

Promise* FirstUnhandledRejection(Vm& vm) {
  if (const Array* rejections = JobQueue::rejections(vm)) {
    Pacer pacer(vm, kHashedEntriesPerPiece);
    for (const Value promise : rejections->elements()) {
      pacer.Count();
      if (!IsHandled(promise)) return promise.AsPointer<Promise>();
    }
  }
  return nullptr;
}

}  // namespace sandglass
