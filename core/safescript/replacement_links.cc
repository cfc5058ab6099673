#include "core/safescript/replacement_links.h"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/safescript/limits.h"
#include "core/safescript/op_table.h"

namespace sandglass::safescript {
namespace {

using Kind = Expression::Kind;

constexpr size_t kLinkSteps = 4'000'000;
constexpr std::string_view kNoArgument = "-";

template <typename Visit>
void ForEachExpression(const Expression& value, const Visit& visit) {
  if (value.is_label) return;
  visit(value);
  if (value.function != nullptr) ForEachExpression(*value.function, visit);
  for (const Part& part : value.parts) ForEachExpression(*part.value, visit);
}

template <typename Visit>
void ForEachExpression(std::span<const Statement> block, const Visit& visit) {
  for (const Statement& statement : block) {
    ForEachExpression(*statement.value, visit);
    ForEachExpression(statement.then_block, visit);
    ForEachExpression(statement.else_block, visit);
  }
}

class LinkFinder {
 public:
  LinkFinder(const ModuleSyntax& module, const TextTable& texts) : module_(module), texts_(texts) {}

  ReplacementLinks Find() {
    for (const FunctionSyntax& function : module_.functions) {
      ForEachExpression(function.body, [this](const Expression& value) { NoteOverride(value); });
    }
    if (replacements_.empty()) return {};
    for (const FunctionSyntax& function : module_.functions) {
      functions_[function.name] = &function;
      ForEachExpression(function.body, [&](const Expression& value) { NoteCall(function, value); });
    }
    reaches_import_ = RewritesAnImport();
    ReplacementLinks links;
    StepBudget budget(kLinkSteps);
    for (const auto& [key, index] : replacements_) {
      const FunctionSyntax& replacement = module_.functions[index];
      for (const ParameterSyntax& parameter : replacement.parameters) {
        if (!budget.Spend(texts_[parameter.name].size() + kMaxParameters / 8)) return AllNames();
        const std::string link = Link(key, parameter.name);
        links.text.append(link) += ',';
        const size_t position = &parameter - replacement.parameters.data();
        if (link != kNoArgument && !IsField(key, position, parameter.name)) links.implied = false;
      }
      links.text += '\n';
    }
    return links;
  }

 private:
  void NoteOverride(const Expression& value) {
    if (value.kind != Kind::kOverride) return;
    rewritten_.push_back(value.function->binding);
    for (const Part& part : value.parts) {
      const Binding& binding = part.value->binding;
      rewritten_.push_back(binding);
      if (binding.kind == Binding::Kind::kFunction &&
          noted_.emplace(part.key, binding.index).second) {
        replacements_.emplace_back(part.key, binding.index);
      }
    }
  }

  void NoteCall(const FunctionSyntax& caller, const Expression& call) {
    if (call.kind != Kind::kCall) return;
    // An override never replaces the target of another.
    const Expression& callee = caller.Denoted(*call.function);
    if (callee.kind != Kind::kName) return;
    if (callee.binding.kind != Binding::Kind::kFunction) {
      called_.insert(callee.text);
      return;
    }
    const auto parameters = module_.functions[callee.binding.index].parameters;
    for (size_t i = 0; i < call.parts.size(); ++i) {
      const bool positional = call.HasPositionalArguments() && i < parameters.size();
      passed_.emplace(callee.text, positional ? parameters[i].name : call.parts[i].key);
    }
  }

  // Whether an override may apply inside another module, whose calls cannot be seen from here.
  bool RewritesAnImport() {
    std::vector<bool> seen(module_.functions.size());
    while (!rewritten_.empty()) {
      const Binding binding = rewritten_.back();
      rewritten_.pop_back();
      if (binding.kind == Binding::Kind::kImport) return true;
      if (binding.kind != Binding::Kind::kFunction || seen[binding.index]) continue;
      seen[binding.index] = true;
      ForEachExpression(module_.functions[binding.index].body, [this](const Expression& value) {
        if (value.kind == Kind::kName) rewritten_.push_back(value.binding);
      });
    }
    return false;
  }

  // The argument's position where that says it all, so that renaming on both sides is cosmetic.
  std::string Link(TextId key, TextId parameter) const {
    const bool passed = passed_.contains({key, parameter});
    const uint32_t position = passed ? functions_.at(key)->FindParameter(parameter) : kNone;
    std::string link = position == kNone ? "" : std::to_string(position);
    if (reaches_import_ || called_.contains(key) || (passed && position == kNone)) {
      link += texts_[parameter];
    }
    return link.empty() ? std::string(kNoArgument) : link;
  }

  bool IsField(TextId key, size_t position, TextId name) const {
    const Op* op = FindOp(texts_[key]);
    return op != nullptr && position < op->fields.size() &&
           op->field(position).name == texts_[name];
  }

  // As faithful as the links, and linear in the source; but renaming then shows.
  ReplacementLinks AllNames() const {
    ReplacementLinks links{.implied = false};
    for (const FunctionSyntax& function : module_.functions) {
      links.text += '=';
      for (const ParameterSyntax& parameter : function.parameters) {
        links.text.append(texts_[parameter.name]) += ',';
      }
    }
    links.text += '\n';
    return links;
  }

  const ModuleSyntax& module_;
  const TextTable& texts_;
  std::vector<std::pair<TextId, uint32_t>> replacements_;  // Key and function, in written order.
  std::set<std::pair<TextId, uint32_t>> noted_;
  std::vector<Binding> rewritten_;  // Targets and replacements, and then what they name.
  std::map<TextId, const FunctionSyntax*> functions_;
  std::set<TextId> called_;                     // Ops and imports.
  std::set<std::pair<TextId, TextId>> passed_;  // A function of the module, and an argument's name.
  bool reaches_import_ = false;
};

}  // namespace

ReplacementLinks FindReplacementLinks(const ModuleSyntax& module, const TextTable& texts) {
  return LinkFinder(module, texts).Find();
}

}  // namespace sandglass::safescript
