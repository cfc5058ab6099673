#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sandglass {

// The canonical form of a URL's host, as the URL Standard defines it; nothing if it is not valid.
// `special` says that the scheme is one such as http, whose hosts are domains or addresses. Throws
// Abort for an international name that is too long to convert.
std::optional<std::string> ParseUrlHost(std::string_view text, bool special);

}  // namespace sandglass
