// Proves an upper bound on the host calls of a run. Calls multiply only in `map`, `filter` and
// `reduce`, so the work is to bound the lengths of their arrays. That is done on demand.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/safescript/flow_analysis.h"
#include "core/safescript/linkage.h"
#include "core/safescript/polynomial.h"

namespace sandglass::safescript {

class CallBound {
 public:
  // What is bounded of a value. An op's result counts as the value that it stands for, too.
  enum Measure : uint32_t {
    kLength,  // Its length, if it is an array.
    kInner,   // The length of any array inside it.
    kChars,   // The length of its JSON text, in which a missing value takes no room.
    kMeasures,
  };

  // A variable of the polynomials is a measure of a source.
  static uint32_t VariableFor(Source source, Measure measure) {
    return source * kMeasures + measure;
  }
  static Source SourceOf(uint32_t variable) { return variable / kMeasures; }
  static Measure MeasureOf(uint32_t variable) { return static_cast<Measure>(variable % kMeasures); }

  CallBound(const Linkage& linkage, Arena& arena, Algebra& algebra);

  // Its callees come first.
  void Summarize(uint32_t function);
  // For a run that starts at `function`, whose arguments fit their declared types. There kLength
  // stands for the longest array in a source, and kInner is not used.
  Polynomial ForEntry(uint32_t function);

 private:
  // The greatest of a few polynomials. Keeping them apart, rather than adding them, is what shows
  // that an accumulator grows by a step in each round and does not double.
  using Bound = std::span<const Polynomial>;
  using Bounds = std::array<std::optional<Bound>, kMeasures>;

  Polynomial CallsOf(uint32_t function, const Node& node);
  void AddCalls(uint32_t function, const Node& node, Algebra::Sum& sum);

  Bound OfVariable(uint32_t function, uint32_t variable, Measure measure);
  Bound Of(uint32_t function, const Node& node, Measure measure);
  Bound OfKind(uint32_t function, const Node& node, Measure measure);
  Bound OfLiteral(const Node& node, Measure measure);
  Bound OfOperands(uint32_t function, const Node& node, Measure measure);
  Bound OfOp(uint32_t function, const Node& node, Measure measure);
  Bound OfMap(uint32_t function, const Node& node, Measure measure);
  Bound OfAccumulator(uint32_t function, const Node& node, Measure measure);
  Bound OfArrays(uint32_t function, const Node& node);
  Bound OfResult(uint32_t callee, Measure measure);
  // What a variable of the function that `call` calls is, in terms of the caller's.
  Bound OfArgument(uint32_t function, const Node& call, uint32_t variable);
  Bound AtCall(uint32_t function, const Node& call, Bound bound);

  Bound Exactly(const Polynomial& polynomial);
  Bound Max(Bound a, Bound b);
  Bound Plus(Bound a, Bound b);
  Bound Times(Bound a, Bound b);
  Polynomial Cover(Bound bound);

  const Linkage& linkage_;
  Arena& arena_;
  Algebra& algebra_;
  std::span<Polynomial> calls_;  // By function.
  std::span<Bounds*> known_;     // By node, once one is needed.
  uint32_t depth_ = 0;
};

}  // namespace sandglass::safescript
