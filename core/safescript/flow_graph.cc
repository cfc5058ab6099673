#include "core/safescript/flow_graph.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "core/base/labels.h"

namespace sandglass::safescript {
namespace {

constexpr uint32_t kUnreached = UINT32_MAX;
constexpr size_t kStepsPerNewNode = 300;  // Its lists, and its share of sorting.
constexpr size_t kStepsPerLookUp = 16;
constexpr size_t kHashedBytesPerStep = 4;
constexpr size_t kStepsPerSearch = 64;
constexpr size_t kStepsPerEdge = 2;

}  // namespace

class FlowGraph::Builder {
 public:
  Builder(std::vector<Node>& nodes, StepBudget& budget) : nodes_(nodes), budget_(budget) {}

  void Build(const Signature& signature) {
    for (const Flow& flow : signature.data_flow) {
      if (!PayForLookUp(flow.sink)) return;
      const uint32_t sink = NodeFor(flow.sink);
      for (const std::string& label : flow.sources) {
        if (!PayForLookUp(label)) return;
        const uint32_t source = NodeFor(label);
        nodes_[source].sinks.push_back(sink);
      }
    }
    if (signature.hosts_with_subdomains.empty()) return;
    for (const std::string& host : signature.hosts_with_subdomains) {
      if (const auto node = FindHost(host)) nodes_[*node].has_subdomains = true;
    }
    for (uint32_t node = 0; node < nodes_.size() && !budget_.exhausted(); ++node) FindAliases(node);
  }

 private:
  bool PayForLookUp(std::string_view label) {
    return budget_.Spend(kStepsPerLookUp + label.size() / kHashedBytesPerStep);
  }

  uint32_t NodeFor(const std::string& label) {
    const auto [entry, added] = ids_.try_emplace(label, nodes_.size());
    if (added) {
      budget_.Spend(kStepsPerNewNode + label.size());
      nodes_.push_back({.label = label});
    }
    return entry->second;
  }

  std::optional<uint32_t> FindHost(std::string_view host) {
    if (!PayForLookUp(host)) return std::nullopt;
    const auto entry = ids_.find(host_label_.assign(kHostPrefix).append(host));
    if (entry == ids_.end()) return std::nullopt;
    return entry->second;
  }

  // `api.example.com` is also `example.com` with a `subdomain`, so what it is told under one label
  // can come back under the other.
  void FindAliases(uint32_t node) {
    const std::string_view label = nodes_[node].label;
    if (!label.starts_with(kHostPrefix)) return;
    for (size_t dot = label.find('.'); dot != label.npos; dot = label.find('.', dot + 1)) {
      const std::optional<uint32_t> parent = FindHost(label.substr(dot + 1));
      if (!parent || !nodes_[*parent].has_subdomains) continue;
      nodes_[node].aliases.push_back(*parent);
      nodes_[*parent].aliases.push_back(node);
    }
  }

  std::vector<Node>& nodes_;
  StepBudget& budget_;
  absl::flat_hash_map<absl::string_view, uint32_t> ids_;
  std::string host_label_;
};

FlowGraph::FlowGraph(const Signature& signature, StepBudget& budget) : budget_(budget) {
  Builder(nodes_, budget).Build(signature);
  if (budget.exhausted()) return;
  for (uint32_t node = 0; node < nodes_.size(); ++node) {
    if (!nodes_[node].sinks.empty()) sources_.push_back(node);
  }
  std::sort(sources_.begin(), sources_.end(),
            [&](uint32_t a, uint32_t b) { return nodes_[a].label < nodes_[b].label; });
}

std::string FlowGraph::FindPath(const Test& starts, const Test& ends) {
  if (!budget_.Spend(kStepsPerSearch + kStepsPerComparison * nodes_.size())) return {};
  std::vector<uint32_t> reached_from(nodes_.size(), kUnreached);  // A start has itself.
  std::vector<bool> tested_as_end(nodes_.size());
  std::vector<uint32_t> queue;
  const auto reach = [&](uint32_t node, uint32_t from) {
    if (reached_from[node] != kUnreached) return;
    reached_from[node] = from;
    queue.push_back(node);
  };
  for (const uint32_t source : sources_) {
    if (starts(nodes_[source])) reach(source, source);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint32_t source = queue[next];
    const Node& node = nodes_[source];
    if (!budget_.Spend(kStepsPerEdge * (node.sinks.size() + node.aliases.size()))) return {};
    for (const uint32_t sink : node.sinks) {
      if (!tested_as_end[sink] && ends(nodes_[sink])) {
        return PathTo(source, reached_from).append(nodes_[sink].label);
      }
      tested_as_end[sink] = true;
      reach(sink, source);
    }
    for (const uint32_t alias : node.aliases) reach(alias, source);
  }
  return {};
}

std::string FlowGraph::PathTo(uint32_t node, const std::vector<uint32_t>& reached_from) const {
  std::vector<uint32_t> steps = {node};
  while (reached_from[steps.back()] != steps.back()) steps.push_back(reached_from[steps.back()]);
  std::string path;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    path.append(nodes_[*step].label).append(" -> ");
  }
  return path;
}

}  // namespace sandglass::safescript
