#include "core/session/flow_guard.h"

#include "core/vm/errors.h"

namespace sandglass {

std::optional<Failure> CheckToolIsAllowed(std::span<const std::shared_ptr<const Policy>> policies,
                                          std::string_view name) {
  for (const auto& policy : policies) {
    if (policy->AllowsTool(name)) continue;
    return Failure{ErrorCode::kPolicy,
                   "The policy does not allow the tool " + std::string(name) + "."};
  }
  return std::nullopt;
}

FlowGuard::FlowGuard(std::span<const std::shared_ptr<const Policy>> policies) {
  for (const auto& policy : policies) {
    for (const ForbiddenFlow& flow : policy->forbidden_flows) rules_.push_back({&flow, ""});
  }
}

void FlowGuard::NoteSource(std::string_view kind, std::string_view name) {
  if (rules_.empty()) return;
  const std::string source = std::string(kind).append(name);
  for (Rule& rule : rules_) {
    if (rule.seen_source.empty() && MatchesLabelPattern(rule.flow->source, source)) {
      rule.seen_source = source;
    }
  }
}

void FlowGuard::CheckSink(std::string_view kind, std::string_view name) const {
  if (rules_.empty()) return;
  const std::string sink = std::string(kind).append(name);
  for (const Rule& rule : rules_) {
    if (rule.seen_source.empty() || !MatchesLabelPattern(rule.flow->sink, sink)) continue;
    throw Abort{ErrorCode::kPolicy, "The flow " + rule.seen_source + " -> " + sink +
                                        " is forbidden by the rule " + rule.flow->source + " -> " +
                                        rule.flow->sink + ". Once a program has seen " +
                                        rule.seen_source + ", it may not use " + sink + " at all."};
  }
}

}  // namespace sandglass
