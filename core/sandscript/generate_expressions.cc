// Expressions in general, and operators.

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {
namespace {

// Whether the code for `node` uses its result's register along the way.
bool BuildsResultInSteps(const Node& node) {
  switch (node.kind) {
    case Kind::kLogical:
    case Kind::kArray:
    case Kind::kObject:
    case Kind::kClass:
    case Kind::kYield:
      return true;
    case Kind::kCall:
      return node.As<Call>().callee->Is(Kind::kSuper);
    default:
      return false;
  }
}

bool IsNumber(Operand operand) {
  return !operand.is_register() && operand.constant().IsNumber();
}

UnaryOperator UnaryOperatorOf(Token token) {
  switch (token) {
    case Token::kMinus:
      return UnaryOperator::kNegate;
    case Token::kPlus:
      return UnaryOperator::kToNumber;
    case Token::kBitNot:
      return UnaryOperator::kBitNot;
    default:
      return UnaryOperator::kNot;
  }
}

}  // namespace

BinaryOperator CodeGenerator::OperatorOf(Token token) {
  switch (token) {
    case Token::kPlus:
      return BinaryOperator::kAdd;
    case Token::kMinus:
      return BinaryOperator::kSubtract;
    case Token::kStar:
      return BinaryOperator::kMultiply;
    case Token::kSlash:
      return BinaryOperator::kDivide;
    case Token::kPercent:
      return BinaryOperator::kRemainder;
    case Token::kStarStar:
      return BinaryOperator::kPower;
    case Token::kBitAnd:
      return BinaryOperator::kBitAnd;
    case Token::kBitOr:
      return BinaryOperator::kBitOr;
    case Token::kBitXor:
      return BinaryOperator::kBitXor;
    case Token::kShiftLeft:
      return BinaryOperator::kShiftLeft;
    case Token::kShiftRight:
      return BinaryOperator::kShiftRight;
    case Token::kShiftRightUnsigned:
      return BinaryOperator::kShiftRightUnsigned;
    case Token::kLess:
      return BinaryOperator::kLess;
    case Token::kLessEqual:
      return BinaryOperator::kLessOrEqual;
    case Token::kGreater:
      return BinaryOperator::kGreater;
    case Token::kGreaterEqual:
      return BinaryOperator::kGreaterOrEqual;
    case Token::kStrictEqual:
      return BinaryOperator::kStrictEqual;
    case Token::kStrictNotEqual:
      return BinaryOperator::kStrictNotEqual;
    case Token::kEqual:
      return BinaryOperator::kEqual;
    case Token::kNotEqual:
      return BinaryOperator::kNotEqual;
    case Token::kIn:
      return BinaryOperator::kIn;
    default:
      return BinaryOperator::kInstanceOf;
  }
}

Operand CodeGenerator::Emit(const Node& node, Target target) {
  if (node.IsConstant()) return *ConstantOf(node);
  switch (node.kind) {
    case Kind::kIdentifier:
    case Kind::kImplicit:
    case Kind::kPrivateName:
      return Load(node.As<Identifier>(), target);
    case Kind::kAssign:
      return EmitAssignment(node.As<Binary>(), target.IfScratch());
    case Kind::kUpdate:
      return EmitUpdate(node.As<Unary>(), target.IfScratch(), node.As<Unary>().is_postfix);
    case Kind::kSequence:
      return EmitSequence(node.As<Sequence>(), target);
    default:
      break;
  }
  if (BuildsResultInSteps(node)) target = target.IfScratch();
  if (target.use == Target::Use::kNone) target = Target::Scratch(code_.NewRegister());
  const Temporaries temporaries(code_);
  return EmitOperation(node, target);
}

// Gives the target's register, or a constant.
Operand CodeGenerator::EmitOperation(const Node& node, Target target) {
  const Register result = target.reg;
  switch (node.kind) {
    case Kind::kMember:
      return Load(EmitReference(node, 0, target.IfScratch()), target);
    case Kind::kBinary:
      return EmitBinary(node.As<Binary>(), target);
    case Kind::kUnary:
      return EmitUnary(node.As<Unary>(), target);
    case Kind::kTemplate:
      return EmitTemplate(node.As<Template>(), result);
    case Kind::kBigInt:
      return EmitBigInt(node.As<Text>(), result);
    case Kind::kCall:
      EmitCall(node.As<Call>(), target);
      break;
    case Kind::kNew:
      EmitNew(node.As<Call>(), target);
      break;
    case Kind::kLogical:
      EmitLogical(node.As<Binary>(), target);
      break;
    case Kind::kConditional:
      EmitConditional(node.As<Conditional>(), target);
      break;
    case Kind::kOptionalChain:
      EmitOptionalChain(node.As<Unary>(), target);
      break;
    case Kind::kArray:
      EmitArray(node.As<ArrayLiteral>().elements, node.writes, result);
      break;
    case Kind::kObject:
      EmitObject(node.As<ObjectLiteral>(), result);
      break;
    case Kind::kFunction:
      EmitClosure(node.As<Function>(), Value(), result);
      break;
    case Kind::kClass:
      EmitClass(node.As<Class>(), Value(), std::nullopt, result);
      break;
    case Kind::kRegExp:
      EmitRegExp(node.As<RegExpLiteral>(), result);
      break;
    case Kind::kTemplateObject:
      EmitTemplateObject(node.As<Template>(), result);
      break;
    case Kind::kYield:
      EmitYield(node.As<Unary>(), result);
      break;
    default:
      EmitAwait(node.As<Unary>(), target);
  }
  return result;
}

void CodeGenerator::EmitInto(const Node& node, Target target) {
  const Temporaries temporaries(code_);
  code_.Move(target.reg, Emit(node, target));
}

Operand CodeGenerator::EmitStable(const Node& node, VariableSet later_writes, Target target) {
  const uint16_t first_temporary = code_.register_mark();
  const Operand value = Emit(node, target);
  if (later_writes == 0 || !value.is_register() || value.reg().index >= first_temporary)
    return value;
  if (node.Is(Kind::kIdentifier) || node.Is(Kind::kImplicit)) {
    const Variable* variable = node.As<Identifier>().variable;
    if (variable == nullptr || (variable->bit & later_writes) == 0) return value;
  }
  const Register copy = Resolve(target);
  code_.Move(copy, value);
  return copy;
}

void CodeGenerator::EmitForEffect(const Node& node) {
  const Temporaries temporaries(code_);
  if (node.Is(Kind::kUpdate)) {
    EmitUpdate(node.As<Unary>(), {}, /*wants_old_value=*/false);
  } else if (node.Is(Kind::kSequence)) {
    for (const Node* part : node.As<Sequence>().expressions) EmitForEffect(*part);
  } else if (!node.Is(Kind::kAssign) || !TryEmitSwap(node.As<Binary>())) {
    Emit(node);
  }
}

Operand CodeGenerator::EmitSequence(const Sequence& sequence, Target target) {
  for (size_t i = 0; i + 1 < sequence.expressions.size(); ++i)
    EmitForEffect(*sequence.expressions[i]);
  return Emit(*sequence.expressions.back(), target);
}

Operand CodeGenerator::EmitUnary(const Unary& unary, Target target) {
  if (unary.op == Token::kTypeof) return EmitTypeOf(*unary.operand, target);
  if (unary.op == Token::kVoid) {
    EmitForEffect(*unary.operand);
    return Value();
  }
  if (unary.op == Token::kDelete) {
    EmitDelete(*unary.operand, target.reg);
    return target.reg;
  }
  const Operand operand = Emit(*unary.operand, target.IfScratch());
  if (unary.op == Token::kMinus && IsNumber(operand))
    return Value::Number(-operand.constant().AsNumber());
  SetPosition(unary.start);
  code_.Unary(UnaryOperatorOf(unary.op), target.reg, operand);
  return target.reg;
}

Operand CodeGenerator::EmitTypeOf(const Node& operand, Target target) {
  Operand value;
  if (operand.Is(Kind::kIdentifier) && operand.As<Identifier>().variable == nullptr) {
    value = Resolve(target.IfScratch());
    SetPosition(operand.start);
    code_.GetGlobalOrUndefined(value.reg(), Constant(operand.As<Identifier>().name));
  } else {
    value = Emit(operand, target.IfScratch());
  }
  code_.Unary(UnaryOperator::kTypeOf, target.reg, value);
  return target.reg;
}

void CodeGenerator::EmitDelete(const Node& operand, Register result) {
  if (operand.Is(Kind::kOptionalChain)) {
    const ScopedChange chain(chain_end_, code_.NewLabel());
    EmitDelete(*operand.As<Unary>().operand, result);
    EmitChainEnd(result, Value::Bool(true));
  } else if (!operand.Is(Kind::kMember)) {
    EmitForEffect(operand);
    code_.Move(result, Value::Bool(true));
  } else {
    const Reference reference = EmitReference(operand, 0);
    const bool is_super = operand.As<Member>().object->Is(Kind::kSuper);
    SetPosition(operand.start);
    code_.CallNative(result, is_super ? runtime::ThrowSuperDeletion : runtime::DeleteProperty,
                     {reference.object, reference.key});
  }
}

Operand CodeGenerator::EmitBinary(const Binary& binary, Target target) {
  const Operand left = EmitStable(*binary.left, binary.right->writes, target.IfScratch());
  const Operand right = Emit(*binary.right);
  const BinaryOperator op = OperatorOf(binary.op);
  if (op < BinaryOperator::kLess && IsNumber(left) && IsNumber(right)) {
    return Value::Number(
        ApplyToNumbers(op, left.constant().AsNumber(), right.constant().AsNumber()));
  }
  SetPosition(binary.operator_start);
  if (binary.left->Is(Kind::kPrivateName)) {
    code_.CallNative(target.reg, runtime::HasPrivate, {right, left});
  } else {
    code_.Binary(op, target.reg, left, right);
  }
  return target.reg;
}

void CodeGenerator::EmitLogical(const Binary& logical, Target target) {
  const Label done = code_.NewLabel();
  EmitInto(*logical.left, target);
  EmitShortCircuit(logical.op, target.reg, done);
  EmitInto(*logical.right, target);
  code_.Bind(done);
}

void CodeGenerator::EmitConditional(const Conditional& conditional, Target target) {
  const Label alternate = code_.NewLabel();
  const Label done = code_.NewLabel();
  EmitBranch(*conditional.test, false, alternate);
  EmitInto(*conditional.consequent, target);
  code_.Jump(done);
  code_.Bind(alternate);
  EmitInto(*conditional.alternate, target);
  code_.Bind(done);
}

void CodeGenerator::EmitOptionalChain(const Unary& chain, Target target) {
  const ScopedChange end(chain_end_, code_.NewLabel());
  EmitInto(*chain.operand, target);
  EmitChainEnd(target.reg, Value());
}

void CodeGenerator::EmitChainEnd(Register result, Value if_cut_short) {
  const Label done = code_.NewLabel();
  code_.Jump(done);
  code_.Bind(chain_end_);
  code_.Move(result, if_cut_short);
  code_.Bind(done);
}

}  // namespace sandglass::sandscript
