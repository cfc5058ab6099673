#include "core/safescript/dag.h"

#include <algorithm>

#include "core/safescript/op_table.h"

namespace sandglass::safescript {

std::vector<uint32_t> Dag::Reachable(std::span<const uint32_t> roots) const {
  std::vector<bool> reached(functions.size());
  for (const uint32_t root : roots) reached[root] = true;
  std::vector<uint32_t> found;
  found.reserve(functions.size());
  for (auto function = callees_first.rbegin(); function != callees_first.rend(); ++function) {
    if (!reached[*function]) continue;
    found.push_back(*function);
    for (const Node* call : functions[*function].calls) {
      if (call->CallsFunction()) reached[call->index] = true;
    }
  }
  std::reverse(found.begin(), found.end());
  return found;
}

bool ReachesHost(const Dag& dag, const Node& node) {
  return node.CallsFunction() ? dag.functions[node.index].reaches_host : node.label != kNone;
}

bool Asserts(const Dag& dag, const Node& node) {
  if (node.CallsFunction()) return dag.functions[node.index].asserts;
  return node.kind == Node::Kind::kOp && AllOps()[node.index].effect == Effect::kAssertion;
}

}  // namespace sandglass::safescript
