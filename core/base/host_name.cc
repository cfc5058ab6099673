#include "core/base/host_name.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace sandglass {
namespace {

constexpr size_t kMaxLabelLength = 63;

bool IsLabel(std::string_view label) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  return !label.empty() && label.size() <= kMaxLabelLength && label.front() != '-' &&
         label.back() != '-' && std::all_of(label.begin(), label.end(), allowed);
}

bool IsNumber(std::string_view label) {
  if (label.starts_with("0x") || label.starts_with("0X")) {
    return std::all_of(label.begin() + 2, label.end(), absl::ascii_isxdigit);
  }
  return std::all_of(label.begin(), label.end(), absl::ascii_isdigit);
}

}  // namespace

bool IsDnsLabels(std::string_view text) {
  if (text.size() > kMaxHostNameLength) return false;
  for (size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!IsLabel(text.substr(0, dot))) return false;
    text.remove_prefix(dot + 1);
  }
  return IsLabel(text);
}

bool IsDnsName(std::string_view text) {
  return IsDnsLabels(text) && !IsNumber(text.substr(text.rfind('.') + 1));
}

}  // namespace sandglass
