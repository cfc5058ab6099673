#include <set>
#include <string>
#include <vector>

#include "core/safescript/signature.h"

namespace sandglass::safescript {
namespace {

// Everything that a signature grants, as Diff describes it.
std::vector<std::string> Authority(const Signature& signature) {
  std::vector<std::string> items;
  const auto add = [&](const char* kind, const std::vector<std::string>& names) {
    for (const std::string& name : names) items.push_back(kind + name);
  };
  add("host ", signature.hosts);
  add("source env:", signature.env_reads);
  add("tool ", signature.tools);
  add("subdomains of ", signature.hosts_with_subdomains);
  for (const Flow& flow : signature.data_flow) {
    for (const std::string& source : flow.sources)
      items.push_back("flow " + source + " -> " + flow.sink);
  }
  return items;
}

void AppendAbsent(const std::vector<std::string>& items, const std::vector<std::string>& others,
                  bool added, std::vector<SignatureChange>& changes) {
  const std::set<std::string_view> known(others.begin(), others.end());
  for (const std::string& item : items) {
    if (!known.contains(item)) changes.push_back({added, item});
  }
}

}  // namespace

std::vector<SignatureChange> Diff(const Signature& before, const Signature& after) {
  const std::vector<std::string> old_items = Authority(before);
  const std::vector<std::string> new_items = Authority(after);
  std::vector<SignatureChange> changes;
  AppendAbsent(new_items, old_items, /*added=*/true, changes);
  AppendAbsent(old_items, new_items, /*added=*/false, changes);
  return changes;
}

}  // namespace sandglass::safescript
