// Statements in general, declarations, `if` and `switch`.

#include <algorithm>
#include <vector>

#include "core/sandscript/code_generator.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {
namespace {

// With more integer cases than this, a switch searches by halves.
constexpr size_t kMaxCasesInARow = 5;

bool EndsInJump(const Node& statement) {
  if (statement.Is(Kind::kBlock)) {
    const List<Node*>& statements = statement.As<Block>().statements;
    return !statements.empty() && EndsInJump(*statements.back());
  }
  return statement.Is(Kind::kReturn) || statement.Is(Kind::kThrow) || statement.Is(Kind::kBreak) ||
         statement.Is(Kind::kContinue);
}

}  // namespace

bool CodeGenerator::IsStep(const Node& statement) {
  if (!statement.Is(Kind::kBlock)) return !statement.Is(Kind::kFunctionDeclaration);
  // A block is no step of its own, unless a loop would otherwise have none.
  const List<Node*>& parts = statement.As<Block>().statements;
  return parts.empty() || parts[0]->Is(Kind::kFunctionDeclaration);
}

void CodeGenerator::EmitStatements(const Scope& scope, const List<Node*>& statements) {
  const Scope::HoistedFunction* hoisted = scope.functions.begin();
  for (const Node* statement : statements) {
    for (; hoisted != scope.functions.end() && hoisted->before <= statement->start; ++hoisted) {
      EmitHoistedFunction(*hoisted->declaration);
    }
    EmitStatement(*statement);
  }
}

void CodeGenerator::EmitHoistedFunction(const FunctionDeclaration& declaration) {
  const Temporaries temporaries(code_);
  const Register closure = Resolve(TargetFor(*declaration.name, Store::kInitialize));
  EmitClosure(*declaration.function, Value(), closure);
  Initialize(*declaration.name->variable, closure);
}

void CodeGenerator::EmitStatement(const Node& statement) {
  const Temporaries temporaries(code_);
  module_.position = statement.start;
  if (IsStep(statement)) code_.BeginStatement(statement.start);
  switch (statement.kind) {
    case Kind::kExpression:
      return EmitForEffect(*statement.As<Unary>().operand);
    case Kind::kDeclaration:
      return EmitDeclaration(statement.As<Declaration>());
    case Kind::kBlock:
      return EmitBlock(statement.As<Block>());
    case Kind::kIf:
      return EmitIf(statement.As<If>());
    case Kind::kFor:
    case Kind::kDoWhile:
      return EmitLoop(statement.As<Loop>());
    case Kind::kForIn:
    case Kind::kForOf:
      return EmitForEach(statement.As<ForEach>());
    case Kind::kBreak:
    case Kind::kContinue:
      return EmitJump(&DestinationOf(statement.As<Text>()));
    case Kind::kReturn:
      return EmitReturn(statement.As<Unary>());
    case Kind::kThrow:
      return EmitThrow(statement.As<Unary>());
    case Kind::kLabelled:
      return EmitLabelled(statement.As<Labelled>());
    case Kind::kSwitch:
      return EmitSwitch(statement.As<Switch>());
    case Kind::kTry:
      return EmitTry(statement.As<Try>());
    case Kind::kField:
      return EmitField(statement.As<Field>());
    default:
      return;
  }
}

void CodeGenerator::EmitBlock(const Block& block) {
  const Temporaries temporaries(code_);
  OpenScope(*block.scope);
  EmitStatements(*block.scope, block.statements);
  CloseScope(*block.scope);
}

void CodeGenerator::EmitDeclaration(const Declaration& declaration) {
  const Store store = declaration.op == Token::kVar ? Store::kAssign : Store::kInitialize;
  for (const Declarator& declarator : declaration.declarators) {
    const Temporaries temporaries(code_);
    const Node& pattern = *declarator.target;
    if (declarator.initializer == nullptr) {
      if (store == Store::kInitialize) EmitBinding(pattern, Value(), store);
    } else if (pattern.Is(Kind::kIdentifier)) {
      EmitBinding(pattern,
                  EmitValueFor(pattern, *declarator.initializer, TargetFor(pattern, store)), store);
    } else {
      EmitBinding(pattern, EmitStable(*declarator.initializer, pattern.writes), store,
                  declarator.initializer);
    }
  }
}

void CodeGenerator::EmitIf(const If& statement) {
  const Label done = code_.NewLabel();
  for (const If::Branch& branch : statement.branches) {
    const Label next = code_.NewLabel();
    EmitBranch(*branch.test, false, next);
    EmitStatement(*branch.body);
    const bool is_last = &branch == &statement.branches.back() && statement.otherwise == nullptr;
    if (!is_last && !EndsInJump(*branch.body)) code_.Jump(done);
    code_.Bind(next);
  }
  if (statement.otherwise != nullptr) EmitStatement(*statement.otherwise);
  code_.Bind(done);
}

void CodeGenerator::EmitSwitch(const Switch& statement) {
  const List<Switch::Clause>& clauses = statement.clauses;
  VariableSet test_writes = 0;
  for (const Switch::Clause& clause : clauses) test_writes |= clause.test ? clause.test->writes : 0;
  const Operand subject = InRegister(EmitStable(*statement.subject, test_writes));
  OpenScope(*statement.scope);
  for (const Scope::HoistedFunction& hoisted : statement.scope->functions) {
    EmitHoistedFunction(*hoisted.declaration);
  }

  Control end = NewControl(Control::Role::kBreak, control_);
  const ScopedChange in_switch(control_, &end);
  const std::span<Label> labels = module_.arena.NewArray<Label>(clauses.size());
  Label otherwise = end.label;
  for (size_t i = 0; i < clauses.size(); ++i) {
    labels[i] = code_.NewLabel();
    if (clauses[i].test == nullptr) otherwise = labels[i];
  }
  EmitCaseTests(statement, subject, labels, otherwise);
  for (size_t i = 0; i < clauses.size(); ++i) {
    code_.Bind(labels[i]);
    for (const Node* part : clauses[i].statements) EmitStatement(*part);
  }
  code_.Bind(end.label);
  CloseScope(*statement.scope);
}

void CodeGenerator::EmitCaseTests(const Switch& statement, Operand subject,
                                  std::span<const Label> labels, Label otherwise) {
  std::vector<IntegerCase> cases;
  bool all_are_integers = true;
  for (size_t i = 0; i < labels.size() && all_are_integers; ++i) {
    if (statement.clauses[i].test == nullptr) continue;
    const std::optional<Value> value = ConstantOf(*statement.clauses[i].test);
    all_are_integers = value && value->IsInt();
    if (all_are_integers) cases.push_back({value->AsInt(), labels[i]});
  }
  if (all_are_integers && cases.size() > kMaxCasesInARow) {
    // Of equal cases, the first counts.
    std::stable_sort(cases.begin(), cases.end(), [](auto a, auto b) { return a.value < b.value; });
    cases.erase(
        std::unique(cases.begin(), cases.end(), [](auto a, auto b) { return a.value == b.value; }),
        cases.end());
    code_.JumpIf(Test::kNumber, subject, false, otherwise);
    return EmitCaseSearch(subject, cases, otherwise);
  }
  for (size_t i = 0; i < labels.size(); ++i) {
    const Temporaries temporaries(code_);
    if (const Node* test = statement.clauses[i].test) {
      code_.JumpIf(BinaryOperator::kStrictEqual, subject, Emit(*test), true, labels[i]);
    }
  }
  code_.Jump(otherwise);
}

void CodeGenerator::EmitCaseSearch(Operand subject, std::span<const IntegerCase> cases,
                                   Label otherwise) {
  if (cases.size() <= kMaxCasesInARow / 2 + 1) {
    for (const IntegerCase& option : cases) {
      code_.JumpIf(BinaryOperator::kStrictEqual, subject, Value::Int(option.value), true,
                   option.label);
    }
    return code_.Jump(otherwise);
  }
  const size_t middle = cases.size() / 2;
  const Label lower_half = code_.NewLabel();
  code_.JumpIf(BinaryOperator::kLess, subject, Value::Int(cases[middle].value), true, lower_half);
  EmitCaseSearch(subject, cases.subspan(middle), otherwise);
  code_.Bind(lower_half);
  EmitCaseSearch(subject, cases.first(middle), otherwise);
}

}  // namespace sandglass::sandscript
