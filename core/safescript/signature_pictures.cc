// A label holds only letters, digits and `_-.:`, so neither format needs any escapes.

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/base/labels.h"
#include "core/safescript/signature.h"

namespace sandglass::safescript {
namespace {

struct Picture {
  explicit Picture(const Signature& signature) {
    for (const Parameter& parameter : signature.params) {
      NodeFor(std::string(kParamPrefix) + parameter.name);
    }
    for (const std::string& name : signature.env_reads) NodeFor(std::string(kEnvPrefix) + name);
    for (const Flow& flow : signature.data_flow) {
      const std::string sink = NodeFor(flow.sink);
      for (const std::string& source : flow.sources) arrows.emplace_back(NodeFor(source), sink);
    }
  }

  std::string NodeFor(const std::string& label) {
    const auto [entry, added] = ids.emplace(label, "n" + std::to_string(ids.size()));
    if (added) nodes.emplace_back(entry->second, label);
    return entry->second;
  }

  std::map<std::string, std::string> ids;
  std::vector<std::pair<std::string, std::string>> nodes;   // Id and label.
  std::vector<std::pair<std::string, std::string>> arrows;  // From one id to another.
};

// Hosts and tools are drawn as boxes, and all else rounded.
bool IsOutside(std::string_view label) {
  return label.starts_with(kHostPrefix) || label.starts_with(kToolPrefix);
}

}  // namespace

std::string ToMermaid(const Signature& signature) {
  const Picture picture(signature);
  std::string text = "flowchart LR\n";
  for (const auto& [id, label] : picture.nodes) {
    text += "  " + id + (IsOutside(label) ? "[\"" + label + "\"]\n" : "([\"" + label + "\"])\n");
  }
  for (const auto& [from, to] : picture.arrows) text += "  " + from + " --> " + to + "\n";
  return text;
}

std::string ToDot(const Signature& signature) {
  const Picture picture(signature);
  std::string text = "digraph \"" + signature.name + "\" {\n  rankdir=LR;\n";
  for (const auto& [id, label] : picture.nodes) {
    text += "  " + id + " [label=\"" + label + (IsOutside(label) ? "\", shape=box];\n" : "\"];\n");
  }
  for (const auto& [from, to] : picture.arrows) text += "  " + from + " -> " + to + ";\n";
  return text + "}\n";
}

}  // namespace sandglass::safescript
