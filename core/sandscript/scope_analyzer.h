// Resolves every name in a syntax tree, and reports the early errors about declarations.
// The methods are spread over the analyze_*.cc files.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/sandscript/ast.h"
#include "core/sandscript/compile_error.h"
#include "core/sandscript/scope.h"
#include "core/sandscript/signature.h"

namespace sandglass::sandscript {

class ScopeAnalyzer {
 public:
  // In a session's chunk, the program's own top-level variables are globals.
  ScopeAnalyzer(Arena& arena, NameTable& names, bool session_chunk);

  // Annotates the tree, and returns its uses of globals. Throws CompileError; afterwards the tree
  // is known to be no deeper than kMaxTreeDepth.
  std::vector<GlobalUse> Analyze(Function& program);

 private:
  // What `this` and `super` refer to. Arrow functions share it with the code around them.
  struct MethodContext {
    FunctionScope* function = nullptr;
    Name* home = nullptr;
    Name* initializer = nullptr;
  };

  // While it lives, assignments count as happening at `end`, since they may run again, or after
  // code that stands later. It applies to the variables of the scopes that are already open.
  class Reordering {
   public:
    Reordering(ScopeAnalyzer& analyzer, uint32_t end) : ends_(analyzer.reordering_ends_) {
      ends_.Add(analyzer.arena_, end);
    }
    ~Reordering() { ends_.RemoveLast(); }

   private:
    List<uint32_t>& ends_;
  };

  // analyze_variables.cc
  Scope* NewScope();
  void Close(const Scope& scope);
  Variable* NewVariable(Scope& scope, Name* name, Binding binding);
  Variable* Declare(Scope& scope, Identifier& name, Binding binding, uint32_t initialized);
  void DeclareAll(Scope& scope, Node* pattern, Binding binding, uint32_t initialized);
  void DeclareStatements(Scope& scope, const List<Node*>& statements);
  void DeclareFunction(Scope& scope, FunctionDeclaration& declaration);
  void DeclareVars(const Function& function);
  void CheckVarIsNotShadowed(const Identifier& name);
  void CheckNamesDiffer(const Scope& outer, const List<Node*>& statements);
  // Returns whether the name is a global that the program does not declare.
  bool Resolve(Identifier& use);
  void ResolveImplicit(Identifier& use, Binding binding);
  Identifier* UseOf(Name* name, uint32_t offset);
  Variable* CaptureIn(FunctionScope& function, Variable& variable);
  void NoteWrite(Identifier& target, uint32_t offset);
  void Hoist(Variable& variable);
  void RecordGlobal(const Node& path, uint32_t offset, GlobalUse::Kind kind);
  void AppendPath(const Node& path);

  // analyze_statements.cc
  void VisitStatement(Node* statement);
  void VisitStatements(Scope& scope, const List<Node*>& statements);
  void VisitHoistedFunctions(Scope& scope, size_t first);
  void VisitUnusedFunctions(Scope& scope, const List<Node*>& statements);
  void VisitBlock(Block& block, const Scope* catch_scope);
  void VisitDeclaration(Declaration& declaration);
  void VisitLoop(Loop& loop);
  void VisitForEach(ForEach& loop);
  void VisitSwitch(Switch& statement);
  void VisitTry(Try& statement);
  void VisitFunction(Function& function, Moment created, MethodContext method);
  void VisitParameters(Function& function);
  void VisitBody(Function& function);

  // analyze_expressions.cc. Each returns what the node may assign to.
  VariableSet Visit(Node* expression);
  VariableSet VisitParts(Node& expression);
  VariableSet VisitAll(const List<Node*>& expressions);
  VariableSet VisitReference(Node& reference, GlobalUse::Kind kind);
  VariableSet VisitUnary(Unary& unary);
  VariableSet VisitAssignment(Binary& assignment);
  VariableSet VisitUpdated(Node& reference, uint32_t written);
  VariableSet VisitCall(Call& call);
  // `written` is when the names are assigned to, or 0 if the pattern initializes them.
  VariableSet VisitPattern(Node* pattern, uint32_t written);
  VariableSet VisitObject(ObjectLiteral& object);
  VariableSet VisitClass(Class& definition);
  void DeclareMembers(Class& definition);
  void VisitSuperProperty(Super& super);
  void VisitPrivateName(Identifier& name);

  Arena& arena_;
  NameTable& names_;
  const bool session_chunk_;
  Name* const this_;
  Name* const new_target_;
  Name* const callee_;
  FunctionScope* function_ = nullptr;
  MethodContext method_;
  List<uint32_t> reordering_ends_;
  int depth_ = 0;
  uint32_t variable_count_ = 0;
  size_t spare_captures_ = 0;
  SearchBudget shadow_searches_{0};
  std::string path_;
  std::vector<GlobalUse> global_uses_;
};

}  // namespace sandglass::sandscript
