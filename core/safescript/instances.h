// A function is copied once for each set of overrides under which it is reached.

#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "core/safescript/linkage.h"

namespace sandglass::safescript {

// Where a call goes.
struct Target {
  const Expression* name = nullptr;  // As the call or the override wrote it.
  uint32_t written = kNone;          // The function of that name, or kNone for an op.
  uint32_t function = kNone;         // What runs, or kNone if the op does.
};

// Adds functions to the DAG, with no steps yet: first all that were written, and then copies.
class Instances {
 public:
  Instances(Linkage& linkage, StepBudget& budget);

  // `function` is a name or an override in the body of `caller`.
  Target Find(uint32_t caller, const Expression& function);

 private:
  // Each key to its replacement, sorted. Set 0 is empty.
  using Overrides = std::vector<std::pair<TextId, uint32_t>>;

  uint32_t Written(uint32_t caller, const Expression& name) const;
  uint32_t Extend(uint32_t caller, const Expression& override);
  uint32_t Instance(uint32_t written, uint32_t overrides);

  Linkage& linkage_;
  StepBudget& budget_;
  std::map<Overrides, uint32_t> set_numbers_;
  std::vector<const Overrides*> sets_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> copies_;
  std::vector<uint32_t> overrides_;  // The set under which each function runs.
};

}  // namespace sandglass::safescript
