#include "core/session/flow_guard.h"

#include <utility>

#include "core/base/labels.h"
#include "core/session/report_text.h"
#include "core/vm/errors.h"
#include "core/vm/value_list.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// Enough for any tool's label. The key of an argument may be far longer.
constexpr size_t kMaxShownLabelBytes = 300;

[[noreturn]] void EndRun(Failure failure) {
  throw Abort{failure.code, std::move(failure.message)};
}

void PayForCheck(Vm& vm, const StepBudget& budget) {
  if (budget.exhausted()) EndRun(PolicyTooCostly());
  vm.Charge((kPolicySteps - budget.left()) / kStepsPerComparison);
}

}  // namespace

std::optional<Failure> CheckToolIsAllowed(Policies policies, std::string_view name,
                                          StepBudget& budget) {
  for (const auto& policy : policies) {
    if (policy->AllowsTool(name, budget)) continue;
    if (budget.exhausted()) return PolicyTooCostly();
    return Failure{ErrorCode::kPolicy,
                   "The policy does not allow the tool " + std::string(name) + "."};
  }
  return std::nullopt;
}

FlowGuard::FlowGuard(Policies policies) : policies_(policies) {
  for (const auto& policy : policies) {
    for (const ForbiddenFlow& flow : policy->forbidden_flows) rules_.push_back({&flow, nullptr});
  }
}

void FlowGuard::NoteSource(Vm& vm, std::string_view kind, std::string_view name) {
  if (rules_.empty()) return;
  StepBudget budget(kPolicySteps);
  const std::string source = std::string(kind).append(name);
  std::shared_ptr<const std::string> shown;
  for (Rule& rule : rules_) {
    budget.Spend(1);
    if (rule.seen_source || !MatchesPattern(rule.flow->source, source, budget)) continue;
    if (!shown) shown = std::make_shared<const std::string>(CutText(source, kMaxShownLabelBytes));
    rule.seen_source = shown;
  }
  PayForCheck(vm, budget);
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
  StepBudget budget(kPolicySteps);
  if (auto refusal = CheckToolIsAllowed(policies_, name, budget)) EndRun(std::move(*refusal));
  if (!rules_.empty()) CheckSink(std::string(kToolPrefix).append(name), budget);
  PayForCheck(vm, budget);
}

void FlowGuard::CheckResult(Vm& vm) const {
  StepBudget budget(kPolicySteps);
  CheckSink(std::string(kReturnLabel), budget);
  PayForCheck(vm, budget);
}

void FlowGuard::CheckSink(const std::string& sink, StepBudget& budget) const {
  for (const Rule& rule : rules_) {
    budget.Spend(1);
    if (!rule.seen_source || !MatchesPattern(rule.flow->sink, sink, budget)) continue;
    const std::string& source = *rule.seen_source;
    throw Abort{ErrorCode::kPolicy, "The flow " + source + " -> " + sink +
                                        " is forbidden by the rule " + rule.flow->source + " -> " +
                                        rule.flow->sink + ". Once a program has seen " + source +
                                        ", it may not use " + sink + " at all."};
  }
}

}  // namespace sandglass
