// Reads the tenants file, which docs/server.md describes.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "server/tenants/settings.h"

namespace sandglass::server {

// Checks all of `toml`. A failure's message has a line for each fault, as `FILE:LINE: what`.
Result<std::vector<TenantSettings>> ParseSettings(std::string_view toml, const std::string& file);
Result<std::vector<TenantSettings>> ReadSettings(const std::string& file);
// Reads a file that holds only a policy, with the keys of a tenant's.
Result<Policy> ParsePolicy(std::string_view toml, const std::string& file);

// A size such as "64MiB", "1GB" or "4096".
std::optional<uint64_t> ParseByteSize(std::string_view text);

}  // namespace sandglass::server
