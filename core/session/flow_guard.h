// The parts of a policy that apply to SandScript as it runs.

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.h"
#include "core/base/policy.h"
#include "core/vm/value.h"

namespace sandglass {

class Vm;

using Policies = std::span<const std::shared_ptr<const Policy>>;

// A `policy` failure, unless every policy allows the host function; `limit` if the budget runs out.
std::optional<Failure> CheckToolIsAllowed(Policies policies, std::string_view name,
                                          StepBudget& budget);

// Enforces allowed tools and forbidden flows. It does not follow values: once the program has seen
// a source, anything that it does may depend on it. Each check has kPolicySteps, past which it
// ends the run as `limit`, and pays fuel for those that it takes.
class FlowGuard {
 public:
  // The policies must outlive the guard.
  explicit FlowGuard(Policies policies);

  bool has_flow_rules() const { return !rules_.empty(); }
  // Takes a label in two parts, such as kToolPrefix and "Crm.find".
  void NoteSource(Vm& vm, std::string_view kind, std::string_view name);
  // Each field is a parameter. A string, number or boolean is one that has no name.
  void NoteArguments(Vm& vm, Value arguments);
  // Each may end the run as `policy`.
  void CheckCall(Vm& vm, std::string_view name) const;
  void CheckResult(Vm& vm) const;

 private:
  struct Rule {
    const ForbiddenFlow* flow;
    // The first that matched, as a message shows it; null until one has.
    std::shared_ptr<const std::string> seen_source;
  };

  void CheckSink(const std::string& sink, StepBudget& budget) const;

  Policies policies_;
  std::vector<Rule> rules_;
};

}  // namespace sandglass
