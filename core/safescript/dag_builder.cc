#include "core/safescript/dag_builder.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/safescript/lowering.h"
#include "core/safescript/op_table.h"
#include "core/safescript/schedule.h"

namespace sandglass::safescript {
namespace {

constexpr size_t kMaxNamesInCycle = 10;

// A function whose callees are being visited.
struct Visit {
  uint32_t function;
  size_t next_call;
};

[[noreturn]] void RefuseRecursion(const Linkage& linkage, std::span<const Visit> path,
                                  const Node& call) {
  const std::vector<Function>& functions = linkage.dag.functions;
  while (path.front().function != call.index) path = path.subspan(1);
  std::string cycle;
  for (const Visit& visit : path.first(std::min(path.size(), kMaxNamesInCycle))) {
    cycle += Quoted(linkage.NameOf(functions[visit.function])) + " -> ";
  }
  if (path.size() > kMaxNamesInCycle) cycle += "… -> ";
  Refuse(linkage.FileOf(functions[path.back().function]), linkage.dag.sites[call.id].offset,
         ErrorCode::kCheck,
         "Functions cannot be recursive, and these calls form a cycle: " + cycle +
             Quoted(linkage.NameOf(functions[call.index])) + ". Use map, filter or reduce");
}

void SortCalleesFirst(Linkage& linkage) {
  enum State : uint8_t { kUnseen, kOnPath, kSorted };
  Dag& dag = linkage.dag;
  std::vector<State> states(dag.functions.size(), kUnseen);
  std::vector<Visit> path;
  dag.callees_first.reserve(dag.functions.size());
  const auto enter = [&](uint32_t function) {
    if (states[function] != kUnseen) return;
    states[function] = kOnPath;
    path.push_back({function, 0});
  };
  for (uint32_t root = 0; root < dag.functions.size(); ++root) {
    for (enter(root); !path.empty();) {
      Visit& visit = path.back();
      const std::span<const Node* const> calls = dag.functions[visit.function].calls;
      if (visit.next_call == calls.size()) {
        states[visit.function] = kSorted;
        dag.callees_first.push_back(visit.function);
        path.pop_back();
      } else if (const Node& call = *calls[visit.next_call++]; call.CallsFunction()) {
        if (states[call.index] == kOnPath) RefuseRecursion(linkage, path, call);
        enter(call.index);
      }
    }
  }
}

void FindEffects(const Dag& dag, Function& function) {
  for (const Node* call : function.calls) {
    function.reaches_host |= ReachesHost(dag, *call);
    function.asserts |= Asserts(dag, *call);
    if (call->CallsFunction()) {
      function.draws_randomness |= dag.functions[call->index].draws_randomness;
    } else if (call->kind == Node::Kind::kOp) {
      const Effect effect = AllOps()[call->index].effect;
      function.draws_randomness |= effect == Effect::kRandomness || effect == Effect::kNonce;
    }
  }
}

}  // namespace

void BuildDag(Linkage& linkage) {
  LowerFunctions(linkage);
  SortCalleesFirst(linkage);
  for (const uint32_t index : linkage.dag.callees_first) {
    Function& function = linkage.dag.functions[index];
    FindEffects(linkage.dag, function);
    if (function.schedule.empty()) function.schedule = Schedule(linkage, function);
  }
}

}  // namespace sandglass::safescript
