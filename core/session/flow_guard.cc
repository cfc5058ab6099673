#include "core/session/flow_guard.h"

#include <utility>

#include "core/base/labels.h"
#include "core/vm/errors.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {

std::optional<Failure> CheckToolIsAllowed(Policies policies, std::string_view name) {
  for (const auto& policy : policies) {
    if (policy->AllowsTool(name)) continue;
    return Failure{ErrorCode::kPolicy,
                   "The policy does not allow the tool " + std::string(name) + "."};
  }
  return std::nullopt;
}

FlowGuard::FlowGuard(Policies policies) : policies_(policies) {
  for (const auto& policy : policies) {
    if (policy->allowed_tools) tool_patterns_ += policy->allowed_tools->size();
    for (const ForbiddenFlow& flow : policy->forbidden_flows) rules_.push_back({&flow, ""});
  }
}

// Paying comes last in each of these, since a session's names may move while it is suspended.
void FlowGuard::NoteSource(Vm& vm, std::string_view kind, std::string_view name) {
  if (rules_.empty()) return;
  const std::string source = std::string(kind).append(name);
  for (Rule& rule : rules_) {
    if (rule.seen_source.empty() && MatchesLabelPattern(rule.flow->source, source)) {
      rule.seen_source = source;
    }
  }
  vm.Charge(rules_.size());
}

void FlowGuard::NoteArguments(Vm& vm, Value arguments) {
  if (arguments.IsNull()) return;
  if (!arguments.IsObject()) return NoteSource(vm, kParamPrefix, "");
  ValueList keys(vm);
  arguments.AsObject()->OwnKeys(vm, keys, KeyFilter::kEnumerableStrings);
  for (const Value key : keys) {
    NoteSource(vm, kParamPrefix, PropertyKey::FromRaw(key).ToValue(vm).AsString()->ToUtf8(vm));
  }
}

void FlowGuard::CheckCall(Vm& vm, std::string_view name) const {
  if (std::optional<Failure> refusal = CheckToolIsAllowed(policies_, name)) {
    throw Abort{refusal->code, std::move(refusal->message)};
  }
  if (!rules_.empty()) CheckSink(vm, std::string(kToolPrefix).append(name));
  vm.Charge(tool_patterns_);
}

void FlowGuard::CheckSink(Vm& vm, const std::string& sink) const {
  for (const Rule& rule : rules_) {
    if (rule.seen_source.empty() || !MatchesLabelPattern(rule.flow->sink, sink)) continue;
    throw Abort{ErrorCode::kPolicy, "The flow " + rule.seen_source + " -> " + sink +
                                        " is forbidden by the rule " + rule.flow->source + " -> " +
                                        rule.flow->sink + ". Once a program has seen " +
                                        rule.seen_source + ", it may not use " + sink + " at all."};
  }
  vm.Charge(rules_.size());
}

}  // namespace sandglass
