#include "core/safescript/perms.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/base/labels.h"
#include "core/safescript/lexer.h"
#include "core/safescript/signature_builder.h"

namespace sandglass::safescript {
namespace {

using Names = std::set<std::string>;
using Flows = std::map<std::string, Names>;

struct ListKey {
  std::string_view key;
  std::vector<std::string> Signature::*list;
};

constexpr ListKey kLists[] = {
    {"hosts", &Signature::hosts},
    {"tools", &Signature::tools},
    {"envReads", &Signature::env_reads},
};
constexpr std::string_view kFlowKey = "dataFlow";

// What `perms` states, or what a signature has.
struct Perms {
  Names lists[std::size(kLists)];
  std::optional<Flows> flows;
};

// Signatures have hosts in lower case.
std::string Canonical(std::string_view text, bool is_host) {
  std::string name(text);
  if (is_host || name.starts_with(kHostPrefix)) absl::AsciiStrToLower(&name);
  return name;
}

bool ReadNames(const Expression& list, const TextTable& texts, bool are_hosts, Names& names) {
  names.clear();
  if (list.kind != Expression::Kind::kArray) return false;
  for (const Part& element : list.parts) {
    if (element.value->kind != Expression::Kind::kString) return false;
    names.insert(Canonical(texts[element.value->text], are_hosts));
  }
  return true;
}

bool ReadField(const Part& field, const TextTable& texts, Perms& perms) {
  const std::string_view key = texts[field.key];
  for (size_t i = 0; i < std::size(kLists); ++i) {
    const bool are_hosts = kLists[i].list == &Signature::hosts;
    if (key == kLists[i].key) return ReadNames(*field.value, texts, are_hosts, perms.lists[i]);
  }
  if (key != kFlowKey || field.value->kind != Expression::Kind::kRecord) return false;
  Flows& flows = perms.flows.emplace();
  for (const Part& flow : field.value->parts) {
    Names& sources = flows[Canonical(texts[flow.key], /*is_host=*/false)];
    if (!ReadNames(*flow.value, texts, /*are_hosts=*/false, sources)) return false;
  }
  return true;
}

std::optional<Perms> ReadPerms(const Expression& record, const TextTable& texts) {
  Perms perms;
  for (const Part& field : record.parts) {
    if (!ReadField(field, texts, perms)) return std::nullopt;
  }
  return perms;
}

bool Hold(const Perms& perms, const Signature& signature) {
  for (size_t i = 0; i < std::size(kLists); ++i) {
    const std::vector<std::string>& actual = signature.*kLists[i].list;
    if (perms.lists[i] != Names(actual.begin(), actual.end())) return false;
  }
  if (!perms.flows) return true;
  Flows actual;
  for (const Flow& flow : signature.data_flow) {
    actual.emplace(flow.sink, Names(flow.sources.begin(), flow.sources.end()));
  }
  return *perms.flows == actual;
}

void AppendList(std::string_view key, const std::vector<std::string>& names, std::string& out) {
  out.append(out.ends_with('{') ? " " : ", ").append(key).append(": [");
  for (const std::string& name : names) {
    out.append(&name == names.data() ? "" : ", ").append(StringLiteral(name));
  }
  out += ']';
}

std::string Write(const Signature& signature, bool with_flows) {
  std::string out = "{";
  for (const ListKey& list : kLists) {
    if (!(signature.*list.list).empty()) AppendList(list.key, signature.*list.list, out);
  }
  if (with_flows) {
    out.append(out.size() == 1 ? " " : ", ").append(kFlowKey).append(": {");
    for (const Flow& flow : signature.data_flow)
      AppendList(StringLiteral(flow.sink), flow.sources, out);
    out += " }";
  }
  return out + (out.size() == 1 ? "}" : " }");
}

void VerifyImport(const Linkage& linkage, const LinkedModule& module, const ImportSyntax& import,
                  std::span<const Signature> signatures) {
  const std::optional<Perms> perms = ReadPerms(*import.perms, linkage.texts);
  if (!perms) {
    Refuse(module.file, import.perms->offset, ErrorCode::kImport,
           "`perms` may have only `hosts`, `tools` and `envReads`, which are lists of string "
           "literals, and `dataFlow`, a record of such lists");
  }
  for (const Signature& signature : signatures) {
    if (Hold(*perms, signature)) continue;
    Refuse(module.file, import.perms->offset, ErrorCode::kImport,
           "The perms of " + Quoted(signature.name) + " are " +
               Write(signature, perms->flows.has_value()) +
               ", not those stated. If the change is expected, pin it again");
  }
}

}  // namespace

void VerifyPerms(const Linkage& linkage, EntryPins entry_pins) {
  std::vector<std::pair<const LinkedModule*, const ImportSyntax*>> stated;
  std::vector<uint32_t> functions;
  for (const LinkedModule& module : linkage.modules) {
    if (&module == &linkage.entry() && entry_pins == EntryPins::kIgnore) continue;
    for (const ImportSyntax& import : module.imports) {
      if (import.perms == nullptr) continue;
      stated.emplace_back(&module, &import);
      const auto first = module.imported_functions.begin() + import.first_name;
      functions.insert(functions.end(), first, first + import.name_count);
    }
  }
  if (stated.empty()) return;
  const std::vector<Signature> signatures = BuildSignatures(linkage, functions);
  std::span<const Signature> rest = signatures;
  for (const auto& [module, import] : stated) {
    VerifyImport(linkage, *module, *import, rest.first(import->name_count));
    rest = rest.subspan(import->name_count);
  }
}

bool PermsHold(const Expression& perms, const TextTable& texts, const Signature& signature) {
  const std::optional<Perms> stated = ReadPerms(perms, texts);
  return stated && Hold(*stated, signature);
}

std::string WritePerms(const Signature& signature, const Expression* stated,
                       const TextTable& texts) {
  const auto is_flows = [&](const Part& field) { return texts[field.key] == kFlowKey; };
  const bool states_flows =
      stated != nullptr && std::any_of(stated->parts.begin(), stated->parts.end(), is_flows);
  return Write(signature, states_flows || signature.data_flow.size() > 1);
}

}  // namespace sandglass::safescript
