#include "core/base/policy_faults.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "core/base/host_name.h"
#include "core/base/labels.h"
#include "core/base/tool_name.h"

namespace sandglass {
namespace {

// A text that the pattern matches, and that is a well-formed name if any is. The letter for a star
// is no digit, even in hexadecimal.
std::string ExampleOf(std::string_view pattern) {
  std::string example(pattern);
  std::replace(example.begin(), example.end(), '*', 'z');
  return example;
}

// What is left of `pattern` for the name in a label with this prefix, if it allows the prefix.
std::optional<std::string_view> NamePattern(std::string_view pattern, std::string_view prefix) {
  const size_t colon = pattern.find(':');
  if (colon != std::string_view::npos && MatchesPattern(pattern.substr(0, colon + 1), prefix)) {
    return WithoutPrefix(pattern);
  }
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos || !prefix.starts_with(pattern.substr(0, star))) {
    return std::nullopt;
  }
  return pattern.substr(star);
}

bool MayNameParameter(std::string_view pattern) {
  return !pattern.empty();
}

bool MayNameHost(std::string_view pattern) {
  return IsDnsName(ExampleOf(pattern));
}

bool MayNameTool(std::string_view pattern) {
  return IsToolName(ExampleOf(pattern));
}

bool MayNameEnvironment(std::string_view pattern) {
  return MatchesPattern(pattern, kClockName) || MatchesPattern(pattern, kRandomnessName);
}

struct LabelKind {
  std::string_view prefix;
  bool (*may_name)(std::string_view pattern);
  std::string_view naming_rule;
};

constexpr LabelKind kHosts = {
    kHostPrefix, &MayNameHost,
    "a host is a DNS name in ASCII, such as `host:api.example.com`, with no scheme, port, path or "
    "final dot, and never an IP address"};
constexpr LabelKind kTools = {
    kToolPrefix, &MayNameTool,
    "a tool has names joined by dots, such as `tool:Crm.find`, with no space or colon"};
constexpr LabelKind kParameters = {kParamPrefix, &MayNameParameter,
                                   "a parameter needs a name, such as `param:token` or `param:*`"};
constexpr LabelKind kEnvironment = {
    kEnvPrefix, &MayNameEnvironment,
    "the environment has only `env:timestamp` and `env:randomBytes`"};

constexpr LabelKind kSourceKinds[] = {kHosts, kTools, kParameters, kEnvironment};
constexpr LabelKind kSinkKinds[] = {kHosts, kTools};

// Nothing if the pattern can match a label of one of the kinds.
std::optional<std::string_view> FindBrokenRule(std::string_view pattern,
                                               std::span<const LabelKind> kinds,
                                               std::string_view rule_for_prefixes) {
  std::optional<std::string_view> broken_rule;
  for (const LabelKind& kind : kinds) {
    const std::optional<std::string_view> name = NamePattern(pattern, kind.prefix);
    if (!name) continue;
    if (kind.may_name(*name)) return std::nullopt;
    if (!broken_rule) broken_rule = kind.naming_rule;
  }
  return broken_rule.value_or(rule_for_prefixes);
}

std::string MatchesNothing(const std::string& end, const std::string& pattern,
                           std::string_view rule) {
  return "the " + end + " `" + pattern +
         "` of a forbidden flow matches nothing: " + std::string(rule);
}

}  // namespace

std::optional<std::string> FindFault(const Secret& secret) {
  if (secret.parameter.empty()) return "a secret needs a `parameter`";
  if (secret.parameter.find('*') == std::string::npos) return std::nullopt;
  return "the secret `" + secret.parameter +
         "` would protect nothing: a `parameter` is an exact name, not a pattern, so list each "
         "one with no `*`";
}

std::optional<std::string> FindFault(const ForbiddenFlow& flow) {
  constexpr std::string_view kSourceRule =
      "a source starts with `param:`, `host:`, `tool:` or `env:`, as in `tool:Crm.*`";
  constexpr std::string_view kSinkRule =
      "a sink is `return`, or starts with `host:` or `tool:`, as in `tool:Mail.send`";
  if (flow.source.empty() || flow.sink.empty()) return "a flow needs a `source` and a `sink`";
  if (const auto rule = FindBrokenRule(flow.source, kSourceKinds, kSourceRule)) {
    return MatchesNothing("source", flow.source, *rule);
  }
  if (MatchesPattern(flow.sink, kReturnLabel)) return std::nullopt;
  if (const auto rule = FindBrokenRule(flow.sink, kSinkKinds, kSinkRule)) {
    return MatchesNothing("sink", flow.sink, *rule);
  }
  return std::nullopt;
}

}  // namespace sandglass
