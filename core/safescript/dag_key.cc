#include "core/safescript/dag_key.h"

#include <vector>

#include "core/base/digest.h"

namespace sandglass::safescript {
namespace {

using Kind = Node::Kind;

// Every list is written after its length, so that no two DAGs give the same bytes.
class KeyWriter {
 public:
  explicit KeyWriter(const Linkage& linkage)
      : linkage_(linkage), text_numbers_(linkage.texts.size(), kNone) {
    constexpr size_t kUsualBytesPerNode = 32;
    bytes_.reserve(kUsualBytesPerNode * linkage.dag.sites.size());
  }

  const std::string& Write() {
    Put<uint32_t>(linkage_.entry().functions.size());
    for (const uint32_t index : linkage_.dag.Reachable(linkage_.EntryFunctions())) {
      const Function& function = linkage_.dag.functions[index];
      Put(index, function.parameter_count, function.result);
      Put<uint32_t>(function.guards.size());
      for (const Guard& guard : function.guards) Put(guard.parent, guard.variable, guard.when);
      Put<uint32_t>(function.schedule.size());
      for (const uint32_t variable : function.schedule) {
        Put(variable, function.steps[variable].guard);
        PutNode(*function.steps[variable].node);
      }
    }
    return bytes_;
  }

 private:
  template <typename... Values>
  void Put(Values... values) {
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  }

  // A text's id depends on the names around it, so texts are numbered again by first use.
  void PutText(TextId text) {
    Put(text_numbers_[text]);
    if (text_numbers_[text] != kNone) return;
    text_numbers_[text] = text_count_++;
    Put<uint32_t>(linkage_.texts[text].size());
    bytes_ += linkage_.texts[text];
  }

  void PutNode(const Node& node) {
    Put(node.kind, node.op, node.id, static_cast<uint32_t>(node.edges.size()));
    if (node.kind == Kind::kNumber || node.kind == Kind::kBoolean) {
      Put(node.number);
    } else if (node.kind == Kind::kString || node.kind == Kind::kField) {
      PutText(node.index);
    } else if (node.kind == Kind::kTool) {
      PutText(node.label);
    } else {
      Put(node.index);
    }
    for (const Edge& edge : node.edges) {
      if (node.kind == Kind::kRecord || node.kind == Kind::kTool) {
        PutText(edge.slot);
      } else {
        Put(edge.slot);
      }
      PutNode(*edge.node);
    }
  }

  const Linkage& linkage_;
  std::vector<uint32_t> text_numbers_;
  uint32_t text_count_ = 0;
  std::string bytes_;
};

}  // namespace

std::string DagKey(const Linkage& linkage) {
  return Sha256(KeyWriter(linkage).Write());
}

}  // namespace sandglass::safescript
