// Jumps, returns and exceptions. A jump out of a `finally` or a `for...of` goes to a stub after the
// guarded code, which cleans up and then carries on with the jump.

#include "core/sandscript/code_generator.h"
#include "core/sandscript/compile_error.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {

CodeGenerator::Control CodeGenerator::NewControl(Control::Role role, Control* outer) {
  return {.role = role, .outer = outer, .label = code_.NewLabel()};
}

void CodeGenerator::BeginCleanup(Control& cleanup) {
  cleanup.value = code_.NewRegister();
  control_ = &cleanup;
  code_.Bind(cleanup.label);
}

Label CodeGenerator::EndCleanup(const Control& cleanup) {
  const Label end = code_.NewLabel();
  const Label handler = code_.NewLabel();
  code_.Bind(end);
  code_.AddHandler(cleanup.label, end, handler, cleanup.value);
  control_ = cleanup.outer;
  return handler;
}

// The parser has made sure that there is one.
const CodeGenerator::Control& CodeGenerator::DestinationOf(const Text& jump) const {
  const Control::Role role =
      jump.Is(Kind::kBreak) ? Control::Role::kBreak : Control::Role::kContinue;
  const Control* outermost_loop = nullptr;
  for (const Control* control = control_;; control = control->outer) {
    module_.jump_searches.Step(module_.position);
    if (control->role == Control::Role::kContinue) outermost_loop = control;
    if (jump.value == nullptr && control->role == role) return *control;
    if (jump.value != nullptr && control->name == jump.value) {
      return role == Control::Role::kBreak ? *control : *outermost_loop;
    }
  }
}

// A null destination returns from the function.
void CodeGenerator::EmitJump(const Control* destination, Operand returned) {
  Control* cleanup = control_;
  while (cleanup != destination && cleanup->role != Control::Role::kCleanup) {
    module_.jump_searches.Step(module_.position);
    cleanup = cleanup->outer;
  }
  if (cleanup == destination) {
    return destination != nullptr ? code_.Jump(destination->label) : EmitFinalReturn(returned);
  }
  if (destination == nullptr) code_.Move(cleanup->value, returned);
  for (const Control::Exit& exit : cleanup->exits) {
    module_.jump_searches.Step(module_.position);
    if (exit.destination == destination) return code_.Jump(exit.stub);
  }
  if (module_.spare_exits-- == 0) {
    Refuse(ErrorCode::kLimit, module_.position,
           {"Too many labelled jumps pass through nested loops and 'finally' blocks."});
  }
  cleanup->exits.Add(module_.arena, {destination, code_.NewLabel()});
  code_.Jump(cleanup->exits.back().stub);
}

void CodeGenerator::EmitReturn(const Unary& statement) {
  const Node* operand = statement.operand;
  if (operand == nullptr) return EmitJump(nullptr, Value());
  EmitReturnOf(*operand);
}

void CodeGenerator::EmitReturnOf(const Node& operand) {
  const Temporaries temporaries(code_);
  if (operand.Is(Kind::kConditional)) {
    const auto& conditional = operand.As<Conditional>();
    const Label alternate = code_.NewLabel();
    EmitBranch(*conditional.test, false, alternate);
    EmitReturnOf(*conditional.consequent);
    code_.Bind(alternate);
    return EmitReturnOf(*conditional.alternate);
  }
  Operand value = Emit(operand);
  SetPosition(operand.start);
  if (InAsyncGenerator()) {
    const Register awaited = code_.NewRegister();
    code_.Await(awaited, value);
    value = awaited;
  }
  EmitJump(nullptr, value);
}

void CodeGenerator::EmitThrow(const Unary& statement) {
  const Operand value = Emit(*statement.operand);
  SetPosition(statement.start);
  code_.Throw(value);
}

void CodeGenerator::EmitLabelled(const Labelled& statement) {
  Control end = NewControl(Control::Role::kLabel, control_);
  end.name = statement.label;
  const ScopedChange in_statement(control_, &end);
  EmitStatement(*statement.body);
  code_.Bind(end.label);
}

void CodeGenerator::EmitTry(const Try& statement) {
  if (statement.finalizer == nullptr) return EmitTryCatch(statement);
  // What to do after the finalizer: carry on, take the exit with that index, or else throw the
  // exception on, whose origin it then holds.
  constexpr Value kCarryOn = Value::Int(-1);
  const Register afterwards = code_.NewRegister();
  const Label finalizer = code_.NewLabel();
  const Label done = code_.NewLabel();

  Control cleanup = NewControl(Control::Role::kCleanup, control_);
  BeginCleanup(cleanup);
  EmitTryCatch(statement);
  const Label handler = EndCleanup(cleanup);
  code_.Move(afterwards, kCarryOn);
  code_.Jump(finalizer);
  for (uint32_t i = 0; i < cleanup.exits.size(); ++i) {
    code_.Bind(cleanup.exits[i].stub);
    code_.Move(afterwards, Value::Integer(i));
    code_.Jump(finalizer);
  }
  code_.Bind(handler);
  code_.SaveThrowOrigin(afterwards);

  code_.Bind(finalizer);
  EmitStatement(*statement.finalizer);
  code_.JumpIf(BinaryOperator::kStrictEqual, afterwards, kCarryOn, true, done);
  for (uint32_t i = 0; i < cleanup.exits.size(); ++i) {
    const Label other = code_.NewLabel();
    code_.JumpIf(BinaryOperator::kStrictEqual, afterwards, Value::Integer(i), false, other);
    EmitJump(cleanup.exits[i].destination, cleanup.value);
    code_.Bind(other);
  }
  code_.Rethrow(cleanup.value, afterwards);
  code_.Bind(done);
}

void CodeGenerator::EmitTryCatch(const Try& statement) {
  if (statement.handler == nullptr) return EmitStatement(*statement.body);
  const Temporaries temporaries(code_);
  const Label begin = code_.NewLabel();
  const Label end = code_.NewLabel();
  const Label handler = code_.NewLabel();
  const Label done = code_.NewLabel();
  code_.Bind(begin);
  EmitStatement(*statement.body);
  code_.Bind(end);
  code_.Jump(done);

  const Register exception = code_.NewRegister();
  code_.AddHandler(begin, end, handler, exception);
  code_.Bind(handler);
  OpenScope(*statement.scope);
  if (statement.parameter != nullptr)
    EmitBinding(*statement.parameter, exception, Store::kInitialize);
  EmitStatement(*statement.handler);
  CloseScope(*statement.scope);
  code_.Bind(done);
}

}  // namespace sandglass::sandscript
