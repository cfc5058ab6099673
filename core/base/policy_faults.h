// Finds the rules of a policy that could never apply. Each is a mistake that would go unnoticed, so
// whoever reads a policy should refuse it.

#pragma once

#include <optional>
#include <string>

#include "core/base/policy.h"

namespace sandglass {

// Each gives the cause and what to write instead, with no capital or final stop.
std::optional<std::string> FindFault(const Secret& secret);
std::optional<std::string> FindFault(const ForbiddenFlow& flow);

}  // namespace sandglass
