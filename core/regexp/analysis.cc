#include "core/regexp/analysis.h"

#include <algorithm>

namespace sandglass::regexp {
namespace {

constexpr uint64_t kStepsPerNode = 10;

NodeFacts FactsOfSequence(std::span<const NodeId> children, std::span<const NodeFacts> known) {
  NodeFacts facts{.transparent = true, .can_be_empty = true};
  for (const NodeId child : children) {
    if (facts.transparent) facts.first |= known[child].first;
    facts.transparent &= known[child].transparent;
    facts.can_be_empty &= known[child].can_be_empty;
  }
  return facts;
}

NodeFacts FactsOfAlternation(std::span<const NodeId> children, std::span<const NodeFacts> known) {
  NodeFacts facts;
  for (const NodeId child : children) {
    facts.first |= known[child].first;
    facts.transparent |= known[child].transparent;
    facts.can_be_empty |= known[child].can_be_empty;
  }
  return facts;
}

NodeFacts FactsOfEnd(Flags flags) {
  NodeFacts facts{.can_be_empty = true};
  facts.first.Add(NextSet::kEnd);
  if (flags & kMultiline) {
    for (const CharRange& range : kLineTerminators) facts.first.Add(NextSet::IndexOf(range.first));
  }
  return facts;
}

NodeFacts FactsOf(const Node& node, const SyntaxTree& tree, std::span<const CompiledClass> classes,
                  std::span<const NodeFacts> known) {
  NodeFacts facts;
  switch (node.kind) {
    case NodeKind::kChar:
      facts.first.Add(NextSet::IndexOf(node.value));
      return facts;
    case NodeKind::kClass:
      return {.first = classes[node.value].members};
    case NodeKind::kSequence:
      return FactsOfSequence(tree.children(node), known);
    case NodeKind::kAlternation:
      return FactsOfAlternation(tree.children(node), known);
    case NodeKind::kGroup:
      return known[node.body];
    case NodeKind::kRepeat:
      facts = known[node.body];
      facts.transparent |= node.min == 0;
      facts.can_be_empty |= node.min == 0;
      return facts;
    case NodeKind::kBackreference:
      return {.first = NextSet::All(), .can_be_empty = true};
    case NodeKind::kEnd:
      return FactsOfEnd(tree.flags);
    case NodeKind::kLookahead:
      if (node.negated || known[node.body].transparent) break;
      return {.first = known[node.body].first, .can_be_empty = true};
    case NodeKind::kLookbehind:
    case NodeKind::kStart:
    case NodeKind::kWordBoundary:
      break;
  }
  return {.transparent = true, .can_be_empty = true};
}

bool BeginsWithStart(const SyntaxTree& tree, NodeId id) {
  const Node& node = tree.nodes[id];
  switch (node.kind) {
    case NodeKind::kStart:
      return true;
    case NodeKind::kGroup:
      return BeginsWithStart(tree, node.body);
    case NodeKind::kSequence:
      return node.begin != node.end && BeginsWithStart(tree, tree.children(node).front());
    case NodeKind::kAlternation:
      return std::ranges::all_of(tree.children(node),
                                 [&](NodeId child) { return BeginsWithStart(tree, child); });
    default:
      return false;
  }
}

bool IsAssertion(NodeKind kind) {
  return kind == NodeKind::kStart || kind == NodeKind::kEnd || kind == NodeKind::kWordBoundary ||
         kind == NodeKind::kLookahead || kind == NodeKind::kLookbehind;
}

}  // namespace

std::vector<NodeFacts> GatherFacts(const SyntaxTree& tree, std::span<const CompiledClass> classes,
                                   StepCounter& steps) {
  std::vector<NodeFacts> facts;
  facts.reserve(tree.nodes.size());
  for (const Node& node : tree.nodes) {
    steps.Spend(kStepsPerNode);
    facts.push_back(FactsOf(node, tree, classes, facts));
  }
  return facts;
}

bool MatchesOnlyAtStart(const SyntaxTree& tree) {
  return !(tree.flags & kMultiline) && BeginsWithStart(tree, tree.root);
}

std::optional<NodeId> FindLeadingRepeat(const SyntaxTree& tree) {
  if (tree.has_backreferences) return std::nullopt;
  for (NodeId id = tree.root;;) {
    const Node& node = tree.nodes[id];
    if (node.kind == NodeKind::kRepeat && node.max == kUnbounded) return id;
    if (node.kind == NodeKind::kGroup) {
      id = node.body;
      continue;
    }
    if (node.kind != NodeKind::kSequence) return std::nullopt;
    const std::span<const NodeId> children = tree.children(node);
    const auto first = std::ranges::find_if(
        children, [&](NodeId child) { return !IsAssertion(tree.nodes[child].kind); });
    if (first == children.end()) return std::nullopt;
    id = *first;
  }
}

}  // namespace sandglass::regexp
