#include "core/base/policy.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "core/base/labels.h"
#include "core/base/suggestion.h"

namespace sandglass {
namespace {

bool AnyMatchesHost(const std::vector<std::string>& patterns, std::string_view host) {
  // A request to a declared host may name any subdomain of it, so allowing one allows them all.
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    return MatchesHostPattern(pattern, host) || MatchesHostPattern("*." + pattern, host);
  });
}

}  // namespace

bool MatchesPattern(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  // Taking each piece between two stars at its first occurrence leaves the most room for the rest.
  for (size_t end = star; star != std::string_view::npos;) {
    text.remove_prefix(end);
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) break;
    const size_t start = text.find(pattern.substr(0, star));
    if (start == std::string_view::npos) return false;
    end = start + star;
  }
  return text.ends_with(pattern);
}

bool MatchesHostPattern(std::string_view pattern, std::string_view host) {
  return MatchesPattern(absl::AsciiStrToLower(std::string(pattern)),
                        absl::AsciiStrToLower(std::string(host)));
}

bool MatchesLabelPattern(std::string_view pattern, std::string_view label) {
  return label.starts_with(kHostPrefix) ? MatchesHostPattern(pattern, label)
                                        : MatchesPattern(pattern, label);
}

bool Secret::AllowsHost(std::string_view host) const {
  return AnyMatchesHost(hosts, host);
}

bool Policy::AllowsHost(std::string_view host) const {
  return !allowed_hosts || AnyMatchesHost(*allowed_hosts, host);
}

bool Policy::AllowsTool(std::string_view name) const {
  return !allowed_tools ||
         std::any_of(allowed_tools->begin(), allowed_tools->end(),
                     [&](const std::string& pattern) { return MatchesPattern(pattern, name); });
}

std::optional<Failure> Policy::CheckSecretNames(
    std::span<const std::string_view> parameters) const {
  if (is_standing || secrets.empty()) return std::nullopt;
  std::set<std::string_view> named;
  for (const Secret& secret : secrets) named.insert(secret.parameter);
  std::set<std::string_view> absent = named;
  std::vector<std::string_view> unprotected;
  for (const std::string_view parameter : parameters) {
    absent.erase(parameter);
    if (!named.contains(parameter)) unprotected.push_back(parameter);
  }
  if (absent.empty() || unprotected.empty()) return std::nullopt;
  const std::string_view name = *absent.begin();
  return Failure{ErrorCode::kPolicy, "The policy's secret `" + std::string(name) +
                                         "` is not a parameter of this run, so it would protect "
                                         "nothing." +
                                         DidYouMean(name, unprotected)};
}

}  // namespace sandglass
