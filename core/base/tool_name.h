#pragma once

#include <string_view>

namespace sandglass {

// Names joined by dots, with no space or colon.
bool IsToolName(std::string_view name);

}  // namespace sandglass
