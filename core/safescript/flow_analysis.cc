#include "core/safescript/flow_analysis.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/safescript/op_table.h"

namespace sandglass::safescript {

using Kind = Node::Kind;

FlowAnalysis::FlowAnalysis(const Linkage& linkage, Arena& arena)
    : linkage_(linkage),
      arena_(arena),
      budget_(kFlowSteps + kStepsPerSourceByte * linkage.source_bytes),
      summaries_(arena.NewArray<FlowSummary>(linkage.dag.functions.size())),
      seen_(arena.NewArray<uint32_t>(kFirstLabel + linkage.texts.size())),
      sink_indices_(arena.NewArray<uint32_t>(linkage.texts.size())),
      pending_(arena.resource()),
      gathered_(arena.resource()),
      sinks_(arena.resource()),
      variables_(arena.resource()),
      controls_(arena.resource()) {}

void FlowAnalysis::Summarize(uint32_t index) {
  const Function& function = linkage_.dag.functions[index];
  current_ = {};
  variables_.assign(function.steps.size(), {});
  controls_.assign(function.guards.size(), {});
  uint32_t last_guard = kAlways;
  for (const uint32_t variable : function.schedule) {
    const Step& step = function.steps[variable];
    if (step.guard != last_guard && step.guard != kAlways) {
      // The step that tested the condition ran under the parent, so that is up to date.
      const Guard& guard = function.guards[step.guard];
      controls_[step.guard] = Union(controls_[guard.parent], variables_[guard.variable]);
    }
    last_guard = step.guard;
    // What is assigned under a condition leaves its block through a kConditional that tests it.
    variables_[variable] = Evaluate(*step.node, controls_[step.guard]);
  }
  current_.result = variables_[function.result];
  current_.sinks = arena_.Copy<SinkFlow>(sinks_);
  summaries_[index] = current_;
  for (const SinkFlow& sink : sinks_) sink_indices_[sink.label] = 0;
  sinks_.clear();
}

SourceSet FlowAnalysis::Evaluate(const Node& node, SourceSet control) {
  switch (node.kind) {
    case Kind::kParameter:
      return Single(node.index);
    case Kind::kRead:
      return variables_[node.index];
    case Kind::kConditional: {
      const SourceSet condition = Evaluate(node.operand(0), control);
      control = Union(control, condition);
      const SourceSet if_true = Union(condition, Evaluate(node.operand(1), control));
      return Union(if_true, Evaluate(node.operand(2), control));
    }
    case Kind::kOp:
      return EvaluateOp(node, control);
    case Kind::kTool: {
      const CustomOp& op = linkage_.ops[node.index];
      AddCosts(op.memory_bytes, op.runtime_ms, op.disk_bytes);
      return Send(node, Union(EvaluateAll(node, control), control), /*has_subdomain=*/false);
    }
    case Kind::kCall:
      return EvaluateCall(node, control);
    case Kind::kMap:
    case Kind::kFilter:
    case Kind::kReduce:
      return EvaluateCollection(node, control);
    default:
      return EvaluateAll(node, control);
  }
}

SourceSet FlowAnalysis::EvaluateAll(const Node& node, SourceSet control) {
  if (node.edges.empty()) return {};
  if (node.edges.size() == 1) return Evaluate(node.operand(0), control);
  const size_t mark = pending_.size();
  for (const Edge& edge : node.edges) {
    const SourceSet sources = Evaluate(*edge.node, control);
    if (!sources.empty()) pending_.push_back(sources);
  }
  return UnionOfPending(mark);
}

SourceSet FlowAnalysis::EvaluateOp(const Node& node, SourceSet control) {
  const Op& op = AllOps()[node.index];
  AddCosts(op.memory_bytes, op.runtime_ms, 0);
  const SourceSet inputs = EvaluateAll(node, control);
  if (op.effect == Effect::kRequest) {
    const bool has_subdomain = node.Argument(op.FindField("subdomain")) != nullptr;
    return Send(node, Union(inputs, control), has_subdomain);
  }
  if (op.effect != Effect::kClock && op.effect != Effect::kRandomness) return inputs;
  const SourceSet read = Single(op.effect == Effect::kClock ? kClockSource : kRandomSource);
  current_.environment = Union(current_.environment, read);
  // The inputs count too: the length of random bytes tells what length was asked for.
  return Union(read, inputs);
}

SourceSet FlowAnalysis::EvaluateCall(const Node& node, SourceSet control) {
  const uint32_t count = linkage_.dag.functions[node.index].parameter_count;
  const std::span<SourceSet> arguments = arena_.NewArray<SourceSet>(count);
  Spend(4 * size_t{count});
  for (const Edge& edge : node.edges) {
    const SourceSet sources = Evaluate(*edge.node, control);
    if (edge.slot != kNone) arguments[edge.slot] = sources;
  }
  return Apply(node.index, arguments, control);
}

// The array decides how often the function runs, so it acts as a condition.
SourceSet FlowAnalysis::EvaluateCollection(const Node& node, SourceSet control) {
  if (node.kind != Kind::kReduce) {
    const SourceSet array = Evaluate(node.operand(0), control);
    return Union(array, Apply(node.index, std::span(&array, 1), Union(control, array)));
  }
  const SourceSet initial = Evaluate(node.operand(0), control);
  const SourceSet array = Evaluate(node.operand(1), control);
  SourceSet arguments[] = {initial, array};
  // One round reaches the fixed point, since a second substitution can add nothing new.
  arguments[0] = Union(initial, Substitute(summaries_[node.index].result, arguments));
  Apply(node.index, arguments, Union(control, array));
  return Union(arguments[0], array);
}

SourceSet FlowAnalysis::Apply(uint32_t callee, std::span<const SourceSet> arguments,
                              SourceSet control) {
  const FlowSummary& summary = summaries_[callee];
  AddCosts(summary.memory_bytes, summary.runtime_ms, summary.disk_bytes);
  current_.environment = Union(current_.environment, summary.environment);
  for (const SinkFlow& sink : summary.sinks) {
    AddFlow({sink.label, sink.has_subdomain, Union(Substitute(sink.sources, arguments), control)});
  }
  return Substitute(summary.result, arguments);
}

SourceSet FlowAnalysis::Substitute(SourceSet sources, std::span<const SourceSet> arguments) {
  const size_t mark = pending_.size();
  for (const Source& source : sources) {
    pending_.push_back(source < kMaxParameters ? arguments[source] : SourceSet(&source, 1));
  }
  return UnionOfPending(mark);
}

SourceSet FlowAnalysis::Send(const Node& node, SourceSet sources, bool has_subdomain) {
  AddFlow({node.label, has_subdomain, sources});
  return Single(kFirstLabel + node.label);
}

void FlowAnalysis::AddFlow(const SinkFlow& flow) {
  Spend(4);
  uint32_t& index = sink_indices_[flow.label];
  if (index == 0) {
    sinks_.push_back(flow);
    index = sinks_.size();
    return;
  }
  SinkFlow& sink = sinks_[index - 1];
  sink.has_subdomain |= flow.has_subdomain;
  sink.sources = Union(sink.sources, flow.sources);
}

void FlowAnalysis::AddCosts(double memory_bytes, double runtime_ms, double disk_bytes) {
  constexpr double kMost = std::numeric_limits<double>::max();
  current_.memory_bytes = std::min(current_.memory_bytes + memory_bytes, kMost);
  current_.runtime_ms = std::min(current_.runtime_ms + runtime_ms, kMost);
  current_.disk_bytes = std::min(current_.disk_bytes + disk_bytes, kMost);
}

SourceSet FlowAnalysis::Single(Source source) {
  return {arena_.New<Source>(source), 1};
}

SourceSet FlowAnalysis::Union(SourceSet a, SourceSet b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  pending_.push_back(a);
  pending_.push_back(b);
  return UnionOfPending(pending_.size() - 2);
}

SourceSet FlowAnalysis::UnionOfPending(size_t mark) {
  if (pending_.size() == mark) return {};
  const SourceSet first = pending_[mark];
  const std::span<const SourceSet> sets = std::span(pending_).subspan(mark);
  gathered_.clear();
  ++unions_;
  for (const SourceSet set : sets.size() > 1 ? sets : sets.first(0)) {
    Spend(1 + set.size());
    for (const Source source : set) {
      if (std::exchange(seen_[source], unions_) != unions_) gathered_.push_back(source);
    }
  }
  pending_.resize(mark);
  return gathered_.size() <= first.size() ? first : arena_.Copy<Source>(gathered_);
}

void FlowAnalysis::Spend(size_t steps) {
  if (budget_.Spend(steps)) return;
  Refuse(ErrorCode::kLimit,
         "The program has too many flows for a signature: use fewer distinct hosts and tools");
}

}  // namespace sandglass::safescript
