// API keys. The server knows only their hashes. A key is 256 random bits, so a fast hash is enough.

#pragma once

#include <string>
#include <string_view>

namespace sandglass::server {

std::string NewApiKey();

// "sha256:" and 64 lower-case hexadecimal digits.
std::string HashApiKey(std::string_view key);
bool IsApiKeyHash(std::string_view text);

}  // namespace sandglass::server
