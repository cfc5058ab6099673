// Registers, scopes, and reading and writing variables.

#include <limits>

#include "core/sandscript/code_generator.h"
#include "core/sandscript/runtime.h"

namespace sandglass::sandscript {
namespace {

using Place = VariableInfo::Place;

std::optional<Value> GlobalConstant(Word word) {
  switch (word) {
    case Word::kUndefined:
      return Value();
    case Word::kNaN:
      return Value::NaN();
    case Word::kInfinity:
      return Value::Double(std::numeric_limits<double>::infinity());
    default:
      return std::nullopt;
  }
}

bool HasDebugEntry(const Variable& variable) {
  return !variable.name->text.empty() && !variable.is_session_global &&
         variable.origin->binding != Binding::kPrivateName;
}

}  // namespace

Value CodeGenerator::Constant(Name* name) {
  if (name->constant == nullptr)
    name->constant = module_.builder.StringConstant(name->text).AsString();
  return name->constant;
}

Register CodeGenerator::Resolve(Target target) {
  return target.use == Target::Use::kNone ? code_.NewRegister() : target.reg;
}

Register CodeGenerator::InRegister(Operand operand) {
  if (operand.is_register()) return operand.reg();
  const Register copy = code_.NewRegister();
  code_.Move(copy, operand);
  return copy;
}

void CodeGenerator::CallRuntime(Native native, std::initializer_list<Operand> arguments) {
  const Temporaries temporaries(code_);
  code_.CallNative(code_.NewRegister(), native, arguments);
}

void CodeGenerator::OpenScope(Scope& scope) {
  for (Variable* variable : scope.variables) {
    if (variable->is_session_global) continue;
    const bool is_new = variable->index == Variable::kUnplaced;
    if (is_new) variable->index = code_.NewRegister().index;
    if (variable->IsBoxed()) variable->place = Place::kBox;
    // The debugger must not find a stale value.
    variable->starts_empty = variable->MustStartEmpty() || (is_new && module_.stepping);
  }
  ResetScope(scope);
  if (!module_.stepping) return;
  for (Variable* variable : scope.variables) ShowInDebugger(*variable);
}

void CodeGenerator::ResetScope(const Scope& scope) {
  for (const Variable* variable : scope.variables) {
    if (!variable->starts_empty) continue;
    if (variable->IsInRegister()) {
      code_.Move({variable->index}, Value::Empty());
    } else {
      code_.NewBox({variable->index}, Value::Empty());
    }
  }
}

void CodeGenerator::CloseScope(const Scope& scope) {
  if (!module_.stepping) return;
  for (const Variable* variable : scope.variables) {
    if (HasDebugEntry(*variable)) code_.EndVariable(variable->debug_entry);
  }
}

void CodeGenerator::ShowInDebugger(Variable& variable) {
  if (!module_.stepping || !HasDebugEntry(variable)) return;
  variable.debug_entry =
      code_.BeginVariable(Constant(variable.name), variable.place, variable.index);
}

std::optional<Value> CodeGenerator::ConstantOf(const Node& node) {
  switch (node.kind) {
    case Kind::kNull:
      return Value::Null();
    case Kind::kTrue:
      return Value::Bool(true);
    case Kind::kFalse:
      return Value::Bool(false);
    case Kind::kNumber:
      return Value::Number(node.As<Number>().value);
    case Kind::kString:
      return Constant(node.As<Text>().value);
    case Kind::kIdentifier: {
      const auto& use = node.As<Identifier>();
      if (use.variable == nullptr) return GlobalConstant(use.name->word);
      if (use.variable->origin->constant.IsEmpty()) return std::nullopt;
      return use.variable->origin->constant;
    }
    default:
      return std::nullopt;
  }
}

Operand CodeGenerator::Load(const Identifier& use, Target target) {
  if (const std::optional<Value> constant = ConstantOf(use)) return *constant;
  SetPosition(use.start);
  if (use.variable == nullptr) {
    const Register result = Resolve(target);
    code_.GetGlobal(result, Constant(use.name));
    return result;
  }
  if (use.may_be_uninitialized && use.variable->IsInRegister()) {
    code_.CheckInitialized({use.variable->index}, Constant(use.name));
  }
  return Load(*use.variable, target);
}

Operand CodeGenerator::Load(const Variable& variable, Target target) {
  if (variable.IsInRegister()) return Register{variable.index};
  const Register result = Resolve(target);
  if (variable.place == Place::kBox) {
    code_.GetBox(result, {variable.index}, Constant(variable.name));
  } else if (variable.place == Place::kCapture) {
    code_.GetCapture(result, variable.index);
  } else {
    code_.GetCapturedBox(result, variable.index, Constant(variable.name));
  }
  return result;
}

void CodeGenerator::Initialize(Variable& variable, Operand value) {
  if (variable.is_session_global) {
    CallRuntime(runtime::InitializeSessionVariable,
                {Constant(variable.name), value, Value::Bool(variable.IsReadOnly())});
  } else if (!value.is_register() && !variable.is_assigned && !variable.starts_empty &&
             variable.binding != Binding::kParameter) {
    variable.constant = value.constant();
  } else if (variable.IsInRegister()) {
    code_.Move({variable.index}, value);
  } else if (variable.starts_empty) {
    code_.InitializeBox({variable.index}, value);
  } else {
    code_.NewBox({variable.index}, value);
  }
}

void CodeGenerator::Assign(const Identifier& use, Operand value) {
  SetPosition(use.start);
  const Variable* variable = use.variable;
  if (variable == nullptr) {
    code_.SetGlobal(Constant(use.name), value);
  } else if (variable->origin->IsReadOnly()) {
    const Temporaries temporaries(code_);
    Load(use);
    CallRuntime(runtime::ThrowConstantAssignment, {});
  } else if (variable->IsInRegister()) {
    if (use.may_be_uninitialized) code_.CheckInitialized({variable->index}, Constant(use.name));
    code_.Move({variable->index}, value);
  } else if (variable->place == Place::kBox) {
    code_.SetBox({variable->index}, value, Constant(use.name));
  } else {
    code_.SetCapturedBox(variable->index, value, Constant(use.name));
  }
}

CodeGenerator::Target CodeGenerator::TargetFor(const Node& node, Store store) {
  if (!node.Is(Kind::kIdentifier)) return {};
  const auto& use = node.As<Identifier>();
  const Variable* variable = use.variable;
  if (variable == nullptr || variable->is_session_global || !variable->IsInRegister()) return {};
  const Register reg{variable->index};
  if (store == Store::kInitialize) {
    return variable->starts_empty ? Target::Variable(reg) : Target::Scratch(reg);
  }
  return use.may_be_uninitialized || variable->origin->IsReadOnly() ? Target()
                                                                    : Target::Variable(reg);
}

}  // namespace sandglass::sandscript
