// A module's name is a path from the entry's folder, or an https URL, with no `.` or `..` to spare.

#pragma once

#include <string>
#include <string_view>

#include "core/base/result.h"

namespace sandglass::safescript {

inline bool IsUrl(std::string_view name) {
  return name.starts_with("https://");
}

std::string NormalizeModuleName(std::string_view name);

// The name of the module that `specifier` means in the module `importer`, which is empty for the
// entry. Fails with `import` unless it is a path that starts with `.`, or an https URL.
Result<std::string> ResolveImport(std::string_view importer, std::string_view specifier);

}  // namespace sandglass::safescript
