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

namespace sandglass {

// A `policy` failure, unless every policy allows the host function.
std::optional<Failure> CheckToolIsAllowed(std::span<const std::shared_ptr<const Policy>> policies,
                                          std::string_view name);

// Enforces forbidden flows as a SandScript program runs. It does not follow values: once the
// program has seen a source, anything that it does may depend on it.
class FlowGuard {
 public:
  FlowGuard() = default;
  // The policies must outlive the guard.
  explicit FlowGuard(std::span<const std::shared_ptr<const Policy>> policies);

  bool empty() const { return rules_.empty(); }
  size_t rule_count() const { return rules_.size(); }

  // Each takes a label in two parts, such as "tool:" and "Crm.find".
  void NoteSource(std::string_view kind, std::string_view name);
  // Ends the run as `policy` if a source that was seen may not reach the sink.
  void CheckSink(std::string_view kind, std::string_view name) const;

 private:
  struct Rule {
    const ForbiddenFlow* flow;
    std::string seen_source;  // The first that matched; empty until one has.
  };

  std::vector<Rule> rules_;
};

}  // namespace sandglass
