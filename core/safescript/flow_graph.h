// A signature's flows as a graph of labels, for a policy to search.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/step_budget.h"
#include "core/safescript/signature.h"

namespace sandglass::safescript {

// Building and searching pay the budget, and find nothing once it has run out. The signature and
// the budget must outlive the graph.
class FlowGraph {
 public:
  struct Node {
    std::string_view label;
    bool has_subdomains = false;  // A host that some request gives a `subdomain`.
    std::vector<uint32_t> sinks;
    std::vector<uint32_t> aliases;
  };
  // A search asks each test about a node at most once.
  using Test = std::function<bool(const Node&)>;

  FlowGraph(const Signature& signature, StepBudget& budget);

  // The shortest flow from a source that `starts` to a sink that `ends`: "a -> b -> c", or empty.
  std::string FindPath(const Test& starts, const Test& ends);

 private:
  class Builder;

  std::string PathTo(uint32_t node, const std::vector<uint32_t>& reached_from) const;

  StepBudget& budget_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> sources_;  // The nodes that have sinks, in the order of their labels.
};

}  // namespace sandglass::safescript
