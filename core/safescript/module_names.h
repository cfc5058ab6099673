// A module's name is a path from the entry's folder, or an https URL, with no `.` or `..` to spare.

#pragma once

#include <string>
#include <string_view>

namespace sandglass::safescript {

inline bool IsUrl(std::string_view name) {
  return name.starts_with("https://");
}

std::string NormalizeModuleName(std::string_view name);

}  // namespace sandglass::safescript
