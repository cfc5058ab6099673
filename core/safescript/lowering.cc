#include "core/safescript/lowering.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/safescript/limits.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

// The kind of node for an expression that needs nothing but its operands lowered.
Kind KindOf(Expression::Kind kind) {
  // clang-format off
  switch (kind) {
    case Expression::Kind::kNumber: return Kind::kNumber;
    case Expression::Kind::kString: return Kind::kString;
    case Expression::Kind::kBoolean: return Kind::kBoolean;
    case Expression::Kind::kArray: return Kind::kArray;
    case Expression::Kind::kRecord: return Kind::kRecord;
    case Expression::Kind::kField: return Kind::kField;
    case Expression::Kind::kIndex: return Kind::kIndex;
    case Expression::Kind::kUnary: return Kind::kUnary;
    case Expression::Kind::kBinary: return Kind::kBinary;
    default: return Kind::kConditional;
  }
  // clang-format on
}

double PathsSince(long double then, long double now) {
  if (then == now && std::isfinite(now)) return 1;
  const long double ratio = now / then;
  return ratio < 1e300L ? std::round(static_cast<double>(ratio)) : HUGE_VAL;
}

}  // namespace

void LowerFunctions(Linkage& linkage) {
  Lowering lowering(linkage);
  for (uint32_t function = 0; function < linkage.dag.functions.size(); ++function) {
    lowering.Lower(function);
  }
}

Lowering::Lowering(Linkage& linkage)
    : linkage_(linkage),
      texts_(linkage.texts),
      budget_(kMaxExtraNodes + linkage.source_bytes / 2),
      instances_(linkage, budget_) {
  constexpr size_t kUsualSourceBytesPerNode = 8;
  constexpr size_t kUsualSteps = 32;
  linkage.dag.sites.reserve(linkage.source_bytes / kUsualSourceBytesPerNode);
  steps_.reserve(kUsualSteps);
  calls_.reserve(kUsualSteps);
}

void Lowering::Lower(uint32_t function) {
  function_ = function;
  syntax_ = &SyntaxOf(function);
  steps_.clear();
  calls_.clear();
  reads_ahead_.clear();
  guards_.assign(1, Guard());
  holdings_.assign(syntax_->held_functions.size(), Holding());
  budget_.Spend(holdings_.size());
  paths_ = 1;
  LowerParameters();
  LowerBlock(syntax_->body);
  for (Node* read : reads_ahead_) {
    const Holding& last = holdings_[read->index];
    read->index = last.variable;
    read->number = PathsSince(last.paths, paths_);
  }

  Arena& arena = linkage_.arena;
  Function& lowered = linkage_.dag.functions[function];
  lowered.parameter_count = syntax_->parameters.size();
  lowered.result = result_;
  lowered.steps = arena.Copy<Step>(steps_);
  lowered.guards = arena.Copy<Guard>(guards_);
  lowered.calls = arena.Copy<const Node*>(calls_);
  if (!reads_ahead_.empty()) return;
  const std::span<uint32_t> schedule = arena.NewArray<uint32_t>(steps_.size());
  std::iota(schedule.begin(), schedule.end(), 0);
  lowered.schedule = schedule;
}

void Lowering::LowerParameters() {
  for (uint32_t i = 0; i < syntax_->parameters.size(); ++i) {
    const ParameterSyntax& parameter = syntax_->parameters[i];
    Node* node = parameter.default_value == nullptr ? New(Kind::kParameter, parameter.offset)
                                                    : New(Kind::kParameter, parameter.offset,
                                                          {LowerValue(*parameter.default_value)});
    node->index = i;
    linkage_.dag.sites[node->id].missing_name = parameter.name;
    holdings_[i] = {AddStep(node), true, paths_};
  }
}

void Lowering::LowerBlock(std::span<const Statement> block) {
  for (const Statement& statement : block) {
    if (statement.kind == Statement::Kind::kIf) {
      LowerIf(statement);
      continue;
    }
    const bool assigns = statement.kind == Statement::Kind::kAssignment;
    if (assigns && syntax_->held_functions[statement.variable] != nullptr) continue;
    const uint32_t variable = AddStep(LowerValue(*statement.value));
    if (assigns) Assign(statement.variable, {variable, true, paths_});
    if (statement.kind == Statement::Kind::kReturn) result_ = variable;
  }
}

void Lowering::LowerIf(const Statement& statement) {
  const uint32_t condition =
      AddStep(New(Kind::kTruth, statement.offset, {LowerValue(*statement.value)}));
  const auto first_guard = static_cast<uint32_t>(guards_.size());
  guards_.push_back({guard_, condition, true});
  guards_.push_back({guard_, condition, false});
  const Branch then = LowerBranch(statement.then_block, first_guard);
  const Branch otherwise = LowerBranch(statement.else_block, first_guard + 1);
  paths_ = then.paths + otherwise.paths;

  std::vector<uint32_t> names;
  for (const Change& change : then.changes) names.push_back(change.name);
  for (const Change& change : otherwise.changes) names.push_back(change.name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  for (const uint32_t name : names) Merge(name, condition, then, otherwise, statement.offset);
}

// Leaves every name holding what it held before.
Lowering::Branch Lowering::LowerBranch(std::span<const Statement> block, uint32_t guard) {
  const size_t mark = undo_.size();
  const uint32_t outer_guard = std::exchange(guard_, guard);
  const long double outer_paths = paths_;
  LowerBlock(block);
  Branch branch{.paths = std::exchange(paths_, outer_paths)};
  guard_ = outer_guard;
  for (size_t i = mark; i < undo_.size(); ++i) {
    branch.changes.push_back({undo_[i].name, holdings_[undo_[i].name]});
  }
  for (; undo_.size() > mark; undo_.pop_back()) holdings_[undo_.back().name] = undo_.back().holding;
  std::sort(branch.changes.begin(), branch.changes.end(),
            [](const Change& a, const Change& b) { return a.name < b.name; });
  return branch;
}

void Lowering::Merge(uint32_t name, uint32_t condition, const Branch& then, const Branch& otherwise,
                     uint32_t offset) {
  const auto after = [&](const Branch& branch) {
    const auto change = std::partition_point(branch.changes.begin(), branch.changes.end(),
                                             [&](const Change& c) { return c.name < name; });
    const bool changed = change != branch.changes.end() && change->name == name;
    return changed ? change->holding : holdings_[name];
  };
  const Holding first = after(then);
  const Holding second = after(otherwise);
  const Node* test = Read({condition, true, paths_}, paths_, offset);
  Node* if_true = Read(first, then.paths, offset);
  Node* if_false = Read(second, otherwise.paths, offset);
  // For complexity, a name that is new in the first branch has that size on both paths.
  if (second.variable == kNone) {
    if_true->number *= 2;
    if_false->number = 0;
  }
  const uint32_t variable = AddStep(New(Kind::kConditional, offset, {test, if_true, if_false}));
  Assign(name, {variable, first.certain && second.certain, paths_});
}

void Lowering::Assign(uint32_t name, Holding holding) {
  if (guard_ != kAlways) undo_.push_back({name, holdings_[name]});
  holdings_[name] = holding;
}

uint32_t Lowering::AddStep(const Node* node) {
  steps_.push_back({node, guard_});
  return steps_.size() - 1;
}

const Node* Lowering::LowerValue(const Expression& value) {
  if (value.kind == Expression::Kind::kName) return LowerRead(value);
  if (value.kind == Expression::Kind::kCall) return LowerCall(value);
  if (value.function != nullptr) return LowerCollection(value);
  Node* node = New(KindOf(value.kind), value.offset, LowerParts(value));
  node->op = value.op;
  node->index = value.text;
  node->number = value.number;
  return node;
}

const Node* Lowering::LowerRead(const Expression& name) {
  const Holding& holding = holdings_[name.binding.index];
  Node* read = nullptr;
  if (name.binding.ahead) {
    read = reads_ahead_.emplace_back(New(Kind::kRead, name.offset));
    read->index = name.binding.index;
  } else {
    read = Read(holding, paths_, name.offset);
    if (holding.certain) return read;
  }
  const Node* check = New(Kind::kAssigned, name.offset, {read});
  linkage_.dag.sites[check->id].missing_name = name.text;
  return check;
}

Node* Lowering::Read(const Holding& holding, long double paths, uint32_t offset) {
  const bool assigned = holding.variable != kNone;
  Node* read = New(assigned ? Kind::kRead : Kind::kUnassigned, offset);
  read->index = holding.variable;
  read->number = assigned ? PathsSince(holding.paths, paths) : 1;
  return read;
}

// Each edge's slot is the part's key. The arena has room for `spare_edges` after the last.
std::span<Edge> Lowering::LowerParts(const Expression& value, size_t spare_edges) {
  const std::span<Edge> edges = linkage_.arena.NewArray<Edge>(value.parts.size() + spare_edges);
  size_t count = 0;
  for (const Part& part : value.parts) {
    if (!part.value->is_label) edges[count++] = {part.key, LowerValue(*part.value)};
  }
  budget_.Spend(value.parts.size() - count);
  return edges.first(count);
}

Node* Lowering::New(Kind kind, uint32_t offset, std::span<const Edge> edges) {
  if (!budget_.Spend(1)) {
    RefuseAt(offset,
             "The program is too large once its overrides are applied and its branches merged: "
             "use fewer overrides within overrides, or nest fewer `if`s",
             ErrorCode::kLimit);
  }
  std::vector<Site>& sites = linkage_.dag.sites;
  const auto id = static_cast<uint32_t>(sites.size());
  sites.push_back({function_, offset, kNone});
  Node* node = linkage_.arena.New<Node>();
  node->kind = kind;
  node->id = id;
  node->edges = edges;
  return node;
}

Node* Lowering::New(Kind kind, uint32_t offset, std::initializer_list<const Node*> operands) {
  const std::span<Edge> edges = linkage_.arena.NewArray<Edge>(operands.size());
  for (size_t i = 0; i < edges.size(); ++i) edges[i].node = operands.begin()[i];
  return New(kind, offset, edges);
}

const FunctionSyntax& Lowering::SyntaxOf(uint32_t function) const {
  return linkage_.SyntaxOf(linkage_.dag.functions[function]);
}

void Lowering::RefuseAt(uint32_t offset, std::string message, ErrorCode code) const {
  Refuse(linkage_.FileOf(linkage_.dag.functions[function_]), offset, code, std::move(message));
}

}  // namespace sandglass::safescript
