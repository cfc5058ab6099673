#include <absl/strings/ascii.h>

#include <set>
#include <string>
#include <vector>

#include "core/base/labels.h"
#include "core/safescript/flow_graph.h"
#include "core/safescript/signature.h"

namespace sandglass::safescript {
namespace {

Failure Refusal(std::string message) {
  return {.code = ErrorCode::kPolicy, .message = std::move(message)};
}

// One end of a forbidden flow. Hosts match in any case, and all else exactly.
class LabelPattern {
 public:
  LabelPattern(const std::string& pattern, StepBudget& budget)
      : pattern_(pattern), lower_(absl::AsciiStrToLower(pattern)), budget_(budget) {
    budget.Spend(pattern.size());
  }

  bool operator()(const FlowGraph::Node& node) const {
    if (!node.label.starts_with(kHostPrefix)) return MatchesPattern(pattern_, node.label, budget_);
    return MatchesPattern(lower_, node.label, budget_) ||
           (node.has_subdomains && MayMatchBelow(WithoutPrefix(node.label)));
  }

 private:
  // A request with a `subdomain` may go to any name below its host.
  bool MayMatchBelow(std::string_view host) const {
    if (!budget_.Spend(kStepsPerComparison + lower_.size() + host.size())) return false;
    const std::string_view lower = lower_;
    const std::string suffix = "." + std::string(host);
    const size_t first_star = lower.find('*');
    const std::string_view head = lower.substr(0, first_star);
    const std::string_view tail = lower.substr(lower.rfind('*') + 1);
    const bool has_star = first_star != std::string_view::npos;
    return (head.starts_with(kHostPrefix) || (has_star && kHostPrefix.starts_with(head))) &&
           (tail.ends_with(suffix) || (has_star && suffix.ends_with(tail)));
  }

  std::string_view pattern_;
  std::string lower_;
  StepBudget& budget_;
};

std::optional<Failure> CheckFlows(const Signature& signature, const Policy& policy,
                                  StepBudget& budget) {
  if (policy.secrets.empty() && policy.forbidden_flows.empty()) return std::nullopt;
  FlowGraph graph(signature, budget);
  for (const Secret& secret : policy.secrets) {
    const auto is_secret = [&](const FlowGraph::Node& node) {
      return node.label.starts_with(kParamPrefix) && WithoutPrefix(node.label) == secret.parameter;
    };
    const auto is_other_host = [&](const FlowGraph::Node& node) {
      return node.label.starts_with(kHostPrefix) &&
             !secret.hosts.Match(WithoutPrefix(node.label), budget);
    };
    const std::string path = graph.FindPath(is_secret, is_other_host);
    if (path.empty()) continue;
    return Refusal("The secret `" + secret.parameter +
                   "` would reach a host that the policy does not allow it: " + path);
  }
  for (const ForbiddenFlow& flow : policy.forbidden_flows) {
    const LabelPattern source(flow.source, budget);
    const LabelPattern sink(flow.sink, budget);
    const std::string path = graph.FindPath(std::cref(source), std::cref(sink));
    if (path.empty()) continue;
    return Refusal("The policy forbids flows from " + flow.source + " to " + flow.sink + ": " +
                   path);
  }
  return std::nullopt;
}

// Means nothing if the budget runs out.
std::optional<Failure> FindViolation(const Signature& signature, const Policy& policy,
                                     StepBudget& budget) {
  for (const std::string& host : signature.hosts) {
    if (policy.AllowsHost(host, budget)) continue;
    return Refusal("The policy does not allow the host " + host);
  }
  for (const std::string& tool : signature.tools) {
    if (policy.AllowsTool(tool, budget)) continue;
    return Refusal("The policy does not allow the tool " + tool);
  }
  const std::optional<uint32_t>& highest = policy.max_complexity_degree;
  if (highest && (!signature.complexity_degree || *signature.complexity_degree > *highest)) {
    return Refusal("The policy allows a complexity of degree " + std::to_string(*highest) +
                   ", but that of `" + signature.name + "` is " + signature.complexity);
  }
  return CheckFlows(signature, policy, budget);
}

}  // namespace

std::optional<Failure> CheckPolicy(const Signature& signature, const Policy& policy,
                                   StepBudget& budget) {
  std::optional<Failure> violation = FindViolation(signature, policy, budget);
  if (budget.exhausted()) return PolicyTooCostly();
  return violation;
}

std::vector<std::string> SinksOfSecrets(const Signature& signature,
                                        std::span<const std::shared_ptr<const Policy>> policies) {
  std::set<std::string, std::less<>> sources;
  for (const auto& policy : policies) {
    for (const Secret& secret : policy->secrets)
      sources.insert(std::string(kParamPrefix) + secret.parameter);
  }
  std::set<std::string> sinks;
  // A search that accepts no sink visits them all. One search is linear, so it needs no limit.
  StepBudget unlimited(SIZE_MAX);
  FlowGraph(signature, unlimited)
      .FindPath([&](const FlowGraph::Node& node) { return sources.contains(node.label); },
                [&](const FlowGraph::Node& node) {
                  sinks.emplace(node.label);
                  return false;
                });
  return {sinks.begin(), sinks.end()};
}

}  // namespace sandglass::safescript
