#include "core/vm/coroutine.h"

#include <algorithm>

#include "core/vm/interpreter.h"
#include "core/vm/opcodes.h"
#include "core/vm/promise.h"
#include "core/vm/rest_arguments.h"

namespace sandglass {
namespace {

using Delivery = Coroutine::Delivery;

bool IsAtYield(const Coroutine* coroutine) {
  return coroutine->state == CoroutineState::kYielded ||
         coroutine->state == CoroutineState::kYieldedResult;
}

// The coroutine of a generator that `next` can resume, or null.
Coroutine* ResumableCoroutine(Value generator) {
  const auto* object = DynamicCast<Generator>(generator);
  if (object == nullptr || object->coroutine->state >= CoroutineState::kRunning) return nullptr;
  return object->coroutine;
}

Value Deliver(Vm& vm, Delivery delivery, Value returned) {
  if (delivery == Delivery::kValue) return returned;
  return delivery == Delivery::kIteratorResult ? NewIteratorResult(vm, returned, true)
                                               : Value::Empty();
}

Value ResumeFromNative(Vm& vm, Coroutine* coroutine, ResumeMode mode, Value value,
                       Delivery delivery) {
  if (coroutine->state == CoroutineState::kRunning)
    ThrowTypeError(vm, "Generator is already running");
  if (coroutine->state == CoroutineState::kNotStarted && mode != ResumeMode::kNext) {
    coroutine->state = CoroutineState::kFinished;
  }
  if (coroutine->state == CoroutineState::kFinished) {
    if (mode == ResumeMode::kThrow) Throw(vm, value);
    return Deliver(vm, delivery, mode == ResumeMode::kReturn ? value : Value());
  }
  RecursionGuard::CheckNativeStack(vm);
  Frame* const caller = Interpreter::PushNativeCaller(vm);
  Frame* const frame =
      Interpreter::Resume(vm, caller, coroutine, mode, value, delivery, caller->result);
  return ThrowIfRaised(vm, Interpreter::Run(vm, caller, frame));
}

Value ResumeGenerator(Vm& vm, Value receiver, ResumeMode mode, Value value, Delivery delivery) {
  const auto* generator = DynamicCast<Generator>(receiver);
  if (generator == nullptr) {
    ThrowTypeError(vm, "a method of Generator was called on " + Describe(vm, receiver));
  }
  return ResumeFromNative(vm, generator->coroutine, mode, value, delivery);
}

void ResumeAfterAwait(Vm& vm, const Reaction& reaction) {
  auto* const coroutine = reaction.context[0].AsPointer<Coroutine>();
  const ResumeMode mode = reaction.rejected() ? ResumeMode::kThrow : ResumeMode::kNext;
  ResumeFromNative(vm, coroutine, mode, reaction.outcome, Delivery::kValue);
}

}  // namespace

CoroutineState StateOf(const Coroutine* coroutine) {
  return coroutine->state;
}

Value Resume(Vm& vm, Coroutine* coroutine, ResumeMode mode, Value value) {
  return ResumeFromNative(vm, coroutine, mode, value, Delivery::kValue);
}

Value Generator::Next(Vm& vm, const Arguments& args) {
  return ResumeGenerator(vm, args.this_value, ResumeMode::kNext, args[0],
                         Delivery::kIteratorResult);
}

Value Generator::Return(Vm& vm, const Arguments& args) {
  return ResumeGenerator(vm, args.this_value, ResumeMode::kReturn, args[0],
                         Delivery::kIteratorResult);
}

Value Generator::Throw(Vm& vm, const Arguments& args) {
  return ResumeGenerator(vm, args.this_value, ResumeMode::kThrow, args[0],
                         Delivery::kIteratorResult);
}

Value Generator::Step(Vm& vm, Value generator) {
  return ResumeGenerator(vm, generator, ResumeMode::kNext, Value(), Delivery::kValueOrEmpty);
}

Frame* Interpreter::EnterCoroutine(Vm& vm, Frame* caller, Closure* closure, Value this_value,
                                   std::span<const Value> arguments, Value* result) {
  const FunctionCode& code = *closure->code;
  vm.Charge(code.entry_fuel + code.register_count / 16);
  if (caller->depth >= Vm::kMaxCallDepth) PrepareCall(vm, caller, caller->top);
  const RestArguments rest(vm, code, arguments);
  Promise* const promise = code.kind == FunctionKind::kAsync ? Promise::New(vm) : nullptr;
  auto* const coroutine = vm.heap().Allocate<Coroutine>(
      CellKind::kCoroutine, sizeof(Coroutine) + code.register_count * sizeof(Value),
      code.register_count);
  coroutine->state = CoroutineState::kRunning;
  coroutine->delivery = Delivery::kValue;
  coroutine->promise = promise;
  Frame* const frame = &coroutine->frame;
  *frame = {caller, code.instructions, closure, result, caller->top, Value(), caller->depth + 1};
  std::fill_n(frame->registers(), code.register_count, Value());
  CopyArguments(code, this_value, arguments, frame->registers());
  rest.StoreIn(frame);
  return vm.frame_ = frame;
}

// A suspended frame's `pc` is just after the instruction that suspended it, at the jump that pays
// for what follows. That jump is taken here, which saves a dispatch.
Frame* Interpreter::Resume(Vm& vm, Frame* caller, Coroutine* coroutine, ResumeMode mode,
                           Value value, Delivery delivery, Value* result) {
  Frame* const frame = &coroutine->frame;
  const auto onward = ReadOperand<JumpOperand>(frame->pc + kOffsetOf<Opcode::kJump, 0>);
  vm.fuel_ -= 1 + (mode == ResumeMode::kNext ? onward.fuel : 0);
  if (vm.fuel_ < 0 || caller->depth >= Vm::kMaxCallDepth) PrepareCall(vm, caller, caller->top);
  const bool at_yield = IsAtYield(coroutine);
  const bool at_await = coroutine->state == CoroutineState::kAwaiting;
  coroutine->state = CoroutineState::kRunning;
  coroutine->delivery = delivery;
  frame->caller = caller;
  frame->result = result;
  frame->top = caller->top;
  frame->depth = caller->depth + 1;
  vm.frame_ = frame;

  if (at_await) {
    if (mode == ResumeMode::kThrow) return Unwind(vm, value);
    const uint16_t* await = frame->pc - kLengthOf<Opcode::kAwait>;
    frame->registers()[await[kOffsetOf<Opcode::kAwait, 0>]] = value;
  } else if (at_yield) {
    const uint16_t* yield = frame->pc - kLengthOf<Opcode::kYield>;
    frame->registers()[yield[kOffsetOf<Opcode::kYield, 0>]] = value;
    if (mode != ResumeMode::kNext) {
      const size_t offset =
          mode == ResumeMode::kThrow ? kOffsetOf<Opcode::kYield, 2> : kOffsetOf<Opcode::kYield, 3>;
      const auto jump = ReadOperand<JumpOperand>(yield + offset);
      frame->pc = yield + jump.distance;
      vm.fuel_ -= jump.fuel;
      return frame;
    }
  }
  frame->pc += kLengthOf<Opcode::kJump>;
  return frame;
}

Frame* Interpreter::Leave(Vm& vm, Frame* frame, CoroutineState state, Value value) {
  if (MayBePrepaid(vm, frame)) CountPrepaidFrame(vm, frame);
  Coroutine::Of(frame)->state = state;
  *frame->result = value;
  return vm.frame_ = frame->caller;
}

Frame* Interpreter::StartGenerator(Vm& vm, Frame* frame) {
  const bool is_async = frame->callee->code->kind == FunctionKind::kAsyncGenerator;
  Shape* const shape = InstanceShapeOf(
      vm, frame->callee, is_async ? Intrinsic::kAsyncGenerator : Intrinsic::kGenerator);
  Object* const object = Object::Allocate(vm, shape);
  if (is_async) {
    static_cast<AsyncGenerator*>(object)->coroutine = Coroutine::Of(frame);
  } else {
    static_cast<Generator*>(object)->coroutine = Coroutine::Of(frame);
  }
  return Leave(vm, frame, CoroutineState::kNotStarted, object);
}

Frame* Interpreter::Yield(Vm& vm, Frame* frame, Value value) {
  if (Coroutine::Of(frame)->delivery == Delivery::kIteratorResult)
    value = NewIteratorResult(vm, value, false);
  return Leave(vm, frame, CoroutineState::kYielded, value);
}

Frame* Interpreter::YieldResult(Vm& vm, Frame* frame, Value result) {
  if (Coroutine::Of(frame)->delivery != Delivery::kValueOrEmpty) {
    return Leave(vm, frame, CoroutineState::kYieldedResult, result);
  }
  // It is the consumer that reads the result, and that sees whatever its getters throw.
  Value* const destination = frame->result;
  Frame* const caller = Leave(vm, frame, CoroutineState::kYieldedResult, Value());
  *destination = ValueOfIteratorResult(vm, result);
  return caller;
}

Frame* Interpreter::FinishGenerator(Vm& vm, Frame* frame, Value value) {
  return Leave(vm, frame, CoroutineState::kFinished,
               Deliver(vm, Coroutine::Of(frame)->delivery, value));
}

Frame* Interpreter::Await(Vm& vm, Frame* frame, Value value) {
  Coroutine* const coroutine = Coroutine::Of(frame);
  sandglass::Await(vm, value, Reaction::New(vm, &ResumeAfterAwait, Value::Internal(coroutine)));
  return Leave(vm, frame, CoroutineState::kAwaiting, coroutine->promise);
}

Frame* Interpreter::SettleAsync(Vm& vm, Frame* frame, Completion completion) {
  Promise* const promise = Coroutine::Of(frame)->promise;
  if (completion.threw) {
    promise->Reject(vm, completion.value);
  } else {
    promise->Resolve(vm, completion.value);
  }
  return Leave(vm, frame, CoroutineState::kFinished, promise);
}

Frame* Interpreter::CallNext(Vm& vm, Frame* frame, Value generator, Value sent, Value* result) {
  if (Coroutine* coroutine = ResumableCoroutine(generator)) {
    return Resume(vm, frame, coroutine, ResumeMode::kNext, sent, Delivery::kIteratorResult, result);
  }
  *result = ResumeGenerator(vm, generator, ResumeMode::kNext, sent, Delivery::kIteratorResult);
  return frame;
}

// A generator that runs in the dispatch loop cannot mark its record as done when it ends.
Frame* Interpreter::StepIterator(Vm& vm, Frame* frame, Stepper stepper, IteratorRecord& record,
                                 Value* result) {
  const auto* next = DynamicCast<NativeFunction>(record.next);
  Coroutine* const coroutine = next != nullptr && next->native == &Generator::Next
                                   ? ResumableCoroutine(record.iterator)
                                   : nullptr;
  if (coroutine != nullptr && stepper == Stepper::kLoop) {
    return Resume(vm, frame, coroutine, ResumeMode::kNext, Value(), Delivery::kValueOrEmpty,
                  result);
  }
  *result = record.Step(vm);
  return frame;
}

}  // namespace sandglass
