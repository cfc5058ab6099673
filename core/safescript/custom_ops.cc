#include "core/safescript/custom_ops.h"

#include <algorithm>

#include "core/base/utf8.h"
#include "core/safescript/compile_error.h"
#include "core/safescript/lexer.h"
#include "core/safescript/limits.h"
#include "core/safescript/op_table.h"

namespace sandglass::safescript {
namespace {

void SortAndDeduplicate(std::vector<std::string>& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.shrink_to_fit();
}

[[noreturn]] void RefuseOp(const CustomOp& op, std::string_view reason,
                           ErrorCode code = ErrorCode::kArgument) {
  Refuse(code, "The custom op " + Quoted(op.name.substr(0, ValidUtf8Length(op.name))) + " " +
                   std::string(reason));
}

void CheckCounts(const std::vector<CustomOp>& ops) {
  if (ops.size() > kMaxCustomOps) {
    Refuse(ErrorCode::kLimit,
           "There are more than " + std::to_string(kMaxCustomOps) + " custom ops");
  }
  size_t fields = 0;
  for (const CustomOp& op : ops) fields += op.fields.size() + op.static_fields.size();
  if (fields > kMaxCustomOpFields) {
    Refuse(ErrorCode::kLimit, "The custom ops have more than " +
                                  std::to_string(kMaxCustomOpFields) + " fields in all");
  }
}

// `what` is "name" or "field".
void CheckLength(const CustomOp& op, const std::string& what, std::string_view text) {
  if (text.size() <= kMaxNameBytes) return;
  RefuseOp(op, "has a " + what + " of over " + std::to_string(kMaxNameBytes) + " bytes",
           ErrorCode::kLimit);
}

}  // namespace

bool IsOpName(std::string_view name) {
  const std::string_view first = name.substr(0, name.find('.'));
  if (IsReservedWord(first) || name == "override") return false;
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    if (!IsWord(name.substr(0, dot))) return false;
    name.remove_prefix(dot + 1);
  }
  return IsWord(name);
}

std::vector<CustomOp> CheckedCustomOps(std::vector<CustomOp> ops) {
  CheckCounts(ops);
  std::sort(ops.begin(), ops.end(),
            [](const CustomOp& a, const CustomOp& b) { return a.name < b.name; });
  for (size_t i = 0; i < ops.size(); ++i) {
    CustomOp& op = ops[i];
    CheckLength(op, "name", op.name);
    if (!IsOpName(op.name)) RefuseOp(op, "needs a name such as `lookUp` or `Crm.find`");
    if (FindOp(op.name) != nullptr) RefuseOp(op, "has the name of a built-in op");
    if (i > 0 && ops[i - 1].name == op.name) RefuseOp(op, "is declared twice");
    op.fields.insert(op.fields.end(), op.static_fields.begin(), op.static_fields.end());
    SortAndDeduplicate(op.fields);
    SortAndDeduplicate(op.static_fields);
    for (const std::string& field : op.fields) {
      CheckLength(op, "field", field);
      if (ValidUtf8Length(field) != field.size()) RefuseOp(op, "has a field that is not UTF-8");
    }
  }
  return ops;
}

const CustomOp* FindCustomOp(std::span<const CustomOp> ops, std::string_view name) {
  const auto found =
      std::lower_bound(ops.begin(), ops.end(), name,
                       [](const CustomOp& op, std::string_view key) { return op.name < key; });
  return found != ops.end() && found->name == name ? &*found : nullptr;
}

}  // namespace sandglass::safescript
