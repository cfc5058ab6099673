// Calls, `new` and `super(...)`.

#include <algorithm>

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {
namespace {

constexpr size_t kMaxQuotedBytes = 60;

bool NeedsArray(const List<Node*>& arguments) {
  return arguments.size() > FunctionBuilder::kMaxOperands ||
         std::any_of(arguments.begin(), arguments.end(),
                     [](const Node* argument) { return argument->Is(Kind::kSpread); });
}

}  // namespace

void CodeGenerator::EmitCall(const Call& call, Target target) {
  if (call.callee->Is(Kind::kSuper)) return EmitSuperCall(call, target.reg);
  const Callee callee = EmitCallee(*call.callee, call.writes, target.IfScratch());
  if (call.is_optional) code_.JumpIf(Test::kNullish, callee.function, true, chain_end_);
  if (NeedsArray(call.arguments)) {
    const Register arguments = code_.NewRegister();
    EmitArray(call.arguments, call.writes, arguments);
    Quote(*call.callee);
    return code_.CallWithArray(target.reg, callee.function, callee.receiver, arguments);
  }
  OperandList arguments(module_);
  for (const Node* argument : call.arguments) arguments.Add(EmitStable(*argument, call.writes));
  Quote(*call.callee);
  code_.Call(target.reg, callee.function, callee.receiver, arguments.all());
}

CodeGenerator::Callee CodeGenerator::EmitCallee(const Node& callee, VariableSet later_writes,
                                                Target target) {
  if (callee.Is(Kind::kMember)) {
    const Reference reference = EmitReference(callee, later_writes, target);
    return {Load(reference, {}), reference.object};
  }
  if (!callee.Is(Kind::kOptionalChain)) return {EmitStable(callee, later_writes, target), Value()};

  // `(a?.b)()` still has `a` as its `this`.
  const Register function = code_.NewRegister();
  const Register receiver = code_.NewRegister();
  const ScopedChange end(chain_end_, code_.NewLabel());
  code_.Move(receiver, Value());
  const Callee inner = EmitCallee(*callee.As<Unary>().operand, later_writes, {});
  code_.Move(function, inner.function);
  code_.Move(receiver, inner.receiver);
  EmitChainEnd(function, Value());
  return {function, receiver};
}

void CodeGenerator::EmitNew(const Call& call, Target target) {
  const Operand function = EmitStable(*call.callee, call.writes, target.IfScratch());
  EmitConstruct(call, function, function, target.reg);
}

void CodeGenerator::EmitConstruct(const Call& call, Operand function, Operand new_target,
                                  Register result) {
  if (NeedsArray(call.arguments)) {
    const Register arguments = code_.NewRegister();
    EmitArray(call.arguments, call.writes, arguments);
    Quote(*call.callee);
    return code_.ConstructWithArray(result, function, new_target, arguments);
  }
  OperandList arguments(module_);
  for (const Node* argument : call.arguments) arguments.Add(EmitStable(*argument, call.writes));
  Quote(*call.callee);
  code_.Construct(result, function, new_target, arguments.all());
}

void CodeGenerator::EmitSuperCall(const Call& call, Register result) {
  const auto& super = call.callee->As<Super>();
  code_.CallNative(result, runtime::GetParentConstructor, {Load(*super.constructor)});
  EmitConstruct(call, result, Load(*super.new_target), result);
  EmitBindThis(*super.receiver->variable, result);
  if (super.initializer != nullptr) EmitInitializerCall(Load(*super.initializer), result);
}

void CodeGenerator::EmitBindThis(const Variable& receiver, Register value) {
  Register place{receiver.index};
  if (receiver.IsInRegister()) {
    const Label is_first_call = code_.NewLabel();
    code_.JumpIf(Test::kEmpty, place, true, is_first_call);
    CallRuntime(runtime::ThrowSuperCalledTwice, {});
    code_.Bind(is_first_call);
    return code_.Move(place, value);
  }
  if (receiver.IsCapture()) {
    place = code_.NewRegister();
    code_.GetCapture(place, receiver.index);
  }
  CallRuntime(runtime::BindBoxedThis, {place, value});
}

// An error quotes the expression, and is placed at its start. So of a long chain, only the last
// name.
void CodeGenerator::Quote(const Node& expression) {
  const Node* quoted = &expression;
  if (expression.Is(Kind::kMember)) {
    const auto& member = expression.As<Member>();
    const std::string_view text = module_.source.substr(member.start, member.end - member.start);
    const bool is_long = text.size() > kMaxQuotedBytes || text.find('\n') != text.npos ||
                         text.find('\r') != text.npos;
    if (is_long || member.object->parenthesized) quoted = member.key;
  }
  code_.SetPosition({quoted->start, quoted->end});
}

}  // namespace sandglass::sandscript
