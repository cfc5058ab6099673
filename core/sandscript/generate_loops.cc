// Loops and iterators. Each loop has its test at the bottom, so that a turn takes one jump.

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {

void CodeGenerator::EmitLoop(const Loop& loop) {
  OpenScope(*loop.scope);
  if (loop.initializer != nullptr) {
    EmitStatement(*loop.initializer);
    RenewBoxes(*loop.scope);
  }
  Control end = NewControl(Control::Role::kBreak, control_);
  Control next = NewControl(Control::Role::kContinue, &end);
  const ScopedChange in_loop(control_, &next);
  const Label body = code_.NewLabel();
  const Label test = code_.NewLabel();
  if (loop.test != nullptr && loop.Is(Kind::kFor)) code_.Jump(test);
  code_.Bind(body);
  EmitStatement(*loop.body);
  code_.Bind(next.label);
  RenewBoxes(*loop.scope);
  if (loop.update != nullptr) EmitForEffect(*loop.update);
  code_.Bind(test);
  SetPosition(loop.start);
  if (loop.test != nullptr) {
    EmitBranch(*loop.test, true, body);
  } else {
    code_.Jump(body);
  }
  code_.Bind(end.label);
  CloseScope(*loop.scope);
}

// Gives the next turn of a `for` loop its own copies of the variables that closures share.
void CodeGenerator::RenewBoxes(const Scope& scope) {
  for (const Variable* variable : scope.variables) {
    if (variable->IsInRegister() || variable->IsReadOnly()) continue;
    const Temporaries temporaries(code_);
    code_.NewBox({variable->index}, Load(*variable, {}));
  }
}

void CodeGenerator::EmitForEach(const ForEach& loop) {
  OpenScope(*loop.scope);
  const bool enumerates = loop.Is(Kind::kForIn);
  const Register subject = code_.NewRegister();
  Operand iterable = Emit(*loop.subject, Target::Scratch(subject));
  Quote(*loop.subject);
  if (enumerates) {
    code_.CallNative(subject, runtime::ToEnumeratedObject, {iterable});
    iterable = code_.NewRegister();
    code_.CallNative(iterable.reg(), runtime::EnumerateKeys, {subject});
  }
  const Iterator iterator = EmitOpenIterator(iterable, loop.is_await);
  const bool is_lexical = loop.declares == Token::kLet || loop.declares == Token::kConst;
  const Store store = is_lexical ? Store::kInitialize : Store::kAssign;
  const Register value = Resolve(TargetFor(*loop.target, store).IfScratch());

  Control end = NewControl(Control::Role::kBreak, control_);
  Control cleanup = NewControl(Control::Role::kCleanup, &end);
  Control next = NewControl(Control::Role::kContinue, &cleanup);
  const ScopedChange in_loop(control_, &end);
  code_.Jump(next.label);
  BeginCleanup(cleanup);
  control_ = &next;
  // A key that has been deleted in the meantime is skipped.
  if (enumerates) code_.JumpIf(BinaryOperator::kIn, value, subject, false, next.label);
  ResetScope(*loop.scope);
  EmitBinding(*loop.target, value, store);
  EmitStatement(*loop.body);
  const Label handler = EndCleanup(cleanup);

  code_.Bind(next.label);
  SetPosition(loop.start);
  EmitStep(iterator, value, cleanup.label);
  EmitIteratorExits(iterator, cleanup, handler);
  code_.Bind(end.label);
  CloseScope(*loop.scope);
}

CodeGenerator::Iterator CodeGenerator::EmitOpenIterator(Operand iterable, bool is_async) {
  const Iterator iterator{code_.NewRegister(2), is_async};
  if (is_async) {
    code_.CallNative(iterator.next(), runtime::GetAsyncIterator, {iterable});
    UnpackIterator(iterator);
  } else {
    code_.OpenIterator(iterator.record, iterable);
  }
  return iterator;
}

// From the pair that a native left in the register for `next`.
void CodeGenerator::UnpackIterator(Iterator iterator) {
  code_.Get(iterator.record, iterator.next(), Value::Int(0));
  code_.Get(iterator.next(), iterator.next(), Value::Int(1));
}

void CodeGenerator::EmitStep(Iterator iterator, Register value, Label has_value) {
  if (!iterator.is_async) {
    return code_.StepIterator(Stepper::kLoop, value, iterator.record, true, has_value);
  }
  const Label done = code_.NewLabel();
  code_.Call(value, iterator.next(), iterator.record, {});
  EmitDoneTest(value, /*is_async=*/true, true, done);
  code_.Get(value, value, Constant(names().value));
  code_.Jump(has_value);
  code_.Bind(done);
}

void CodeGenerator::EmitClose(Iterator iterator) {
  if (!iterator.is_async) return code_.CloseIterator(iterator.record);
  EmitReturnCall(iterator);
}

// Closes an iterator that is held as an object, with no IteratorRecord.
void CodeGenerator::EmitReturnCall(Iterator iterator) {
  const Temporaries temporaries(code_);
  const Register result = code_.NewRegister();
  const Label done = code_.NewLabel();
  code_.Get(result, iterator.record, Constant(names().return_));
  code_.JumpIf(Test::kNullish, result, true, done);
  code_.Call(result, result, iterator.record, {});
  if (iterator.is_async) code_.Await(result, result);
  CallRuntime(runtime::CheckIteratorResult, {result});
  code_.Bind(done);
}

void CodeGenerator::EmitCloseQuietly(Iterator iterator) {
  if (!iterator.is_async) return code_.CloseIteratorQuietly(iterator.record);
  const Temporaries temporaries(code_);
  const Label begin = code_.NewLabel();
  const Label end = code_.NewLabel();
  code_.Bind(begin);
  EmitReturnCall(iterator);
  code_.Bind(end);
  code_.AddHandler(begin, end, end, code_.NewRegister());
}

void CodeGenerator::EmitIteratorExits(Iterator iterator, const Control& cleanup, Label handler) {
  const Label done = code_.NewLabel();
  code_.Jump(done);
  for (const Control::Exit& exit : cleanup.exits) {
    code_.Bind(exit.stub);
    EmitClose(iterator);
    EmitJump(exit.destination, cleanup.value);
  }
  code_.Bind(handler);
  const Temporaries temporaries(code_);
  const Register origin = code_.NewRegister();
  code_.SaveThrowOrigin(origin);
  EmitCloseQuietly(iterator);
  code_.Rethrow(cleanup.value, origin);
  code_.Bind(done);
}

}  // namespace sandglass::sandscript
