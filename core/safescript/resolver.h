#pragma once

#include <vector>

#include "core/base/arena.h"
#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

// Binds every name, and checks that functions are used only where their targets are known. It needs
// neither the imported modules nor the custom ops.
class Resolver {
 public:
  Resolver(const TextTable& texts, Arena& arena) : texts_(texts), arena_(arena) {}

  // Throws CompileError, after which the resolver must not be used.
  void Resolve(ModuleSyntax& module);

 private:
  // What a text names, at each level of scope.
  struct Meaning {
    Binding global;
    uint32_t variable = kNone;
  };
  struct Variable {
    TextId name;
    bool assigned_above = false;
    bool visited = false;
    // Its value, if it is a local that is assigned once, outside any `if`.
    const Expression* only_value = nullptr;
  };

  void DeclareGlobal(TextId name, uint32_t offset, Binding binding);
  void ResolveFunction(FunctionSyntax& function);
  void DeclareLocals(std::span<Statement> block, bool conditional);
  void FindHeldFunction(uint32_t variable);
  void ResolveBlock(std::span<Statement> block);
  void ResolveValue(Expression& value);
  void ResolveRead(Expression& name);
  void ResolveCall(Expression& call);
  bool ResolveLabel(Expression& label);
  void ResolveCallee(Expression& function);
  void ResolveOverride(Expression& override);
  void ResolveFunctionName(Expression& name);
  void BindVariable(Expression& name, uint32_t variable);
  void NoteKey(TextId key);
  [[noreturn]] void RefuseAt(uint32_t offset, const std::string& message) const;

  const TextTable& texts_;
  Arena& arena_;
  std::vector<Meaning> meanings_;  // By TextId.
  ModuleSyntax* module_ = nullptr;
  FunctionSyntax* function_ = nullptr;
  std::vector<Variable> variables_;
  uint32_t assigning_ = kNone;  // The variable whose function is being resolved.
};

}  // namespace sandglass::safescript
