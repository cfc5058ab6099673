#pragma once

#include <string>
#include <string_view>

namespace sandglass {

// The 32 bytes of the digest.
std::string Sha256(std::string_view bytes);

// In lower case.
std::string ToHex(std::string_view bytes);

}  // namespace sandglass
