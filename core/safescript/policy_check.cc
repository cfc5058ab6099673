#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/labels.h"
#include "core/safescript/compile_error.h"
#include "core/safescript/limits.h"
#include "core/safescript/signature.h"

namespace sandglass::safescript {
namespace {

Failure Refusal(std::string message) {
  return {.code = ErrorCode::kPolicy, .message = std::move(message)};
}

class FlowGraph {
 public:
  FlowGraph(const Signature& signature, size_t steps) : budget_(steps) {
    for (const Flow& flow : signature.data_flow) {
      for (const std::string& source : flow.sources) sinks_[source].push_back(flow.sink);
    }
    for (const std::string& host : signature.hosts_with_subdomains) {
      with_subdomains_.insert(std::string(kHostPrefix) + host);
    }
    for (const Flow& flow : signature.data_flow) FindAliases(flow.sink);
  }

  // The shortest flow from a source that `starts` to a sink that `ends`: "a -> b -> c", or empty.
  template <typename Starts, typename Ends>
  std::string FindPath(const Starts& starts, const Ends& ends) {
    std::map<std::string_view, std::string_view> reached_from;
    std::vector<std::string_view> queue;
    for (const auto& entry : sinks_) {
      Spend();
      if (!starts(entry.first)) continue;
      queue.push_back(entry.first);
      reached_from.emplace(entry.first, "");
    }
    for (size_t next = 0; next < queue.size(); ++next) {
      const std::string_view source = queue[next];
      for (const std::string_view sink : Edges(sinks_, source)) {
        Spend();
        if (ends(sink)) return PathTo(source, reached_from).append(sink);
        if (reached_from.emplace(sink, source).second) queue.push_back(sink);
      }
      for (const std::string_view alias : Edges(aliases_, source)) {
        Spend();
        if (reached_from.emplace(alias, source).second) queue.push_back(alias);
      }
    }
    return {};
  }

  // A request with a `subdomain` may go to any name below its host, so it must match those too.
  bool MayMatch(const std::string& pattern, std::string_view label) const {
    if (MatchesLabelPattern(pattern, label)) return true;
    if (!with_subdomains_.contains(label)) return false;
    const std::string lower = absl::AsciiStrToLower(pattern);
    const std::string suffix = "." + std::string(WithoutPrefix(label));
    const size_t first_star = lower.find('*');
    const std::string head = lower.substr(0, first_star);
    const std::string tail = lower.substr(lower.rfind('*') + 1);
    const bool has_star = first_star != std::string::npos;
    return (head.starts_with(kHostPrefix) || (has_star && kHostPrefix.starts_with(head))) &&
           (tail.ends_with(suffix) || (has_star && suffix.ends_with(tail)));
  }

 private:
  using EdgeLists = std::map<std::string_view, std::vector<std::string_view>>;

  static std::span<const std::string_view> Edges(const EdgeLists& lists, std::string_view from) {
    const auto entry = lists.find(from);
    return entry == lists.end() ? std::span<const std::string_view>() : entry->second;
  }

  // `api.example.com` is also `example.com` with a `subdomain`, so what it is told under one label
  // can come back under the other.
  void FindAliases(std::string_view label) {
    if (with_subdomains_.empty() || !label.starts_with(kHostPrefix)) return;
    for (size_t dot = label.find('.'); dot != label.npos; dot = label.find('.', dot + 1)) {
      const auto parent =
          with_subdomains_.find(std::string(kHostPrefix).append(label.substr(dot + 1)));
      if (parent == with_subdomains_.end()) continue;
      aliases_[label].push_back(*parent);
      aliases_[*parent].push_back(label);
    }
  }

  void Spend() {
    if (budget_.Spend(1)) return;
    Refuse(ErrorCode::kLimit, "The program has too many flows to check against so many rules");
  }

  static std::string PathTo(std::string_view label,
                            const std::map<std::string_view, std::string_view>& reached_from) {
    std::vector<std::string_view> labels;
    for (; !label.empty(); label = reached_from.at(label)) labels.push_back(label);
    std::string path;
    for (auto step = labels.rbegin(); step != labels.rend(); ++step)
      path.append(*step).append(" -> ");
    return path;
  }

  EdgeLists sinks_;  // By source.
  EdgeLists aliases_;
  std::set<std::string, std::less<>> with_subdomains_;
  StepBudget budget_;
};

std::optional<Failure> CheckFlows(const Signature& signature, const Policy& policy) {
  if (policy.secrets.empty() && policy.forbidden_flows.empty()) return std::nullopt;
  FlowGraph graph(signature, kPolicySteps);
  for (const Secret& secret : policy.secrets) {
    const std::string source = std::string(kParamPrefix) + secret.parameter;
    const std::string path = graph.FindPath([&](std::string_view label) { return label == source; },
                                            [&](std::string_view label) {
                                              return label.starts_with(kHostPrefix) &&
                                                     !secret.AllowsHost(WithoutPrefix(label));
                                            });
    if (path.empty()) continue;
    return Refusal("The secret `" + secret.parameter +
                   "` would reach a host that the policy does not allow it: " + path);
  }
  for (const ForbiddenFlow& flow : policy.forbidden_flows) {
    const std::string path =
        graph.FindPath([&](std::string_view label) { return graph.MayMatch(flow.source, label); },
                       [&](std::string_view label) { return graph.MayMatch(flow.sink, label); });
    if (path.empty()) continue;
    return Refusal("The policy forbids flows from " + flow.source + " to " + flow.sink + ": " +
                   path);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Failure> CheckPolicy(const Signature& signature, const Policy& policy) {
  for (const std::string& host : signature.hosts) {
    if (!policy.AllowsHost(host)) return Refusal("The policy does not allow the host " + host);
  }
  for (const std::string& tool : signature.tools) {
    if (!policy.AllowsTool(tool)) return Refusal("The policy does not allow the tool " + tool);
  }
  const std::optional<uint32_t>& highest = policy.max_complexity_degree;
  if (highest && (!signature.complexity_degree || *signature.complexity_degree > *highest)) {
    return Refusal("The policy allows a complexity of degree " + std::to_string(*highest) +
                   ", but that of `" + signature.name + "` is " + signature.complexity);
  }
  const auto verdict = CatchCompileError([&] { return CheckFlows(signature, policy); });
  return verdict.ok() ? *verdict : verdict.failure();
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
  FlowGraph(signature, SIZE_MAX)
      .FindPath([&](std::string_view label) { return sources.contains(label); },
                [&](std::string_view label) {
                  sinks.emplace(label);
                  return false;
                });
  return {sinks.begin(), sinks.end()};
}

}  // namespace sandglass::safescript
