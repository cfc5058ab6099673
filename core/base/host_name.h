#pragma once

#include <cstddef>
#include <string_view>

namespace sandglass {

inline constexpr size_t kMaxHostNameLength = 253;

// Labels of letters, digits, hyphens and underscores, joined by dots.
bool IsDnsLabels(std::string_view text);

// The same, and not what a URL parser would take for an IP address.
bool IsDnsName(std::string_view text);

}  // namespace sandglass
