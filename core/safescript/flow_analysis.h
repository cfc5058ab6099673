// Finds where data can go: through values, through conditions, and through the lengths of arrays.
// Each function is summarized once, in terms of its parameters, and each call substitutes its own.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/arena.h"
#include "core/safescript/limits.h"
#include "core/safescript/linkage.h"

namespace sandglass::safescript {

// A parameter's position; or one of the constants below; or kFirstLabel plus a label's TextId.
using Source = uint32_t;
inline constexpr Source kClockSource = kMaxParameters;
inline constexpr Source kRandomSource = kMaxParameters + 1;
inline constexpr Source kFirstLabel = kMaxParameters + 2;

// Distinct, in order of discovery.
using SourceSet = std::span<const Source>;

struct SinkFlow {
  TextId label;
  bool has_subdomain;
  SourceSet sources;
};

struct FlowSummary {
  std::span<const SinkFlow> sinks;
  SourceSet result;
  SourceSet environment;  // What it reads, whether or not the value is used.
  double memory_bytes = 0;
  double runtime_ms = 0;
  double disk_bytes = 0;
};

class FlowAnalysis {
 public:
  // The summaries live in `arena`.
  FlowAnalysis(const Linkage& linkage, Arena& arena);

  // Its callees come first. Throws CompileError with `limit`.
  void Summarize(uint32_t function);
  const FlowSummary& summary(uint32_t function) const { return summaries_[function]; }

  // Counts the work of writing out a summary against the same limit.
  void Spend(size_t steps);

 private:
  // `control` holds the sources of the conditions under which the node runs.
  SourceSet Evaluate(const Node& node, SourceSet control);
  SourceSet EvaluateAll(const Node& node, SourceSet control);
  SourceSet EvaluateOp(const Node& node, SourceSet control);
  SourceSet EvaluateCall(const Node& node, SourceSet control);
  SourceSet EvaluateCollection(const Node& node, SourceSet control);
  SourceSet Apply(uint32_t callee, std::span<const SourceSet> arguments, SourceSet control);
  SourceSet Substitute(SourceSet sources, std::span<const SourceSet> arguments);
  SourceSet Send(const Node& node, SourceSet sources, bool has_subdomain);
  void AddFlow(const SinkFlow& flow);
  void AddCosts(double memory_bytes, double runtime_ms, double disk_bytes);

  SourceSet Single(Source source);
  SourceSet Union(SourceSet a, SourceSet b);
  // Of the sets in pending_ from `mark` on, which it removes.
  SourceSet UnionOfPending(size_t mark);

  const Linkage& linkage_;
  Arena& arena_;
  StepBudget budget_;
  std::span<FlowSummary> summaries_;
  std::span<uint32_t> seen_;          // By Source: the last union that included it.
  std::span<uint32_t> sink_indices_;  // By TextId: one more than its place in sinks_.
  uint32_t unions_ = 0;
  std::pmr::vector<SourceSet> pending_;
  std::pmr::vector<Source> gathered_;

  // The function being summarized.
  FlowSummary current_;
  std::pmr::vector<SinkFlow> sinks_;
  std::pmr::vector<SourceSet> variables_;
  std::pmr::vector<SourceSet> controls_;  // By guard.
};

}  // namespace sandglass::safescript
