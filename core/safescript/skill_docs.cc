#include "core/safescript/skill_docs.h"

#include <vector>

namespace sandglass::safescript {
namespace {

using Kind = Expression::Kind;

const Expression* FindField(const Expression& record, std::string_view key,
                            const TextTable& texts) {
  for (const Part& field : record.parts) {
    if (field.key != kNone && texts[field.key] == key) return field.value;
  }
  return nullptr;
}

// Empty unless it is a name followed by any number of fields.
std::string LabelText(const Expression* label, const TextTable& texts) {
  if (label != nullptr && label->kind == Kind::kName) return std::string(texts[label->text]);
  if (label == nullptr || label->kind != Kind::kField) return {};
  std::string base = LabelText(&label->operand(0), texts);
  return base.empty() ? base : base.append(".").append(texts[label->text]);
}

std::vector<const Expression*> FindDocs(const ModuleSyntax& module, const TextTable& texts) {
  std::vector<const Expression*> docs = module.docs;
  for (const FunctionSyntax& function : module.functions) {
    for (const Statement& statement : function.body) {
      if (statement.kind != Statement::Kind::kCall) continue;
      const Expression& callee = *statement.value->function;
      if (callee.kind == Kind::kName && callee.binding.kind == Binding::Kind::kOp &&
          texts[callee.text] == "doc") {
        docs.push_back(statement.value);
      }
    }
  }
  return docs;
}

}  // namespace

std::string WriteSkillDocs(const ModuleSyntax& module, const TextTable& texts) {
  std::string general;
  std::string targeted;
  for (const Expression* doc : FindDocs(module, texts)) {
    const Expression* text = FindField(*doc, "text", texts);
    if (text == nullptr || text->kind != Kind::kString) continue;
    const std::string target = LabelText(FindField(*doc, "target", texts), texts);
    if (!target.empty()) targeted.append("## ").append(target).append("\n\n");
    (target.empty() ? general : targeted).append(texts[text->text]).append("\n\n");
  }
  return general + (general.empty() || targeted.empty() ? "" : "---\n\n") + targeted;
}

}  // namespace sandglass::safescript
