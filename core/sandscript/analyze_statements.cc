// Statements and functions, which open scopes.

#include <algorithm>

#include "core/sandscript/scope_analyzer.h"
#include "core/sandscript/scoped_change.h"

namespace sandglass::sandscript {
namespace {

// The offset from which a derived constructor has certainly called super().
uint32_t EndOfSuperCall(const Function& constructor) {
  for (const Node* statement : constructor.body) {
    if (!statement->Is(Kind::kExpression)) continue;
    const Node& call = *statement->As<Unary>().operand;
    if (call.Is(Kind::kCall) && call.As<Call>().callee->Is(Kind::kSuper)) return statement->end;
  }
  return Moment::kLast;
}

}  // namespace

void ScopeAnalyzer::VisitStatement(Node* statement) {
  if (statement == nullptr) return;
  const NestingLevel level(depth_, kMaxTreeDepth, statement->start);
  switch (statement->kind) {
    case Kind::kExpression:
    case Kind::kReturn:
    case Kind::kThrow:
      Visit(statement->As<Unary>().operand);
      return;
    case Kind::kField:
      Visit(statement->As<Field>().key);
      Visit(statement->As<Field>().value);
      return;
    case Kind::kIf:
      for (const If::Branch& branch : statement->As<If>().branches) {
        Visit(branch.test);
        VisitStatement(branch.body);
      }
      return VisitStatement(statement->As<If>().otherwise);
    case Kind::kDeclaration:
      return VisitDeclaration(statement->As<Declaration>());
    case Kind::kBlock:
      return VisitBlock(statement->As<Block>(), nullptr);
    case Kind::kFor:
    case Kind::kDoWhile:
      return VisitLoop(statement->As<Loop>());
    case Kind::kForIn:
    case Kind::kForOf:
      return VisitForEach(statement->As<ForEach>());
    case Kind::kLabelled:
      return VisitStatement(statement->As<Labelled>().body);
    case Kind::kSwitch:
      return VisitSwitch(statement->As<Switch>());
    case Kind::kTry:
      return VisitTry(statement->As<Try>());
    default:
      return;
  }
}

void ScopeAnalyzer::VisitStatements(Scope& scope, const List<Node*>& statements) {
  for (Node* statement : statements) {
    const size_t first = scope.functions.size();
    scope.current_statement = statement->start;
    VisitStatement(statement);
    VisitHoistedFunctions(scope, first);
  }
  scope.current_statement = Moment::kLast - 1;
  VisitUnusedFunctions(scope, statements);
}

// Visits the functions that were hoisted from index `first` on, and those that they reach.
void ScopeAnalyzer::VisitHoistedFunctions(Scope& scope, size_t first) {
  if (first == scope.functions.size()) return;
  for (size_t i = first; i < scope.functions.size(); ++i) {
    const Scope::HoistedFunction hoisted = scope.functions[i];
    VisitFunction(*hoisted.declaration->function, {hoisted.before, hoisted.declaration->start}, {});
  }
  std::sort(
      scope.functions.begin() + first, scope.functions.end(),
      [](const auto& a, const auto& b) { return a.declaration->start < b.declaration->start; });
}

// They are never evaluated, but may hold early errors.
void ScopeAnalyzer::VisitUnusedFunctions(Scope& scope, const List<Node*>& statements) {
  const List<Scope::HoistedFunction> used = scope.functions;
  for (Node* statement : statements) {
    if (!statement->Is(Kind::kFunctionDeclaration)) continue;
    Function& function = *statement->As<FunctionDeclaration>().function;
    if (function.scope == nullptr) VisitFunction(function, {scope.current_statement}, {});
  }
  scope.functions = used;
}

void ScopeAnalyzer::VisitBlock(Block& block, const Scope* catch_scope) {
  Scope& scope = *(block.scope = NewScope());
  DeclareStatements(scope, block.statements);
  if (catch_scope != nullptr) CheckNamesDiffer(*catch_scope, block.statements);
  VisitStatements(scope, block.statements);
  Close(scope);
}

void ScopeAnalyzer::VisitDeclaration(Declaration& declaration) {
  const bool is_var = declaration.op == Token::kVar;
  for (const Declarator& declarator : declaration.declarators) {
    if (is_var) {
      ForEachBoundName(declarator.target, [&](Identifier& name) { CheckVarIsNotShadowed(name); });
    }
    if (declarator.initializer == nullptr) continue;
    Visit(declarator.initializer);
    const Reordering value_comes_first(*this, declarator.initializer->end);
    VisitPattern(declarator.target, is_var ? declarator.initializer->end : 0);
  }
}

void ScopeAnalyzer::VisitLoop(Loop& loop) {
  // The loop's own variables are new in each turn, so this does not apply to them.
  const Reordering repeats(*this, loop.end);
  Scope& scope = *(loop.scope = NewScope());
  if (loop.initializer != nullptr) {
    List<Node*> head;
    head.Add(arena_, loop.initializer);
    DeclareStatements(scope, head);
    VisitStatement(loop.initializer);
  }
  {
    const Reordering update_comes_first(*this, loop.body->start);
    Visit(loop.test);
    Visit(loop.update);
  }
  VisitStatement(loop.body);
  Close(scope);
}

void ScopeAnalyzer::VisitForEach(ForEach& loop) {
  const Reordering repeats(*this, loop.end);
  Scope& scope = *(loop.scope = NewScope());
  const bool is_lexical = loop.declares == Token::kLet || loop.declares == Token::kConst;
  if (is_lexical) {
    const Binding binding = loop.declares == Token::kConst ? Binding::kConst : Binding::kLet;
    DeclareAll(scope, loop.target, binding, loop.subject->end);
  } else if (loop.declares == Token::kVar) {
    ForEachBoundName(loop.target, [&](Identifier& name) { CheckVarIsNotShadowed(name); });
  }
  Visit(loop.subject);
  VisitPattern(loop.target, is_lexical ? 0 : loop.subject->end);
  VisitStatement(loop.body);
  Close(scope);
}

void ScopeAnalyzer::VisitSwitch(Switch& statement) {
  Visit(statement.subject);
  Scope& scope = *(statement.scope = NewScope());
  scope.current_statement = statement.subject->end;
  for (const Switch::Clause& clause : statement.clauses) {
    const size_t first = scope.variables.size();
    DeclareStatements(scope, clause.statements);
    for (size_t i = first; i < scope.variables.size(); ++i) {
      Variable& variable = *scope.variables[i];
      if (!variable.unevaluated_declaration)
        variable.initialized_until = clause.statements.back()->end;
    }
  }
  for (const Switch::Clause& clause : statement.clauses) {
    const Reordering all_tests_come_first(*this, statement.end);
    Visit(clause.test);
    for (Node* part : clause.statements) VisitStatement(part);
  }
  VisitHoistedFunctions(scope, 0);
  for (const Switch::Clause& clause : statement.clauses)
    VisitUnusedFunctions(scope, clause.statements);
  Close(scope);
}

void ScopeAnalyzer::VisitTry(Try& statement) {
  VisitStatement(statement.body);
  if (statement.handler != nullptr) {
    Scope& scope = *(statement.scope = NewScope());
    if (Node* parameter = statement.parameter) {
      const bool is_plain = parameter->Is(Kind::kIdentifier);
      DeclareAll(scope, parameter, is_plain ? Binding::kCatchParameter : Binding::kLet,
                 parameter->end);
      VisitPattern(parameter, 0);
    }
    VisitBlock(*statement.handler, &scope);
    Close(scope);
  }
  VisitStatement(statement.finalizer);
}

// `method` gives the names for a function that is no arrow.
void ScopeAnalyzer::VisitFunction(Function& function, Moment created, MethodContext method) {
  const NestingLevel level(depth_, kMaxTreeDepth, function.start);
  FunctionScope& scope = *(function.scope = arena_.New<FunctionScope>());
  scope.node = &function;
  scope.outer = function_;
  scope.created = created;
  scope.head.outer_reorderings = scope.body.outer_reorderings = reordering_ends_.size();
  method.function = &scope;
  const ScopedChange in_function(function_, &scope);
  const ScopedChange in_method(method_, function.role == FunctionRole::kArrow ? method_ : method);

  if (function.role == FunctionRole::kDerivedConstructor) {
    scope.receiver = NewVariable(scope.head, this_, Binding::kThis);
    scope.receiver->initialized = {EndOfSuperCall(function), 0};
    scope.receiver->is_used_early = true;
  } else if (function.role == FunctionRole::kBaseConstructor && method.initializer != nullptr) {
    scope.initializer = UseOf(method.initializer, function.start);
  }
  if (function.binds_own_name) NewVariable(scope.head, function.name, Binding::kCallee);
  VisitParameters(function);
  VisitBody(function);
  Close(scope.head);
  for (size_t i = scope.captures.size(); i-- > 0;) {
    scope.captures[i]->name->variable = scope.captures[i]->shadowed;
  }
}

void ScopeAnalyzer::VisitParameters(Function& function) {
  for (Node* parameter : function.parameters) {
    DeclareAll(function_->head, parameter, Binding::kParameter, parameter->end);
  }
  for (Node* parameter : function.parameters) VisitPattern(parameter, 0);
}

void ScopeAnalyzer::VisitBody(Function& function) {
  Scope& scope = function_->body;
  DeclareStatements(scope, function.body);
  DeclareVars(function);
  CheckNamesDiffer(function_->head, function.body);
  if (session_chunk_ && function.role == FunctionRole::kProgram) {
    // Later chunks may use any of its functions.
    for (Variable* variable : scope.variables) Hoist(*variable);
    VisitHoistedFunctions(scope, 0);
  }
  VisitStatements(scope, function.body);
  Close(scope);
}

}  // namespace sandglass::sandscript
