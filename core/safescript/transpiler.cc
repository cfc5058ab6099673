// The program's text reaches the output only as quoted strings, and as the names of the functions
// that callers use. All other names are made here: `_f3_name` for a function, `_v5` for a variable.

#include "core/safescript/transpiler.h"

#include <absl/strings/substitute.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/json_text.h"
#include "core/base/labels.h"
#include "core/safescript/dialect.h"
#include "core/safescript/limits.h"
#include "core/safescript/linkage.h"
#include "core/safescript/op_table.h"
#include "core/safescript/type_json.h"
#include "core/vm/number_text.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

// A deeper part of an expression becomes a function, since Python's parser nests only so far.
constexpr uint32_t kMaxInlineDepth = 24;
constexpr double kMaxExactInteger = 9007199254740992.0;

template <typename... Parts>
std::string Fill(std::string_view pattern, const Parts&... parts) {
  const auto view = [](std::string_view text) {
    return absl::string_view(text.data(), text.size());
  };
  return absl::Substitute(view(pattern), view(parts)...);
}

void AppendItem(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string VariableName(uint32_t variable) {
  return "_v" + std::to_string(variable);
}

// The runtimes get each op's row of the table as JSON.
std::string DescribeOp(const Op& op) {
  constexpr std::string_view kAccepts[] = {"anything", "value", "string", "text",
                                           "number",   "truth", "array",  "record"};
  std::vector<std::string> fields;
  for (const OpField& field : op.fields) {
    fields.push_back(JsonArray(
        {QuoteJson(field.name), QuoteJson(kAccepts[static_cast<size_t>(field.accepts)]),
         field.use == OpField::kOptional ? "true" : "false", QuoteJson(field.default_text)}));
  }
  std::vector<std::string> results;
  for (const OpResult& result : op.results) results.push_back(QuoteJson(result.name));
  return JsonObjectWriter()
      .Json("fields", JsonArray(fields))
      .Json("results", JsonArray(results))
      .Json("standsIn", op.ResultStandsForValue() ? "true" : "false")
      .Finish();
}

// The names that end in underscores and are in use, by what comes before those.
class UnderscoredNames {
 public:
  void Reserve(std::string_view name) {
    if (name.ends_with('_')) TakeFirstFree(name);
  }

  // Takes `name`, with as many more underscores as make it free. The search is linear in the length
  // of the result.
  std::string TakeFirstFree(std::string_view name) {
    std::string stem(name.substr(0, name.find_last_not_of('_') + 1));
    std::vector<bool>& taken = counts_by_stem_[stem];
    size_t count = name.size() - stem.size();
    while (count < taken.size() && taken[count]) ++count;
    taken.resize(std::max(taken.size(), count + 1));
    taken[count] = true;
    return stem.append(count, '_');
  }

 private:
  std::map<std::string, std::vector<bool>> counts_by_stem_;
};

class Transpiler {
 public:
  Transpiler(const Linkage& linkage, const Dialect& dialect)
      : linkage_(linkage), texts_(linkage.texts), dialect_(dialect), out_(dialect.runtime) {
    for (const FunctionSyntax& function : linkage.entry().functions) {
      public_names_.Reserve(texts_[function.name]);
    }
  }

  std::string Write(std::span<const uint32_t> roots) {
    const std::vector<uint32_t> functions = linkage_.dag.Reachable(roots);
    WriteOps(functions);
    for (const uint32_t function : functions) {
      WriteFunction(function);
      if (function < linkage_.entry().functions.size()) WritePublicFunction(function);
    }
    return std::move(out_);
  }

 private:
  bool is_python() const { return dialect_.language == TargetLanguage::kPython; }

  void Line(std::string_view text) {
    for (int level = 0; level < indentation_; ++level) out_ += dialect_.indent;
    out_.append(text) += '\n';
    if (out_.size() > kMaxTranspiledBytes) {
      Refuse(ErrorCode::kLimit, "The transpiled program would be over " +
                                    std::to_string(kMaxTranspiledBytes >> 20) + " MiB");
    }
  }
  void Open(std::string_view text) {
    Line(text);
    ++indentation_;
  }
  void Close() {
    --indentation_;
    if (!dialect_.block_end.empty()) Line(dialect_.block_end);
  }
  void Separate() { out_ += is_python() ? "\n\n" : "\n"; }

  void WriteOps(std::span<const uint32_t> functions) {
    std::set<uint32_t> used;
    for (const uint32_t function : functions) {
      for (const Node* call : linkage_.dag.functions[function].calls) {
        if (call->kind == Kind::kOp) used.insert(call->index);
      }
    }
    if (!used.empty()) Separate();
    for (const uint32_t index : used) {
      const Op& op = AllOps()[index];
      Line(Fill(dialect_.constant, Fill("_op_$0", op.name),
                Fill("_defineOp($0, '$1')", QuoteJson(op.name), DescribeOp(op))));
    }
  }

  std::string FunctionName(uint32_t function) const {
    constexpr size_t kMaxHintLength = 40;
    const std::string_view name = linkage_.NameOf(linkage_.dag.functions[function]);
    return Fill("_f$0_$1", std::to_string(function), name.substr(0, kMaxHintLength));
  }

  // A condition that is skipped stays neither true nor false, so guards need not nest.
  void WriteFunction(uint32_t index) {
    const Function& function = linkage_.dag.functions[index];
    std::string parameters;
    for (uint32_t i = 0; i < function.parameter_count; ++i) {
      parameters += ", " + Fill(dialect_.parameter, VariableName(i));
    }
    Separate();
    Open(Fill(dialect_.function, FunctionName(index), parameters));
    for (uint32_t variable = 0; variable < function.steps.size(); ++variable) {
      if (function.steps[variable].guard != kAlways)
        Line(Fill(dialect_.declaration, VariableName(variable)));
    }
    uint32_t open_guard = kAlways;
    for (const uint32_t variable : function.schedule) {
      const Step& step = function.steps[variable];
      if (step.guard != open_guard && open_guard != kAlways) Close();
      if (step.guard != open_guard && step.guard != kAlways) {
        const Guard& guard = function.guards[step.guard];
        Open(Fill(dialect_.guard, VariableName(guard.variable), Boolean(guard.when)));
      }
      open_guard = step.guard;
      const bool declared = step.guard != kAlways || variable < function.parameter_count;
      Line(Fill(declared ? dialect_.assignment : dialect_.constant, VariableName(variable),
                Value(*step.node, 0)));
    }
    if (open_guard != kAlways) Close();
    Line(Fill(dialect_.return_value, VariableName(function.result)));
    Close();
  }

  std::string_view Boolean(bool value) const {
    return value ? dialect_.true_literal : dialect_.false_literal;
  }

  std::string Number(double number) const {
    if (std::isinf(number)) return "1e999";
    NumberBuffer buffer;
    std::string text(FormatNumber(number, buffer));
    // Python would keep every digit of an integer.
    if (number > kMaxExactInteger && text.find('e') == std::string::npos) text += ".0";
    return text;
  }

  std::string MissingName(const Node& node) const {
    return QuoteJson(texts_[linkage_.dag.sites[node.id].missing_name]);
  }

  std::string Value(const Node& node, uint32_t depth) {
    if (depth < kMaxInlineDepth || node.edges.empty()) return InlineValue(node, depth + 1);
    const std::string value = InlineValue(node, 0);
    const std::string name = "_e" + std::to_string(node.id);
    Open(Fill(dialect_.part_function, name));
    Line(Fill(dialect_.return_value, value));
    Close();
    return Fill("await $0()", name);
  }

  std::string InlineValue(const Node& node, uint32_t depth) {
    std::vector<std::string> operands;
    operands.reserve(node.edges.size());
    for (const Edge& edge : node.edges) operands.push_back(Value(*edge.node, depth));
    switch (node.kind) {
      case Kind::kNumber:
        return Number(node.number);
      case Kind::kBoolean:
        return std::string(Boolean(node.number != 0));
      case Kind::kString:
        return QuoteJson(texts_[node.index]);
      case Kind::kParameter:
        return Fill("_parameter($0, $1$2)", VariableName(node.index), MissingName(node),
                    operands.empty() ? "" : ", " + operands[0]);
      case Kind::kRead:
        return VariableName(node.index);
      case Kind::kUnassigned:
        return "_UNASSIGNED";
      case Kind::kAssigned:
        return Fill("_assigned($0, $1)", operands[0], MissingName(node));
      case Kind::kTruth:
        return Fill("_truth($0)", operands[0]);
      case Kind::kArray:
        return Fill("[$0]", List(operands));
      case Kind::kRecord:
        return Record(node, operands);
      case Kind::kField:
        return Fill("_field($0, $1)", operands[0], QuoteJson(texts_[node.index]));
      case Kind::kIndex:
        return Fill("_index($0)", List(operands));
      case Kind::kUnary:
        return Fill("_unary(\"$0\", $1)", TextOf(node.op), operands[0]);
      case Kind::kBinary:
        return Fill("_binary($0, \"$1\", $2)", operands[0], TextOf(node.op), operands[1]);
      case Kind::kConditional:
        return Fill(dialect_.conditional, operands[0], operands[1], operands[2]);
      default:
        return "await " + Call(node, operands);
    }
  }

  std::string Call(const Node& node, const std::vector<std::string>& operands) const {
    if (node.kind == Kind::kOp) {
      return Fill("_op_$0(_ctx, $1)", AllOps()[node.index].name, Arguments(node, operands));
    }
    if (node.kind == Kind::kTool) {
      return Fill("_tool(_ctx, $0, $1)", QuoteJson(WithoutPrefix(texts_[node.label])),
                  Record(node, operands));
    }
    const std::string callee = FunctionName(node.index);
    if (node.kind == Kind::kCall)
      return Fill("_call(_ctx, $0, $1)", callee, Arguments(node, operands));
    if (node.kind == Kind::kReduce) return Fill("_reduce(_ctx, $0, $1)", callee, List(operands));
    return Fill("$0(_ctx, $1, $2, $3)", node.kind == Kind::kMap ? "_map" : "_filter", callee,
                Boolean(linkage_.dag.functions[node.index].reaches_host), operands[0]);
  }

  static std::string List(const std::vector<std::string>& items) {
    std::string list;
    for (const std::string& item : items) AppendItem(list, item);
    return list;
  }

  // TypeScript refuses a repeated key, unless it is in a record that is spread.
  std::string Record(const Node& node, const std::vector<std::string>& values) const {
    std::string fields;
    std::set<TextId> keys;
    for (size_t i = 0; i < values.size(); ++i) {
      const TextId key = node.edges[i].slot;
      const std::string field = Fill(dialect_.record_field, QuoteJson(texts_[key]), values[i]);
      const bool plain = keys.insert(key).second || is_python();
      AppendItem(fields, plain ? field : Fill("...({$0} as _Record)", field));
    }
    return Fill(dialect_.record, fields);
  }

  static std::string Arguments(const Node& node, const std::vector<std::string>& values) {
    std::string pairs;
    for (size_t i = 0; i < values.size(); ++i) {
      const auto position = static_cast<int32_t>(node.edges[i].slot);
      AppendItem(pairs, Fill("[$0, $1]", std::to_string(position), values[i]));
    }
    return Fill("[$0]", pairs);
  }

  bool IsUsable(std::string_view name) const {
    return !name.starts_with('_') &&
           dialect_.reserved_words.find(Fill(" $0 ", name)) == std::string_view::npos;
  }

  // A name that cannot be used gets underscores after it. One that starts with an underscore could
  // then still be `__class__` or the like, so it also gets a letter before it.
  std::string PublicName(std::string_view written) {
    std::string name(written);
    if (IsUsable(name)) return name;
    if (name.starts_with('_')) name.insert(0, "f");
    return public_names_.TakeFirstFree(name + '_');
  }

  std::string DeclaredTypes(const FunctionSyntax& function) const {
    const auto json_of = [this](const Type* type) {
      std::string json = type == nullptr ? "null" : "";
      if (type != nullptr) AppendTypeJson(*type, texts_, json);
      return json;
    };
    std::vector<std::string> parameters;
    for (const ParameterSyntax& parameter : function.parameters) {
      parameters.push_back(
          JsonArray({QuoteJson(texts_[parameter.name]), json_of(parameter.declared_type)}));
    }
    // Names and declared fields are words, which need no escapes.
    return "'" + JsonArray({JsonArray(parameters), json_of(function.declared_return_type)}) + "'";
  }

  void WritePublicFunction(uint32_t index) {
    const FunctionSyntax& function = linkage_.entry().functions[index];
    const std::string name = PublicName(texts_[function.name]);
    const std::string enter =
        Fill("_enter(_ctx, $0, $1", FunctionName(index), DeclaredTypes(function));
    Separate();
    if (!is_python()) {
      Line(Fill(
          "const $0 = async (args: Record<string, any>, _ctx: ExecutionContext): Promise<any> =>",
          name));
      return Line(Fill("  $0, args);", enter));
    }
    // A parameter that Python cannot name is still accepted by its name, as in f(**{"class": 1}).
    std::string parameters;
    std::string arguments;
    for (const ParameterSyntax& parameter : function.parameters) {
      const std::string_view key = texts_[parameter.name];
      if (!IsUsable(key)) continue;
      const Node& node =
          *linkage_.dag.functions[index].steps[&parameter - function.parameters.data()].node;
      parameters += Fill(node.edges.empty() ? "$0, " : "$0=$1, ", key,
                         node.edges.empty() ? "" : Value(node.operand(0), 0));
      arguments += Fill("\"$0\": $0, ", key);
    }
    Open(Fill("async def $0(*, $1_ctx: ExecutionContext, **_others):", name, parameters));
    Line(Fill("return await $0, {$1**_others})", enter, arguments));
    Close();
  }

  const Linkage& linkage_;
  const TextTable& texts_;
  const Dialect& dialect_;
  UnderscoredNames public_names_;
  std::string out_;
  int indentation_ = 0;
};

}  // namespace

Result<std::string> Transpile(const LinkedProgram& program, TargetLanguage language,
                              std::string_view function) {
  const Result<uint32_t> found = program.FindFunction(function);
  if (!found.ok()) return found.failure();
  const bool one = !function.empty() || program.FunctionName(*found) == "main";
  const std::vector<uint32_t> roots =
      one ? std::vector{*found} : program.linkage().EntryFunctions();
  return CatchCompileError(
      [&] { return Transpiler(program.linkage(), DialectOf(language)).Write(roots); });
}

}  // namespace sandglass::safescript
