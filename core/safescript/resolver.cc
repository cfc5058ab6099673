#include "core/safescript/resolver.h"

#include <algorithm>
#include <string>

#include "core/base/suggestion.h"

namespace sandglass::safescript {
namespace {

using Kind = Expression::Kind;

constexpr std::string_view kFunctionUses =
    "A function can only be called, given to map, filter or reduce, or assigned to a local that is "
    "assigned once, outside any `if`";

// The normal form's own names for parameters and locals.
bool LooksCanonical(std::string_view name) {
  return (name.starts_with("_p") || name.starts_with("_v")) && name.size() > 2 &&
         name.find_first_not_of("0123456789", 2) == std::string_view::npos;
}

}  // namespace

void Resolver::Resolve(ModuleSyntax& module) {
  module_ = &module;
  meanings_.resize(texts_.size());
  for (uint32_t i = 0; i < module.imported_names.size(); ++i) {
    const ImportedName& name = module.imported_names[i];
    DeclareGlobal(name.alias, name.offset, {.kind = Binding::Kind::kImport, .index = i});
  }
  for (uint32_t i = 0; i < module.functions.size(); ++i) {
    const FunctionSyntax& function = module.functions[i];
    DeclareGlobal(function.name, function.offset, {.kind = Binding::Kind::kFunction, .index = i});
  }
  for (FunctionSyntax& function : module.functions) ResolveFunction(function);
  for (const ImportedName& name : module.imported_names) meanings_[name.alias] = {};
  for (const FunctionSyntax& function : module.functions) meanings_[function.name] = {};
}

void Resolver::DeclareGlobal(TextId name, uint32_t offset, Binding binding) {
  if (meanings_[name].global.kind != Binding::Kind::kOp) {
    RefuseAt(offset, Quoted(texts_[name]) +
                         " is already defined in this file: rename one, or import with `as`");
  }
  meanings_[name].global = binding;
  if (LooksCanonical(texts_[name])) module_->ambiguous = true;
}

void Resolver::ResolveFunction(FunctionSyntax& function) {
  function_ = &function;
  for (const ParameterSyntax& parameter : function.parameters) {
    uint32_t& variable = meanings_[parameter.name].variable;
    if (variable != kNone) {
      RefuseAt(parameter.offset,
               "There are two parameters named " + Quoted(texts_[parameter.name]));
    }
    variable = variables_.size();
    variables_.push_back({.name = parameter.name, .assigned_above = true});
  }
  DeclareLocals(function.body, /*conditional=*/false);
  function.held_functions = arena_.NewArray<const Expression*>(variables_.size());
  for (uint32_t variable = 0; variable < variables_.size(); ++variable) FindHeldFunction(variable);
  ResolveBlock(function.body);
  for (const Variable& variable : variables_) meanings_[variable.name].variable = kNone;
  variables_.clear();
}

void Resolver::DeclareLocals(std::span<Statement> block, bool conditional) {
  for (Statement& statement : block) {
    if (statement.kind == Statement::Kind::kIf) {
      DeclareLocals(statement.then_block, /*conditional=*/true);
      DeclareLocals(statement.else_block, /*conditional=*/true);
    }
    if (statement.kind != Statement::Kind::kAssignment) continue;
    uint32_t& variable = meanings_[statement.name].variable;
    if (variable == kNone) {
      variable = variables_.size();
      variables_.push_back(
          {.name = statement.name, .only_value = conditional ? nullptr : statement.value});
    } else {
      variables_[variable].only_value = nullptr;
      module_->ambiguous = true;
    }
    statement.variable = variable;
  }
}

// Follows `a = b`, `b = c` and so on to its end, without recursion.
void Resolver::FindHeldFunction(uint32_t variable) {
  const auto next_of = [this](uint32_t current) {
    const Expression* value = variables_[current].only_value;
    return value != nullptr && value->kind == Kind::kName ? meanings_[value->text].variable : kNone;
  };
  uint32_t last = variable;
  size_t length = 0;
  for (uint32_t current = variable; current != kNone; current = next_of(current)) {
    last = current;
    if (variables_[current].visited) break;
    variables_[current].visited = true;
    ++length;
  }
  const Expression* held = function_->held_functions[last];
  const Expression* value = variables_[last].only_value;
  if (value != nullptr && next_of(last) == kNone) {
    const bool names_function =
        value->kind == Kind::kName && meanings_[value->text].global.kind != Binding::Kind::kOp;
    if (names_function || value->kind == Kind::kOverride) held = value;
  }
  for (; length > 0; --length, variable = next_of(variable)) {
    function_->held_functions[variable] = held;
  }
}

void Resolver::ResolveBlock(std::span<Statement> block) {
  for (Statement& statement : block) {
    const bool assigns = statement.kind == Statement::Kind::kAssignment;
    if (assigns && function_->held_functions[statement.variable] != nullptr) {
      assigning_ = statement.variable;
      ResolveCallee(*statement.value);
      assigning_ = kNone;
    } else {
      ResolveValue(*statement.value);
    }
    if (assigns) variables_[statement.variable].assigned_above = true;
    ResolveBlock(statement.then_block);
    ResolveBlock(statement.else_block);
  }
}

void Resolver::ResolveValue(Expression& value) {
  if (value.kind == Kind::kName) return ResolveRead(value);
  if (value.kind == Kind::kCall) return ResolveCall(value);
  if (value.kind == Kind::kOverride) {
    RefuseAt(value.offset, "An `override` is a function. " + std::string(kFunctionUses));
  }
  if (value.function != nullptr) {
    ResolveCallee(*value.function);
    if (value.function->kind == Kind::kName && value.function->binding.kind == Binding::Kind::kOp) {
      RefuseAt(value.function->offset,
               Quoted(texts_[value.function->text]) +
                   " is not a function of this file. To use an op here, wrap it in a function");
    }
  }
  for (const Part& part : value.parts) {
    NoteKey(part.key);
    ResolveValue(*part.value);
  }
}

void Resolver::ResolveRead(Expression& name) {
  const Meaning& meaning = meanings_[name.text];
  if (meaning.variable != kNone && function_->held_functions[meaning.variable] == nullptr) {
    return BindVariable(name, meaning.variable);
  }
  const std::string quoted = Quoted(texts_[name.text]);
  if (meaning.variable != kNone || meaning.global.kind != Binding::Kind::kOp) {
    RefuseAt(name.offset, quoted + " is a function. " + std::string(kFunctionUses));
  }
  std::vector<std::string_view> names;
  for (const Variable& variable : variables_) names.push_back(texts_[variable.name]);
  RefuseAt(name.offset, quoted + " is not a parameter, and this function never assigns it." +
                            DidYouMean(texts_[name.text], names));
}

void Resolver::ResolveCall(Expression& call) {
  Expression& function = *call.function;
  ResolveCallee(function);
  const bool is_name = function.kind == Kind::kName;
  const bool is_doc =
      is_name && function.binding.kind == Binding::Kind::kOp && texts_[function.text] == "doc";
  for (const Part& argument : call.parts) {
    NoteKey(argument.key);
    const bool is_target = is_doc && argument.key != kNone && texts_[argument.key] == "target";
    if (!is_target || !ResolveLabel(*argument.value)) ResolveValue(*argument.value);
  }
}

// False unless it is a name followed by any number of fields.
bool Resolver::ResolveLabel(Expression& label) {
  Expression* root = &label;
  while (root->kind == Kind::kField) root = &root->operand(0);
  if (root->kind != Kind::kName) return false;
  const uint32_t variable = meanings_[root->text].variable;
  if (variable != kNone && variables_[variable].assigned_above) BindVariable(*root, variable);
  label.is_label = true;
  return true;
}

// A local that holds data hides a function or an op only below its first assignment, so that
// `total = total(items)` means what it seems to.
void Resolver::ResolveCallee(Expression& function) {
  if (function.kind == Kind::kOverride) return ResolveOverride(function);
  if (function.kind != Kind::kName) {
    RefuseAt(function.offset, "Expected the name of a function, or an `override`");
  }
  const Meaning& meaning = meanings_[function.text];
  if (meaning.variable != kNone) {
    if (function_->held_functions[meaning.variable] != nullptr) {
      return BindVariable(function, meaning.variable);
    }
    if (variables_[meaning.variable].assigned_above) {
      RefuseAt(function.offset, Quoted(texts_[function.text]) +
                                    " holds data here, so it cannot be called. " +
                                    std::string(kFunctionUses));
    }
  }
  function.binding = meaning.global;
}

void Resolver::ResolveOverride(Expression& override) {
  ResolveFunctionName(*override.function);
  std::vector<TextId> keys;
  for (const Part& replacement : override.parts) {
    ResolveFunctionName(*replacement.value);
    if (replacement.value->text == override.function->text) {
      RefuseAt(replacement.value->offset, "An override cannot use its target as a replacement");
    }
    NoteKey(replacement.key);
    keys.push_back(replacement.key);
  }
  std::sort(keys.begin(), keys.end());
  const auto repeated = std::adjacent_find(keys.begin(), keys.end());
  if (repeated != keys.end()) {
    RefuseAt(override.offset, "This override replaces " + Quoted(texts_[*repeated]) + " twice");
  }
}

void Resolver::ResolveFunctionName(Expression& name) {
  const Meaning& meaning = meanings_[name.text];
  const bool hidden = meaning.variable != kNone && meaning.variable != assigning_ &&
                      (variables_[meaning.variable].assigned_above ||
                       function_->held_functions[meaning.variable] != nullptr);
  if (hidden || meaning.global.kind == Binding::Kind::kOp) {
    RefuseAt(name.offset, "`override` takes functions that this file defines or imports, and " +
                              Quoted(texts_[name.text]) + " is not one");
  }
  name.binding = meaning.global;
}

void Resolver::BindVariable(Expression& name, uint32_t variable) {
  name.binding = {Binding::Kind::kVariable, !variables_[variable].assigned_above, variable};
  if (name.binding.ahead) module_->ambiguous = true;
}

// The classic normal form writes keys without quotes, and calls positional arguments __arg0….
void Resolver::NoteKey(TextId key) {
  if (key == kNone) return;
  const std::string_view text = texts_[key];
  const auto ends_key = [](char c) { return c == ':' || c == '}'; };
  if (std::any_of(text.begin(), text.end(), ends_key) || text.starts_with("__arg")) {
    module_->ambiguous = true;
  }
}

void Resolver::RefuseAt(uint32_t offset, const std::string& message) const {
  Refuse(module_->file, offset, ErrorCode::kCheck, message);
}

}  // namespace sandglass::safescript
