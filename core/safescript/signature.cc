#include "core/safescript/signature.h"

#include <utility>

#include "core/base/json_text.h"
#include "core/base/labels.h"
#include "core/vm/number_text.h"

namespace sandglass::safescript {
namespace {

struct CostKey {
  std::string_view key;
  double Signature::*cost;
};

constexpr CostKey kCosts[] = {
    {"memoryBytes", &Signature::memory_bytes},
    {"runtimeMs", &Signature::runtime_ms},
    {"diskBytes", &Signature::disk_bytes},
};

struct ListKey {
  std::string_view key;
  std::vector<std::string> Signature::*list;
  bool always_written;
};

constexpr ListKey kLists[] = {
    {"hosts", &Signature::hosts, true},
    {"envReads", &Signature::env_reads, true},
    {"tools", &Signature::tools, false},
    {"subdomains", &Signature::hosts_with_subdomains, false},
};

std::string StringsJson(const std::vector<std::string>& strings) {
  std::vector<std::string> elements;
  elements.reserve(strings.size());
  for (const std::string& string : strings) elements.push_back(QuoteJson(string));
  return JsonArray(elements);
}

std::string ParamsJson(const std::vector<Parameter>& params) {
  std::vector<std::string> elements;
  for (const Parameter& parameter : params) {
    JsonObjectWriter object;
    object.String("name", parameter.name).Json("type", parameter.type_json);
    if (!parameter.default_json.empty()) object.Json("default", parameter.default_json);
    elements.push_back(object.Finish());
  }
  return JsonArray(elements);
}

bool ReadStrings(std::string_view json, std::vector<std::string>& strings) {
  const Result<std::vector<std::string_view>> elements = JsonElements(json);
  if (!elements.ok()) return false;
  for (const std::string_view element : *elements) {
    std::optional<std::string> string = UnquoteJson(element);
    if (!string) return false;
    strings.push_back(std::move(*string));
  }
  return true;
}

bool ReadParams(std::string_view json, std::vector<Parameter>& params) {
  const Result<std::vector<std::string_view>> elements = JsonElements(json);
  if (!elements.ok()) return false;
  for (const std::string_view element : *elements) {
    const Result<JsonMembers> members = JsonMembers::Of(element);
    if (!members.ok()) return false;
    params.push_back({.name = members->FindString("name").value_or(""),
                      .type_json = std::string(members->Find("type").value_or("null")),
                      .default_json = std::string(members->Find("default").value_or(""))});
  }
  return true;
}

bool ReadFlows(std::string_view json, std::vector<Flow>& flows) {
  const Result<JsonMembers> members = JsonMembers::Of(json);
  if (!members.ok()) return false;
  for (const auto& [sink, sources] : *members) {
    flows.push_back({sink, {}});
    if (!ReadStrings(sources, flows.back().sources)) return false;
  }
  return !flows.empty() && flows.back().sink == kReturnLabel;
}

}  // namespace

std::string ToJson(const Signature& signature) {
  JsonObjectWriter object;
  const auto write_lists = [&](bool always_written) {
    for (const ListKey& list : kLists) {
      const std::vector<std::string>& names = signature.*list.list;
      if (list.always_written != always_written || (names.empty() && !always_written)) continue;
      object.Json(list.key, StringsJson(names));
    }
  };
  object.String("name", signature.name).Json("params", ParamsJson(signature.params));
  object.Json("returnType", signature.return_type_json);
  write_lists(true);
  JsonObjectWriter flows;
  for (const Flow& flow : signature.data_flow) flows.Json(flow.sink, StringsJson(flow.sources));
  object.Json("dataFlow", flows.Finish()).Json("sources", StringsJson(signature.sources()));
  NumberBuffer buffer;
  for (const CostKey& cost : kCosts)
    object.Json(cost.key, FormatNumber(signature.*cost.cost, buffer));
  object.String("complexity", signature.complexity)
      .String("maxHostCalls", signature.max_host_calls);
  write_lists(false);
  return object.Finish();
}

std::optional<Signature> SignatureFromJson(std::string_view json) {
  const Result<JsonMembers> members = JsonMembers::Of(json);
  if (!members.ok()) return std::nullopt;
  Signature signature{.name = members->FindString("name").value_or(""),
                      .return_type_json = std::string(members->Find("returnType").value_or("null")),
                      .complexity = members->FindString("complexity").value_or(""),
                      .max_host_calls = members->FindString("maxHostCalls").value_or("")};
  if (!ReadParams(members->Find("params").value_or(""), signature.params) ||
      !ReadFlows(members->Find("dataFlow").value_or(""), signature.data_flow)) {
    return std::nullopt;
  }
  for (const ListKey& list : kLists) {
    if (!ReadStrings(members->Find(list.key).value_or("[]"), signature.*list.list))
      return std::nullopt;
  }
  for (const CostKey& cost : kCosts) {
    signature.*cost.cost =
        ParseDecimalPrefix(StringView::Latin1(members->Find(cost.key).value_or("0"))).value;
  }
  return signature;
}

}  // namespace sandglass::safescript
