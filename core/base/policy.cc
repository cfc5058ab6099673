#include "core/base/policy.h"

#include <set>

#include "core/base/suggestion.h"

namespace sandglass {

Failure PolicyTooCostly() {
  return {ErrorCode::kLimit,
          "Checking the policy takes over " + std::to_string(kPolicySteps) +
              " steps: use fewer rules and patterns with `*`, or fewer and shorter names."};
}

bool Policy::AllowsHost(std::string_view host, StepBudget& budget) const {
  return !allowed_hosts || allowed_hosts->Match(host, budget);
}

bool Policy::AllowsTool(std::string_view name, StepBudget& budget) const {
  return !allowed_tools || allowed_tools->Match(name, budget);
}

std::optional<Failure> Policy::CheckSecretNames(
    std::span<const std::string_view> parameters) const {
  if (is_standing || secrets.empty()) return std::nullopt;
  std::set<std::string_view> named;
  for (const Secret& secret : secrets) named.insert(secret.parameter);
  std::set<std::string_view> absent = named;
  std::vector<std::string_view> unprotected;
  for (const std::string_view parameter : parameters) {
    absent.erase(parameter);
    if (!named.contains(parameter)) unprotected.push_back(parameter);
  }
  if (absent.empty() || unprotected.empty()) return std::nullopt;
  const std::string_view name = *absent.begin();
  return Failure{ErrorCode::kPolicy, "The policy's secret `" + std::string(name) +
                                         "` is not a parameter of this run, so it would protect "
                                         "nothing." +
                                         DidYouMean(name, unprotected)};
}

}  // namespace sandglass
