#include <absl/strings/ascii.h>

#include <algorithm>
#include <bitset>
#include <string>

#include "core/base/host_name.h"
#include "core/base/labels.h"
#include "core/base/suggestion.h"
#include "core/safescript/custom_ops.h"
#include "core/safescript/limits.h"
#include "core/safescript/lowering.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

std::string Count(size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

// Of the arguments for one slot, keeps the last.
void DropRepeats(std::span<Edge> edges) {
  std::bitset<kMaxParameters> filled;
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
    if (edge->slot == kNone) continue;
    if (filled[edge->slot]) {
      edge->slot = kNone;
    } else {
      filled[edge->slot] = true;
    }
  }
}

bool HasSlot(std::span<const Edge> edges, uint32_t slot) {
  return std::any_of(edges.begin(), edges.end(), [&](Edge edge) { return edge.slot == slot; });
}

// Uses one of the spare edges that LowerParts left.
void AppendEdge(std::span<Edge>& edges, Edge edge) {
  edges = {edges.data(), edges.size() + 1};
  edges.back() = edge;
}

size_t CountDefaults(const Op* op) {
  if (op == nullptr) return 0;
  return std::count_if(op->fields.begin(), op->fields.end(),
                       [](const OpField& field) { return !field.default_text.empty(); });
}

// The parameter of an op's replacement that is named for a field, by either spelling.
uint32_t ParameterForField(const FunctionSyntax& function, const Op& op, int field,
                           const TextTable& texts) {
  for (uint32_t i = 0; field >= 0 && i < function.parameters.size(); ++i) {
    if (op.FindField(texts[function.parameters[i].name]) == field) return i;
  }
  return kNone;
}

std::vector<std::string_view> CallableNames(const Linkage& linkage, uint32_t caller) {
  const LinkedModule& module = linkage.modules[linkage.dag.functions[caller].module];
  std::vector<std::string_view> names;
  for (const FunctionSyntax& function : module.functions)
    names.push_back(linkage.texts[function.name]);
  for (const ImportedName& name : module.imported_names) names.push_back(linkage.texts[name.alias]);
  for (const CustomOp& op : linkage.ops) names.push_back(op.name);
  for (const Op& op : AllOps()) names.push_back(op.name);
  return names;
}

}  // namespace

const Node* Lowering::LowerCall(const Expression& call) {
  const Target target = instances_.Find(function_, syntax_->Denoted(*call.function));
  const Op* op = target.written == kNone ? FindOp(texts_[target.name->text]) : nullptr;
  if (target.function != kNone) return LowerFunctionCall(call, target, op);
  return op != nullptr ? LowerOp(call, target, *op) : LowerTool(call, target);
}

const Node* Lowering::LowerCollection(const Expression& collection) {
  const uint32_t function =
      instances_.Find(function_, syntax_->Denoted(*collection.function)).function;
  const FunctionSyntax& callee = SyntaxOf(function);
  const bool reduces = collection.kind == Expression::Kind::kReduce;
  if (callee.parameters.size() != collection.parts.size()) {
    RefuseAt(collection.function->offset,
             Quoted(texts_[callee.name]) + " takes " +
                 Count(callee.parameters.size(), "parameter") +
                 (reduces ? ", but `reduce` passes two: the accumulator and an element"
                          : ", but `map` and `filter` pass one: an element"));
  }
  Kind kind = Kind::kReduce;
  if (!reduces) kind = collection.kind == Expression::Kind::kMap ? Kind::kMap : Kind::kFilter;
  return NewCall(kind, function, collection.offset, LowerParts(collection));
}

// Gives positional arguments the names that the written callee has for them.
void Lowering::NameArguments(const Expression& call, const Target& target, const Op* op,
                             std::span<Edge> edges) {
  if (call.named_arguments) return;
  if (target.written != kNone) {
    CheckPositionalCount(call, target);
    const FunctionSyntax& callee = SyntaxOf(target.written);
    for (size_t i = 0; i < edges.size(); ++i) edges[i].slot = callee.parameters[i].name;
  } else if (edges.size() == 1 && op != nullptr && op->traits == Op::kTakesBare) {
    edges[0].slot = texts_.Intern(op->field(0).name);
  } else if (!edges.empty()) {
    RefuseAt(call.offset, Quoted(texts_[target.name->text]) +
                              " takes one record of named arguments, as in `op({ name: value })`");
  }
}

void Lowering::CheckPositionalCount(const Expression& call, const Target& target) const {
  const std::span<const ParameterSyntax> parameters = SyntaxOf(target.written).parameters;
  const auto has_default = [](const ParameterSyntax& p) { return p.default_value != nullptr; };
  const size_t count = call.parts.size();
  const bool has_defaults = std::any_of(parameters.begin(), parameters.end(), has_default);
  // An import, or a function that a local holds, may leave out defaults at the end.
  const bool direct = call.function->binding.kind != Binding::Kind::kVariable &&
                      target.name->binding.kind == Binding::Kind::kFunction;
  if (has_defaults && direct) {
    RefuseAt(call.offset, Quoted(texts_[target.name->text]) +
                              " has defaults, so it takes named arguments: `f({ name: value })`, "
                              "or `f({})` for none");
  }
  if (count > parameters.size() ||
      !std::all_of(parameters.begin() + count, parameters.end(), has_default)) {
    RefuseAt(call.offset, Quoted(texts_[target.name->text]) + " takes " +
                              Count(parameters.size(), "argument") + ", but this call has " +
                              std::to_string(count));
  }
}

// `op` is set if the function replaces it.
const Node* Lowering::LowerFunctionCall(const Expression& call, const Target& target,
                                        const Op* op) {
  std::span<Edge> edges = LowerParts(call, CountDefaults(op));
  NameArguments(call, target, op, edges);
  const FunctionSyntax& callee = SyntaxOf(target.function);
  // Code is written for each parameter that is left out, and each name is searched for.
  const size_t count = callee.parameters.size();
  budget_.Spend(count - std::min(count, edges.size()) + edges.size() * count / 32);
  for (Edge& edge : edges) {
    const TextId key = edge.slot;
    edge.slot = callee.FindParameter(key);
    if (edge.slot == kNone && op != nullptr) {
      edge.slot = ParameterForField(callee, *op, op->FindField(texts_[key]), texts_);
    }
  }
  DropRepeats(edges);
  for (int i = 0; op != nullptr && i < static_cast<int>(op->fields.size()); ++i) {
    if (op->field(i).default_text.empty()) continue;
    const uint32_t parameter = ParameterForField(callee, *op, i, texts_);
    if (parameter == kNone || callee.parameters[parameter].default_value != nullptr) continue;
    if (!HasSlot(edges, parameter))
      AppendEdge(edges, {parameter, DefaultOf(op->field(i), call.offset)});
  }
  return NewCall(Kind::kCall, target.function, call.offset, edges);
}

const Node* Lowering::LowerOp(const Expression& call, const Target& target, const Op& op) {
  const std::span<Edge> edges = LowerParts(call);
  NameArguments(call, target, &op, edges);
  for (Edge& edge : edges) edge.slot = static_cast<uint32_t>(op.FindField(texts_[edge.slot]));
  DropRepeats(edges);
  const TextId label = op.effect == Effect::kRequest ? LowerHost(call, op, edges) : kNone;
  Node* node = NewCall(Kind::kOp, IndexOf(op), call.offset, edges);
  node->label = label;
  return node;
}

// Checks the host and puts it in lower case, so that one host has one label. Returns that label.
TextId Lowering::LowerHost(const Expression& call, const Op& op, std::span<Edge> edges) {
  const auto is_static = [&](Edge edge) {
    return edge.slot != kNone && op.field(edge.slot).use == OpField::kStatic;
  };
  const auto host = std::find_if(edges.begin(), edges.end(), is_static);
  if (host == edges.end() || host->node->kind != Kind::kString) {
    RefuseAt(call.offset, Quoted(op.name) +
                              " needs a `host` that is a string literal, so that the signature "
                              "can list it. Vary the `subdomain` or the `path` instead");
  }
  const std::string_view written = texts_[host->node->index];
  const uint32_t offset = linkage_.dag.sites[host->node->id].offset;
  if (!IsDnsName(written)) {
    RefuseAt(offset, "The host " + Quoted(written) +
                         " is not a DNS name. Write one such as \"api.example.com\": no scheme, "
                         "port, path or IP address");
  }
  std::string label = std::string(kHostPrefix).append(written);
  absl::AsciiStrToLower(&label);
  const TextId label_text = texts_.InternCopy(label);
  if (!label.ends_with(written)) {
    Node* lowered = New(Kind::kString, offset);
    lowered->index = texts_.Intern(texts_[label_text].substr(kHostPrefix.size()));
    host->node = lowered;
  }
  return label_text;
}

const Node* Lowering::LowerTool(const Expression& call, const Target& target) {
  const std::string_view name = texts_[target.name->text];
  const CustomOp* op = FindCustomOp(linkage_.ops, name);
  if (op == nullptr && name.find('.') != std::string_view::npos) {
    RefuseAt(call.offset,
             Quoted(name) + " is not a declared custom op, and Safescript has no methods",
             ErrorCode::kSyntax);
  }
  if (op == nullptr) {
    RefuseAt(call.offset, Quoted(name) +
                              " is not an op, nor a function that this file defines or imports." +
                              DidYouMean(name, CallableNames(linkage_, function_)));
  }
  const std::span<Edge> edges = LowerParts(call);
  NameArguments(call, target, nullptr, edges);
  const auto has = [](const std::vector<std::string>& fields, std::string_view field) {
    return std::binary_search(fields.begin(), fields.end(), field);
  };
  for (const Part& argument : call.parts) {
    const std::string_view key = texts_[argument.key];
    budget_.Spend(key.size() / 32);
    if (!has(op->fields, key)) {
      RefuseAt(argument.value->offset, Quoted(name) + " has no field " + Quoted(key));
    }
    if (has(op->static_fields, key) && !argument.value->IsLiteral()) {
      RefuseAt(argument.value->offset, "The static field " + Quoted(key) + " must be a literal");
    }
  }
  for (const std::string& field : op->static_fields) {
    budget_.Spend(1 + (edges.size() + field.size()) / 32);
    if (HasSlot(edges, texts_.Intern(field)) || budget_.exhausted()) continue;
    RefuseAt(call.offset, Quoted(name) + " needs the static field " + Quoted(field));
  }
  Node* node = NewCall(Kind::kTool, op - linkage_.ops.data(), call.offset, edges);
  budget_.Spend(name.size() / 32);
  node->label = texts_.InternCopy(std::string(kToolPrefix) + op->name);
  return node;
}

const Node* Lowering::DefaultOf(const OpField& field, uint32_t offset) {
  Node* text = New(Kind::kString, offset);
  text->index = texts_.Intern(field.default_text);
  return text;
}

Node* Lowering::NewCall(Kind kind, uint32_t index, uint32_t offset, std::span<const Edge> edges) {
  Node* call = New(kind, offset, edges);
  call->index = index;
  calls_.push_back(call);
  return call;
}

}  // namespace sandglass::safescript
