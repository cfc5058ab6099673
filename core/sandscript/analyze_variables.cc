// Declaring variables, and finding the one that a name refers to.

#include <algorithm>
#include <limits>
#include <utility>

#include "core/sandscript/scope_analyzer.h"

namespace sandglass::sandscript {
namespace {

constexpr size_t kTypicalGlobalUses = 16;

[[noreturn]] void RefuseRedeclaration(const Identifier& name) {
  SyntaxError(name.start, {"'", name.name->text,
                           "' has already been declared. Assign to it, or choose another name."});
}

bool MayBeUninitialized(const Variable& variable, Moment moment) {
  return moment < variable.initialized || moment.offset >= variable.initialized_until;
}

}  // namespace

ScopeAnalyzer::ScopeAnalyzer(Arena& arena, NameTable& names, bool session_chunk)
    : arena_(arena),
      names_(names),
      session_chunk_(session_chunk),
      this_(names.Intern("this")),
      new_target_(names.Intern("new.target")),
      callee_(names.NewHiddenName()) {}

std::vector<GlobalUse> ScopeAnalyzer::Analyze(Function& program) {
  spare_captures_ = ExpansionBudget(program.end);
  shadow_searches_ = SearchBudget(program.end);
  global_uses_.reserve(kTypicalGlobalUses);
  VisitFunction(program, {}, {});
  std::sort(global_uses_.begin(), global_uses_.end(),
            [](const GlobalUse& a, const GlobalUse& b) { return a.offset < b.offset; });
  return std::move(global_uses_);
}

Scope* ScopeAnalyzer::NewScope() {
  auto* scope = arena_.New<Scope>();
  scope->outer_reorderings = reordering_ends_.size();
  return scope;
}

void ScopeAnalyzer::Close(const Scope& scope) {
  for (size_t i = scope.variables.size(); i-- > 0;) {
    scope.variables[i]->name->variable = scope.variables[i]->shadowed;
  }
}

Variable* ScopeAnalyzer::NewVariable(Scope& scope, Name* name, Binding binding) {
  auto* variable = arena_.New<Variable>();
  variable->name = name;
  variable->shadowed = std::exchange(name->variable, variable);
  variable->function = function_;
  variable->binding = binding;
  variable->is_session_global = session_chunk_ && !function_->outer && &scope == &function_->body;
  variable->bit = VariableSet{1} << variable_count_++ % std::numeric_limits<VariableSet>::digits;
  variable->scope = &scope;
  scope.variables.Add(arena_, variable);
  return variable;
}

Variable* ScopeAnalyzer::Declare(Scope& scope, Identifier& name, Binding binding,
                                 uint32_t initialized) {
  const Variable* existing = name.name->variable;
  if (existing != nullptr && existing->scope == &scope && existing->binding != Binding::kCallee) {
    RefuseRedeclaration(name);
  }
  name.variable = NewVariable(scope, name.name, binding);
  name.variable->initialized = {initialized, 0};
  return name.variable;
}

void ScopeAnalyzer::DeclareAll(Scope& scope, Node* pattern, Binding binding, uint32_t initialized) {
  ForEachBoundName(pattern, [&](Identifier& name) { Declare(scope, name, binding, initialized); });
}

void ScopeAnalyzer::DeclareStatements(Scope& scope, const List<Node*>& statements) {
  for (Node* statement : statements) {
    if (statement->Is(Kind::kFunctionDeclaration)) {
      DeclareFunction(scope, statement->As<FunctionDeclaration>());
    }
    if (!statement->Is(Kind::kDeclaration) || statement->op == Token::kVar) continue;
    const Binding binding = statement->op == Token::kConst ? Binding::kConst : Binding::kLet;
    for (const auto& [target, initializer] : statement->As<Declaration>().declarators) {
      DeclareAll(scope, target, binding, (initializer != nullptr ? initializer : target)->end);
      if (target->Is(Kind::kIdentifier) && initializer && initializer->Is(Kind::kFunction)) {
        target->As<Identifier>().variable->initial_function = &initializer->As<Function>();
      }
    }
  }
}

void ScopeAnalyzer::DeclareFunction(Scope& scope, FunctionDeclaration& declaration) {
  Variable* variable = declaration.name->name->variable;
  const bool acts_as_var = &scope == &function_->body;
  if (!acts_as_var || !variable || variable->scope != &scope ||
      variable->binding != Binding::kVar) {
    variable = Declare(scope, *declaration.name, acts_as_var ? Binding::kVar : Binding::kLet, 0);
  }
  declaration.name->variable = variable;
  variable->initial_function = declaration.function;
  variable->unevaluated_declaration = &declaration;
}

void ScopeAnalyzer::DeclareVars(const Function& function) {
  Scope& scope = function_->body;
  for (Identifier* name : function.hoisted_variables) {
    const Variable* existing = name->name->variable;
    if (existing == nullptr || existing->scope != &scope || existing->binding != Binding::kVar) {
      Declare(scope, *name, Binding::kVar, 0);
    }
  }
}

void ScopeAnalyzer::CheckVarIsNotShadowed(const Identifier& name) {
  const Variable* variable = name.name->variable;
  for (; variable->binding == Binding::kCatchParameter; variable = variable->shadowed) {
    shadow_searches_.Step(name.start);
  }
  if (variable->binding != Binding::kVar) RefuseRedeclaration(name);
}

// A body's lexical declarations may not hide the parameters of its function or `catch`.
void ScopeAnalyzer::CheckNamesDiffer(const Scope& outer, const List<Node*>& statements) {
  const auto check = [&](const Identifier& name) {
    const Variable* hidden = name.variable->shadowed;
    if (name.variable->binding != Binding::kVar && hidden != nullptr && hidden->scope == &outer &&
        hidden->binding != Binding::kCallee) {
      RefuseRedeclaration(name);
    }
  };
  for (Node* statement : statements) {
    if (statement->Is(Kind::kFunctionDeclaration))
      check(*statement->As<FunctionDeclaration>().name);
    if (!statement->Is(Kind::kDeclaration) || statement->op == Token::kVar) continue;
    for (const Declarator& declarator : statement->As<Declaration>().declarators) {
      ForEachBoundName(declarator.target, check);
    }
  }
}

bool ScopeAnalyzer::Resolve(Identifier& use) {
  Variable* variable = use.variable = use.name->variable;
  if (variable == nullptr) return true;
  Variable& origin = *variable->origin;
  if (origin.is_session_global) {
    use.variable = nullptr;
    return false;
  }
  origin.is_used = true;
  Hoist(origin);
  use.variable = variable = CaptureIn(*function_, *variable);
  // A capture that may be uninitialized is a box, and reading a box always checks.
  if (!variable->IsCapture() && MayBeUninitialized(origin, {use.start})) {
    use.may_be_uninitialized = origin.is_used_early = true;
  }
  return false;
}

void ScopeAnalyzer::ResolveImplicit(Identifier& use, Binding binding) {
  FunctionScope& owner = *method_.function;
  if (use.name->variable == nullptr || use.name->variable->origin->function != &owner) {
    Variable* variable = NewVariable(owner.head, use.name, binding);
    variable->function = &owner;
    if (binding == Binding::kThis) owner.receiver = variable;
    if (binding == Binding::kArguments) owner.uses_arguments = true;
  }
  Resolve(use);
}

Identifier* ScopeAnalyzer::UseOf(Name* name, uint32_t offset) {
  auto* use = NewNode<Identifier>(arena_, Kind::kIdentifier, offset);
  use->name = name;
  if (name == this_) {
    ResolveImplicit(*use, Binding::kThis);
  } else if (name == new_target_) {
    ResolveImplicit(*use, Binding::kNewTarget);
  } else if (name == callee_) {
    ResolveImplicit(*use, Binding::kCallee);
  } else {
    Resolve(*use);
  }
  return use;
}

Variable* ScopeAnalyzer::CaptureIn(FunctionScope& function, Variable& variable) {
  if (variable.function == &function) return &variable;
  Variable* outer = CaptureIn(*function.outer, variable);
  if (spare_captures_-- == 0) {
    Refuse(ErrorCode::kLimit, function.node->start,
           {"Deeply nested closures capture too many variables. Put them in an object."});
  }
  Variable& origin = *outer->origin;
  auto* capture = arena_.New<Variable>();
  capture->name = origin.name;
  capture->shadowed = std::exchange(origin.name->variable, capture);
  capture->function = &function;
  capture->outer = outer;
  capture->origin = &origin;
  function.captures.Add(arena_, capture);
  if (outer != &origin) return capture;

  if (origin.initial_function == function.node) {
    capture->names_own_function = origin.is_used_by_own_function = true;
  } else {
    origin.first_capture = std::min(origin.first_capture, function.created);
    origin.is_used_early |= MayBeUninitialized(origin, function.created);
  }
  return capture;
}

void ScopeAnalyzer::NoteWrite(Identifier& target, uint32_t offset) {
  if (target.variable == nullptr || target.variable->origin->IsReadOnly()) return;
  Variable& origin = *target.variable->origin;
  const uint32_t outermost = origin.scope->outer_reorderings;
  if (outermost < reordering_ends_.size()) offset = reordering_ends_[outermost];
  origin.is_assigned = true;
  origin.last_write =
      target.variable->IsCapture() ? Moment::Never() : std::max(origin.last_write, {offset, 0});
  target.writes = origin.bit;
}

void ScopeAnalyzer::Hoist(Variable& variable) {
  FunctionDeclaration* declaration = std::exchange(variable.unevaluated_declaration, nullptr);
  if (declaration == nullptr) return;
  Scope& scope = *variable.scope;
  scope.functions.Add(arena_, {scope.current_statement, declaration});
  variable.initialized = {scope.current_statement, declaration->start + 1};
}

void ScopeAnalyzer::RecordGlobal(const Node& path, uint32_t offset, GlobalUse::Kind kind) {
  path_.clear();
  AppendPath(path);
  Name* name = path.Is(Kind::kMember) ? names_.InternCopy(path_) : path.As<Identifier>().name;
  const auto bit = static_cast<uint8_t>(1 << static_cast<int>(kind));
  if ((name->global_uses & bit) != 0) return;
  name->global_uses |= bit;
  global_uses_.push_back({.path = path_, .kind = kind, .offset = offset});
}

void ScopeAnalyzer::AppendPath(const Node& path) {
  if (path.Is(Kind::kMember)) {
    AppendPath(*path.As<Member>().object);
    path_.append(".").append(path.As<Member>().key->As<Text>().value->text);
  } else {
    path_.append(path.As<Identifier>().name->text);
  }
}

}  // namespace sandglass::sandscript
