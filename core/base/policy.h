// What a program may do. A run may be under several policies, and must pass each of them.
//
// Sources and sinks have the labels that signatures use: `param:NAME`, `host:NAME`, `tool:NAME`,
// `env:timestamp`, `env:randomBytes` and `return`. In a pattern, `*` stands for any run of
// characters: `*.example.com`, `Crm.*`, `tool:Crm.*`.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.h"
#include "core/base/patterns.h"
#include "core/base/step_budget.h"

namespace sandglass {

// The budget of one check against all of a run's policies. A check cannot pause, and may run on a
// thread that serves others.
inline constexpr size_t kPolicySteps = 10'000'000;

// The `limit` failure of a check whose budget ran out.
Failure PolicyTooCostly();

// An argument whose value never appears in a failure or a log.
struct Secret {
  // The exact name of a parameter of Safescript's entry function, or of a field of `args`.
  std::string parameter;
  HostPatterns hosts;  // The only ones that it may reach.

  bool operator==(const Secret&) const = default;
};

// Patterns of labels. The flow is forbidden directly, and by way of other hosts and tools.
struct ForbiddenFlow {
  std::string source;
  std::string sink;

  bool operator==(const ForbiddenFlow&) const = default;
};

// The default allows everything.
struct Policy {
  // An absent list allows all, and an empty one nothing.
  std::optional<HostPatterns> allowed_hosts;
  std::optional<NamePatterns> allowed_tools;  // Host functions and custom ops.
  std::vector<Secret> secrets;
  std::vector<ForbiddenFlow> forbidden_flows;
  // The highest degree of a Safescript function's complexity: 0 is constant, 1 linear, and so on.
  std::optional<uint32_t> max_complexity_degree;
  // It is for all of a tenant's programs, so its secrets need not be parameters of each.
  bool is_standing = false;

  bool operator==(const Policy&) const = default;
  bool AllowsEverything() const {
    return !allowed_hosts && !allowed_tools && secrets.empty() && forbidden_flows.empty() &&
           !max_complexity_degree;
  }
  // These match as patterns.h describes.
  bool AllowsHost(std::string_view host, StepBudget& budget) const;
  bool AllowsTool(std::string_view name, StepBudget& budget) const;
  // Fails if a secret is none of a run's `parameters`, while one of those is not secret: the name
  // may be a slip for that one, which would then go unprotected.
  std::optional<Failure> CheckSecretNames(std::span<const std::string_view> parameters) const;
};

}  // namespace sandglass
