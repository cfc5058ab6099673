// Expressions whose value only decides a jump, so that no boolean is made.

#include "core/sandscript/code_generator.h"

namespace sandglass::sandscript {
namespace {

bool IsEquality(Token op) {
  return op >= Token::kEqual && op <= Token::kStrictNotEqual;
}

bool IsNumberTypeTest(const Binary& comparison) {
  if (!comparison.left->Is(Kind::kUnary) || comparison.left->op != Token::kTypeof) return false;
  const Node& operand = *comparison.left->As<Unary>().operand;
  const bool may_not_exist = operand.Is(Kind::kIdentifier) && !operand.As<Identifier>().variable;
  return !may_not_exist && comparison.right->Is(Kind::kString) &&
         comparison.right->As<Text>().value->text == "number";
}

}  // namespace

void CodeGenerator::EmitBranch(const Node& condition, bool outcome, Label label) {
  const Temporaries temporaries(code_);
  if (condition.Is(Kind::kTrue) || condition.Is(Kind::kFalse)) {
    if (condition.Is(Kind::kTrue) == outcome) code_.Jump(label);
  } else if (condition.Is(Kind::kUnary) && condition.op == Token::kNot) {
    EmitBranch(*condition.As<Unary>().operand, !outcome, label);
  } else if (condition.Is(Kind::kLogical) && condition.op != Token::kCoalesce) {
    EmitLogicalBranch(condition.As<Binary>(), outcome, label);
  } else if (condition.Is(Kind::kBinary) && OperatorOf(condition.op) >= BinaryOperator::kLess &&
             !condition.As<Binary>().left->Is(Kind::kPrivateName)) {
    EmitComparisonBranch(condition.As<Binary>(), outcome, label);
  } else {
    code_.JumpIf(Test::kTruthy, Emit(condition), outcome, label);
  }
}

void CodeGenerator::EmitLogicalBranch(const Binary& logical, bool outcome, Label label) {
  const bool deciding_outcome = logical.op == Token::kOr;
  if (outcome == deciding_outcome) {
    EmitBranch(*logical.left, outcome, label);
    return EmitBranch(*logical.right, outcome, label);
  }
  const Label decided = code_.NewLabel();
  EmitBranch(*logical.left, deciding_outcome, decided);
  EmitBranch(*logical.right, outcome, label);
  code_.Bind(decided);
}

void CodeGenerator::EmitComparisonBranch(const Binary& comparison, bool outcome, Label label) {
  const Token op = comparison.op;
  const bool if_equal = (op == Token::kEqual || op == Token::kStrictEqual) == outcome;
  if (IsEquality(op) && IsNumberTypeTest(comparison)) {
    return code_.JumpIf(Test::kNumber, Emit(*comparison.left->As<Unary>().operand), if_equal,
                        label);
  }
  const Operand left = EmitStable(*comparison.left, comparison.right->writes);
  const Operand right = Emit(*comparison.right);
  SetPosition(comparison.operator_start);
  code_.JumpIf(OperatorOf(op), left, right, outcome, label);
}

void CodeGenerator::EmitShortCircuit(Token op, Operand left, Label label) {
  code_.JumpIf(op == Token::kCoalesce ? Test::kNullish : Test::kTruthy, left, op == Token::kOr,
               label);
}

}  // namespace sandglass::sandscript
