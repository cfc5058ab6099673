// `await`, `yield` and `yield*`.

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"

namespace sandglass::sandscript {

void CodeGenerator::EmitAwait(const Unary& await, Target target) {
  const Operand value = Emit(*await.operand, target.IfScratch());
  SetPosition(await.start);
  code_.Await(target.reg, value);
}

void CodeGenerator::EmitYield(const Unary& yield, Register result) {
  if (yield.op == Token::kStar) return EmitDelegation(yield, result);
  Operand value =
      yield.operand != nullptr ? Emit(*yield.operand, Target::Scratch(result)) : Value();
  SetPosition(yield.start);
  if (InAsyncGenerator()) {
    code_.Await(result, value);
    value = result;
  }
  const Label on_throw = code_.NewLabel();
  const Label on_return = code_.NewLabel();
  const Label resumed = code_.NewLabel();
  code_.Yield(result, value, on_throw, on_return);
  code_.Jump(resumed);
  code_.Bind(on_throw);
  code_.Throw(result);
  code_.Bind(on_return);
  if (InAsyncGenerator()) code_.Await(result, result);
  EmitJump(nullptr, result);
  code_.Bind(resumed);
}

// `result` holds by turns what the generator was resumed with, and what the inner iterator said.
void CodeGenerator::EmitDelegation(const Unary& yield, Register result) {
  const Operand iterable = Emit(*yield.operand, Target::Scratch(result));
  const Iterator inner{code_.NewRegister(2), function_.is_async};
  const Register method = code_.NewRegister();
  const Operand received[] = {result};
  const Label call = code_.NewLabel();
  const Label next = code_.NewLabel();
  const Label not_done = code_.NewLabel();
  const Label on_throw = code_.NewLabel();
  const Label on_return = code_.NewLabel();
  const Label done = code_.NewLabel();
  Quote(*yield.operand);
  code_.CallNative(inner.next(), inner.is_async ? runtime::GetAsyncIterator : runtime::GetIterator,
                   {iterable});
  UnpackIterator(inner);
  SetPosition(yield.start);
  code_.Move(result, Value());

  code_.Bind(next);
  code_.Move(method, inner.next());
  code_.Bind(call);
  code_.Call(result, method, inner.record, received);
  EmitDoneTest(result, inner.is_async, true, done);
  code_.Bind(not_done);
  if (inner.is_async) {
    code_.Get(result, result, Constant(names().value));
    code_.Yield(result, result, on_throw, on_return);
  } else {
    code_.YieldResult(result, result, on_throw, on_return);
  }
  code_.Jump(next);

  code_.Bind(on_throw);
  code_.Get(method, inner.record, Constant(names().throw_));
  code_.JumpIf(Test::kNullish, method, false, call);
  EmitReturnCall(inner);
  CallRuntime(runtime::ThrowMissingThrowMethod, {});

  code_.Bind(on_return);
  EmitDelegatedReturn(inner, result, on_throw, not_done);
  code_.Bind(done);
  code_.Get(result, result, Constant(names().value));
}

void CodeGenerator::EmitDelegatedReturn(Iterator inner, Register result, Label on_throw,
                                        Label not_done) {
  const Register method = code_.NewRegister();
  const Operand received[] = {result};
  const Label has_method = code_.NewLabel();
  if (inner.is_async) EmitAwaitOrJump(result, on_throw);
  code_.Get(method, inner.record, Constant(names().return_));
  code_.JumpIf(Test::kNullish, method, false, has_method);
  if (inner.is_async) code_.Await(result, result);
  EmitJump(nullptr, result);

  code_.Bind(has_method);
  code_.Call(result, method, inner.record, received);
  EmitDoneTest(result, inner.is_async, false, not_done);
  code_.Get(result, result, Constant(names().value));
  EmitJump(nullptr, result);
}

// Replaces `value` with what it settles to, and jumps if that is a rejection.
void CodeGenerator::EmitAwaitOrJump(Register value, Label on_throw) {
  const Label begin = code_.NewLabel();
  const Label end = code_.NewLabel();
  code_.Bind(begin);
  code_.Await(value, value);
  code_.Bind(end);
  code_.AddHandler(begin, end, on_throw, value);
}

void CodeGenerator::EmitDoneTest(Register result, bool is_async, bool outcome, Label label) {
  const Temporaries temporaries(code_);
  if (is_async) code_.Await(result, result);
  CallRuntime(runtime::CheckIteratorResult, {result});
  const Register done = code_.NewRegister();
  code_.Get(done, result, Constant(names().done));
  code_.JumpIf(Test::kTruthy, done, outcome, label);
}

}  // namespace sandglass::sandscript
