#include "server/tenants/settings_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "core/base/policy_faults.h"
#include "server/egress/address_guard.h"
#include "server/tenants/api_key.h"

namespace sandglass::server {
namespace {

constexpr uint64_t kMaxWeight = 10'000;
constexpr size_t kMaxNameLength = 64;
constexpr size_t kMaxKeyParts = 16;

// Names become metric labels and Redis keys.
bool IsTenantName(const std::string& name) {
  return !name.empty() && name.size() <= kMaxNameLength &&
         std::all_of(name.begin(), name.end(), [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
         });
}

// Each Read method records what is wrong and carries on, so that one pass finds every fault.
class SettingsReader {
 public:
  explicit SettingsReader(std::string file) : file_(std::move(file)) {}

  Result<std::vector<TenantSettings>> Read(const toml::table& root) {
    TenantSettings defaults;
    const toml::node* tenants = nullptr;
    ReadTable(root, {{"defaults", [&](Node node) { ReadTable(node, SharedKeys(defaults)); }},
                     {"tenants", [&](Node node) { tenants = &node; }}});

    std::vector<TenantSettings> settings;
    if (tenants != nullptr && tenants->is_table() && !tenants->as_table()->empty()) {
      for (const auto& [name, node] : *tenants->as_table()) {
        ReadTenant(std::string(name.str()), node, settings.emplace_back(defaults));
      }
    } else {
      Fault(root, "there is no tenant: add a [tenants.NAME] table");
    }
    return UnlessFaulty(std::move(settings));
  }

  Result<Policy> ReadLonePolicy(const toml::table& root) {
    TenantSettings holder{.policy = std::make_shared<const Policy>()};
    ReadPolicy(root, holder);
    return UnlessFaulty(*holder.policy);
  }

 private:
  using Node = const toml::node&;
  using Keys = std::map<std::string, std::function<void(Node)>>;

  template <typename T>
  Result<T> UnlessFaulty(T value) const {
    if (faults_.empty()) return value;
    return Failure{.code = ErrorCode::kArgument, .message = absl::StrJoin(faults_, "\n")};
  }

  void Fault(Node node, const std::string& message) {
    faults_.push_back(absl::StrCat(file_, ":", node.source().begin.line, ": ", message));
  }

  void ReadTable(Node node, const Keys& keys) {
    if (!node.is_table()) return Fault(node, "expected a table");
    for (const auto& [key, value] : *node.as_table()) {
      const std::string name(key.str());
      if (const auto known = keys.find(name); known != keys.end()) {
        known->second(value);
        continue;
      }
      const auto append_name = [](std::string* out, const auto& entry) { *out += entry.first; };
      Fault(value, absl::StrCat("unknown key `", name, "`; the keys here are ",
                                absl::StrJoin(keys, ", ", append_name)));
    }
  }

  std::string ReadString(Node node) {
    if (!node.is_string() || node.as_string()->get().empty()) {
      Fault(node, "expected a string that is not empty");
    }
    return node.value_or(std::string());
  }

  void ReadArray(Node node, const std::function<void(Node)>& read_element) {
    if (!node.is_array()) return Fault(node, "expected an array, in square brackets");
    for (Node element : *node.as_array()) read_element(element);
  }

  std::vector<std::string> ReadStrings(Node node) {
    std::vector<std::string> strings;
    ReadArray(node, [&](Node element) { strings.push_back(ReadString(element)); });
    return strings;
  }

  uint64_t ReadInteger(Node node, std::string_view name, uint64_t least, uint64_t most) {
    const int64_t number = node.value_exact<int64_t>().value_or(-1);
    if (number < 0 || uint64_t(number) < least || uint64_t(number) > most) {
      Fault(node, absl::StrCat("`", std::string(name), "` must be a whole number from ", least,
                               most == kUnlimited ? " up" : absl::StrCat(" to ", most)));
    }
    return number;
  }

  // Zero is refused, since in many programs it means no limit at all.
  uint64_t ReadLimit(Node node, std::string_view name) {
    const std::optional<std::string_view> text = node.value_exact<std::string_view>();
    if (text == "unlimited") return kUnlimited;
    if (!text || !name.ends_with("_bytes")) return ReadInteger(node, name, 1, kUnlimited);
    const uint64_t bytes = ParseByteSize(*text).value_or(0);
    if (bytes == 0) Fault(node, "`" + std::string(name) + "` must be a size such as \"64MiB\"");
    return bytes;
  }

#define V(name, default_value, description) \
  {#name, [this, &limits](Node value) { limits.name = ReadLimit(value, #name); }},
  void ReadLimits(Node node, RunQuotas& limits) {
    ReadTable(node, {SANDGLASS_RUN_QUOTAS(V)});
  }
  void ReadLimits(Node node, TenantLimits& limits) {
    ReadTable(node, {SANDGLASS_TENANT_LIMITS(V)});
  }
#undef V

  Secret ReadSecret(Node node) {
    Secret secret;
    ReadTable(node, {{"parameter", [&](Node value) { secret.parameter = ReadString(value); }},
                     {"hosts", [&](Node value) { secret.hosts = ReadStrings(value); }}});
    if (const auto fault = FindFault(secret)) Fault(node, *fault);
    return secret;
  }

  ForbiddenFlow ReadFlow(Node node) {
    ForbiddenFlow flow;
    ReadTable(node, {{"source", [&](Node value) { flow.source = ReadString(value); }},
                     {"sink", [&](Node value) { flow.sink = ReadString(value); }}});
    if (const auto fault = FindFault(flow)) Fault(node, *fault);
    return flow;
  }

  // A key that is given replaces the inherited one, and the others stay.
  void ReadPolicy(Node node, TenantSettings& tenant) {
    Policy policy = tenant.policy ? *tenant.policy : Policy{.is_standing = true};
    const auto read_secrets = [&](Node list) {
      policy.secrets.clear();
      ReadArray(list, [&](Node item) { policy.secrets.push_back(ReadSecret(item)); });
    };
    const auto read_flows = [&](Node list) {
      policy.forbidden_flows.clear();
      ReadArray(list, [&](Node item) { policy.forbidden_flows.push_back(ReadFlow(item)); });
    };
    const auto read_degree = [&](Node value) {
      policy.max_complexity_degree = ReadInteger(value, "max_complexity_degree", 0, 100);
    };
    ReadTable(node, {{"hosts", [&](Node list) { policy.allowed_hosts = ReadStrings(list); }},
                     {"tools", [&](Node list) { policy.allowed_tools = ReadStrings(list); }},
                     {"secrets", read_secrets},
                     {"forbidden_flows", read_flows},
                     {"max_complexity_degree", read_degree}});
    tenant.policy = std::make_shared<const Policy>(std::move(policy));
  }

  void ReadEgress(Node node, EgressSettings& egress) {
    const auto read_networks = [&](Node list) {
      egress.private_networks = ReadStrings(list);
      for (const std::string& network : egress.private_networks) {
        if (egress::IsNetwork(network)) continue;
        Fault(list, "`" + network + "` is not an address, or a network such as 10.0.0.0/8");
      }
    };
    ReadTable(node, {{"hosts", [&](Node list) { egress.hosts = ReadStrings(list); }},
                     {"private_networks", read_networks}});
  }

  // The keys that [defaults] and a tenant have in common.
  Keys SharedKeys(TenantSettings& tenant) {
    return {
        {"weight", [&](Node node) { tenant.weight = ReadInteger(node, "weight", 1, kMaxWeight); }},
        {"run", [&](Node node) { ReadLimits(node, tenant.run); }},
        {"limits", [&](Node node) { ReadLimits(node, tenant.limits); }},
        {"policy", [&](Node node) { ReadPolicy(node, tenant); }},
        {"egress", [&](Node node) { ReadEgress(node, tenant.egress); }}};
  }

  // A caller must belong to one tenant only.
  void Claim(Node node, const std::string& credential, const std::string& tenant) {
    const auto [owner, is_new] = owners_.emplace(credential, tenant);
    if (!is_new) Fault(node, credential + " is given to tenant `" + owner->second + "` already");
  }

  void ReadApiKey(Node node, TenantSettings& tenant) {
    const std::string hash = absl::AsciiStrToLower(ReadString(node));
    // The value is not quoted, as it may be the key itself.
    if (!IsApiKeyHash(hash)) {
      return Fault(node, "expected a key's hash, \"sha256:...\", from `sandglassd --new-key`");
    }
    Claim(node, "the key " + hash, tenant.name);
    tenant.api_key_hashes.push_back(hash);
  }

  void ReadTenant(std::string name, Node node, TenantSettings& tenant) {
    tenant.name = std::move(name);
    if (!IsTenantName(tenant.name)) {
      Fault(node, absl::StrCat("the name `", tenant.name, "` must be 1 to ", kMaxNameLength,
                               " ASCII letters, digits, `-`, `_` or `.`"));
    }
    Keys keys = SharedKeys(tenant);
    keys["api_keys"] = [&](Node list) {
      ReadArray(list, [&](Node key) { ReadApiKey(key, tenant); });
    };
    keys["client_names"] = [&](Node list) {
      tenant.client_names = ReadStrings(list);
      for (const std::string& client : tenant.client_names) {
        Claim(list, "the client name " + client, tenant.name);
      }
    };
    keys["anonymous"] = [&](Node value) {
      if (!value.is_boolean()) return Fault(value, "`anonymous` must be true or false");
      tenant.anonymous = value.value_or(false);
      if (tenant.anonymous) Claim(value, "anonymous access", tenant.name);
    };
    ReadTable(node, keys);
  }

  const std::string file_;
  std::vector<std::string> faults_;
  std::map<std::string, std::string> owners_;  // The tenant of each credential.
};

// The line of the first key that has too many parts, or 0. toml++ limits how deep values nest, but
// not dotted keys, on which it overflows the stack.
size_t LineOfDeepKey(std::string_view toml) {
  size_t line = 1;
  size_t parts = 1;
  char quote = 0;  // Or '#', in a comment.
  bool escaped = false;
  for (const char c : toml) {
    if (c == '\n') {
      ++line;
      parts = 1;
      quote = 0;
    } else if (quote != 0) {
      if (c == quote && c != '#' && !escaped) quote = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      quote = c;
    } else if (c == '=' || c == ',') {
      parts = 1;
    } else if (c == '.' && ++parts > kMaxKeyParts) {
      return line;
    }
    escaped = quote == '"' && c == '\\' && !escaped;
  }
  return 0;
}

template <typename T>
Result<T> ParseWith(Result<T> (SettingsReader::*read)(const toml::table&), std::string_view toml,
                    const std::string& file) {
  if (const size_t line = LineOfDeepKey(toml)) {
    return Failure{
        .code = ErrorCode::kSyntax,
        .message = absl::StrCat(file, ":", line, ": a key has over ", kMaxKeyParts, " parts")};
  }
  try {
    return (SettingsReader(file).*read)(toml::parse(toml));
  } catch (const toml::parse_error& error) {
    return Failure{.code = ErrorCode::kSyntax,
                   .message = absl::StrCat(file, ":", error.source().begin.line, ": ",
                                           std::string(error.description()))};
  }
}

}  // namespace

Result<std::vector<TenantSettings>> ParseSettings(std::string_view toml, const std::string& file) {
  return ParseWith(&SettingsReader::Read, toml, file);
}

Result<Policy> ParsePolicy(std::string_view toml, const std::string& file) {
  return ParseWith(&SettingsReader::ReadLonePolicy, toml, file);
}

Result<std::vector<TenantSettings>> ReadSettings(const std::string& file) {
  std::ifstream input(file, std::ios::binary);
  input.peek();  // Fails for a folder.
  if (input.fail()) {
    return Failure{.code = ErrorCode::kArgument, .message = file + ": " + std::strerror(errno)};
  }
  std::ostringstream text;
  text << input.rdbuf();
  return ParseSettings(text.str(), file);
}

std::optional<uint64_t> ParseByteSize(std::string_view text) {
  static constexpr std::pair<std::string_view, uint64_t> kUnits[] = {
      {"KiB", 1 << 10},  {"MiB", 1 << 20},      {"GiB", 1 << 30}, {"KB", 1000},
      {"MB", 1'000'000}, {"GB", 1'000'000'000}, {"", 1}};
  const auto* unit = std::find_if(std::begin(kUnits), std::end(kUnits),
                                  [&](const auto& entry) { return text.ends_with(entry.first); });
  text.remove_suffix(unit->first.size());
  uint64_t count = 0;
  if (!absl::SimpleAtoi(std::string(text), &count) || count > kUnlimited / unit->second) {
    return std::nullopt;
  }
  return count * unit->second;
}

}  // namespace sandglass::server
