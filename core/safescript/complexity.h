// A function's complexity: an estimate of its work, as a polynomial in the sizes of its parameters
// and of its hosts' replies. The variables are those of flow_analysis.h.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/safescript/linkage.h"
#include "core/safescript/op_table.h"
#include "core/safescript/polynomial.h"

namespace sandglass::safescript {

class Complexity {
 public:
  Complexity(const Linkage& linkage, Arena& arena, Algebra& algebra);

  // Its callees come first.
  void Summarize(uint32_t function);
  const Polynomial& summary(uint32_t function) const { return summaries_[function]; }

 private:
  // Each returns the node's size, and adds its work to `work` unless that is null.
  Polynomial Measure(const Node& node, Algebra::Sum* work);
  Polynomial MeasureLeaf(const Node& node);
  Polynomial MeasureOp(const Node& node, Algebra::Sum* work);
  Polynomial MeasureCall(const Node& node, Algebra::Sum* work);
  Polynomial MeasureCollection(const Node& node, Algebra::Sum* work);
  Polynomial WorkOf(uint32_t callee, std::span<const Polynomial> sizes);

  const Linkage& linkage_;
  Arena& arena_;
  Algebra& algebra_;
  std::span<Polynomial> summaries_;
  std::span<uint32_t> text_lengths_;  // By TextId, once known: one more than the length.
  const FunctionSyntax* syntax_ = nullptr;
  std::pmr::vector<Polynomial> sizes_;  // By variable.
};

}  // namespace sandglass::safescript
