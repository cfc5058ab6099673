#pragma once

#include <span>
#include <string_view>

namespace sandglass {

// For "Did you mean…?": the candidate that `name` is most likely a misspelling of, or empty if
// none is close. Takes a bounded time for each candidate.
std::string_view ClosestName(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace sandglass
