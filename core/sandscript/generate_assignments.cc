// References, and the operators that assign to them. Their `target` is never a variable.

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"

namespace sandglass::sandscript {

CodeGenerator::Reference CodeGenerator::EmitReference(const Node& node, VariableSet later_writes,
                                                      Target target) {
  Reference reference{.node = &node};
  if (!node.Is(Kind::kMember)) return reference;
  const auto& member = node.As<Member>();
  if (member.object->Is(Kind::kSuper)) {
    reference.object = Load(*member.object->As<Super>().receiver);
  } else {
    reference.object = EmitStable(*member.object, later_writes | member.key->writes, target);
  }
  if (member.is_optional) code_.JumpIf(Test::kNullish, reference.object, true, chain_end_);
  reference.key = EmitStable(*member.key, later_writes);
  return reference;
}

Operand CodeGenerator::Load(const Reference& reference, Target target) {
  if (!reference.node->Is(Kind::kMember)) return Load(reference.node->As<Identifier>(), target);
  const auto& member = reference.node->As<Member>();
  const Register result = Resolve(target);
  SetPosition(member.key->start);
  if (member.object->Is(Kind::kSuper)) {
    const Temporaries temporaries(code_);
    const Operand home = Load(*member.object->As<Super>().home);
    code_.CallNative(result, runtime::GetSuper, {home, reference.key, reference.object});
  } else if (member.key->Is(Kind::kPrivateName)) {
    code_.GetPrivate(result, reference.object, reference.key.reg());
  } else {
    code_.Get(result, reference.object, reference.key);
  }
  return result;
}

void CodeGenerator::StoreTo(const Reference& reference, Operand value, Store store) {
  if (reference.node->Is(Kind::kIdentifier)) {
    const auto& name = reference.node->As<Identifier>();
    return store == Store::kInitialize ? Initialize(*name.variable, value) : Assign(name, value);
  }
  const auto& member = reference.node->As<Member>();
  SetPosition(member.key->start);
  if (member.object->Is(Kind::kSuper)) {
    const Temporaries temporaries(code_);
    const Operand home = Load(*member.object->As<Super>().home);
    CallRuntime(runtime::SetSuper, {home, reference.key, reference.object, value});
  } else if (member.key->Is(Kind::kPrivateName)) {
    code_.SetPrivate(reference.object, reference.key.reg(), value);
  } else {
    code_.Set(reference.object, reference.key, value);
  }
}

Operand CodeGenerator::EmitAssignment(const Binary& assignment, Target target) {
  if (IsLogical(assignment.op)) return EmitLogicalAssignment(assignment, target);
  if (assignment.op != Token::kAssign) return EmitCompoundAssignment(assignment, target);
  const Node& left = *assignment.left;
  if (left.Is(Kind::kArrayPattern) || left.Is(Kind::kObjectPattern)) {
    const Operand value = EmitStable(*assignment.right, left.writes, target);
    EmitBinding(left, value, Store::kAssign, assignment.right);
    return value;
  }
  const Reference reference = EmitReference(left, assignment.right->writes);
  const Target direct = TargetFor(left, Store::kAssign);
  const Operand value = EmitValueFor(left, *assignment.right, direct.Or(target));
  StoreTo(reference, value, Store::kAssign);
  return value;
}

// An anonymous function takes the name of a variable that it is put in.
Operand CodeGenerator::EmitValueFor(const Node& destination, const Node& value, Target target) {
  if (!destination.Is(Kind::kIdentifier) || destination.parenthesized) return Emit(value, target);
  return EmitNamed(value, destination.As<Identifier>().name, target);
}

Operand CodeGenerator::EmitCompoundAssignment(const Binary& assignment, Target target) {
  const Node& left = *assignment.left;
  const VariableSet later_writes = assignment.right->writes;
  const Reference reference = EmitReference(left, later_writes);
  const Operand old_value =
      left.Is(Kind::kMember) ? Load(reference, target) : EmitStable(left, later_writes, target);
  const Operand right = Emit(*assignment.right);
  const Register result = Resolve(TargetFor(left, Store::kAssign).Or(target));
  SetPosition(assignment.operator_start);
  code_.Binary(OperatorOf(assignment.op), result, old_value, right);
  StoreTo(reference, result, Store::kAssign);
  return result;
}

Operand CodeGenerator::EmitLogicalAssignment(const Binary& assignment, Target target) {
  const Node& left = *assignment.left;
  target = TargetFor(left, Store::kAssign).Or(target);
  if (target.use == Target::Use::kNone) target = Target::Scratch(code_.NewRegister());
  const Label done = code_.NewLabel();
  const Reference reference = EmitReference(left, assignment.right->writes);
  code_.Move(target.reg, Load(reference, target));
  EmitShortCircuit(assignment.op, target.reg, done);
  code_.Move(target.reg, EmitValueFor(left, *assignment.right, target));
  StoreTo(reference, target.reg, Store::kAssign);
  code_.Bind(done);
  return target.reg;
}

Operand CodeGenerator::EmitUpdate(const Unary& update, Target target, bool wants_old_value) {
  const Reference reference = EmitReference(*update.operand, 0);
  Operand old_value = Load(reference, target);
  SetPosition(update.start);
  if (wants_old_value) {
    const Register number = Resolve(target);
    code_.Unary(UnaryOperator::kToNumeric, number, old_value);
    old_value = number;
    target = {};
  }
  const Register new_value = Resolve(TargetFor(*update.operand, Store::kAssign).Or(target));
  const bool adds = update.op == Token::kIncrement;
  code_.Unary(adds ? UnaryOperator::kIncrement : UnaryOperator::kDecrement, new_value, old_value);
  StoreTo(reference, new_value, Store::kAssign);
  return wants_old_value ? old_value : new_value;
}

}  // namespace sandglass::sandscript
