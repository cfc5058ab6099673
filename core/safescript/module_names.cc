#include "core/safescript/module_names.h"

#include <algorithm>
#include <filesystem>

#include "core/safescript/compile_error.h"

namespace sandglass::safescript {
namespace {

constexpr size_t kMaxPathBytes = 4096;

std::string NormalizePath(std::string_view path) {
  return std::filesystem::path(path).lexically_normal().generic_string();
}

// Where the path of a URL starts.
size_t EndOfOrigin(std::string_view url) {
  return std::min(url.find_first_of("/?#", url.find("//") + 2), url.size());
}

}  // namespace

std::string NormalizeModuleName(std::string_view name) {
  if (name.size() > kMaxPathBytes) return std::string(name);
  if (!IsUrl(name)) return NormalizePath(name);
  const size_t path = EndOfOrigin(name);
  const size_t query = std::min(name.find_first_of("?#", path), name.size());
  return std::string(name.substr(0, path)) + NormalizePath(name.substr(path, query - path)) +
         std::string(name.substr(query));
}

Result<std::string> ResolveImport(std::string_view importer, std::string_view specifier) {
  if (importer.size() + specifier.size() > kMaxPathBytes) {
    return Failure{ErrorCode::kImport,
                   "This module's path is over " + std::to_string(kMaxPathBytes) + " bytes long"};
  }
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if ((!IsUrl(specifier) && !specifier.starts_with('.')) ||
      std::any_of(specifier.begin(), specifier.end(), is_control)) {
    return Failure{.code = ErrorCode::kImport,
                   .message = "Cannot import " + Quoted(specifier) +
                              ": write a path that starts with `./` or `../`, or an https URL"};
  }
  if (IsUrl(specifier)) return NormalizeModuleName(specifier);
  std::string folder(importer);
  if (IsUrl(importer)) {
    folder = importer.substr(0, importer.find_first_of("?#"));
    if (EndOfOrigin(folder) == folder.size()) folder += '/';
  }
  folder.erase(folder.rfind('/') + 1);
  return NormalizeModuleName(folder.append(specifier));
}

}  // namespace sandglass::safescript
