// What can be known about a pattern before it runs, for the compiler's fast paths.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/regexp/bytecode.h"
#include "core/regexp/syntax_tree.h"

namespace sandglass::regexp {

// A class of the tree, once it has been compiled.
struct CompiledClass {
  uint32_t offset;
  NextSet members;
};

struct NodeFacts {
  // What must come next for the node to match forward, if `follow` must come after it.
  NextSet Before(const NextSet& follow) const {
    NextSet next = first;
    if (transparent) next |= follow;
    return next;
  }

  NextSet first;
  bool transparent = false;  // It may also match when what comes next is not in `first`.
  bool can_be_empty = false;
};

// In all of these, a kChar node stands for exactly its character, whatever the flags.

// Indexed by NodeId.
std::vector<NodeFacts> GatherFacts(const SyntaxTree& tree, std::span<const CompiledClass> classes,
                                   StepCounter& steps);

Prefilter BuildPrefilter(const SyntaxTree& tree, std::span<const CompiledClass> classes,
                         StepCounter& steps);

bool MatchesOnlyAtStart(const SyntaxTree& tree);

// An unbounded repeat with which every match begins, if what follows cannot tell where it began.
std::optional<NodeId> FindLeadingRepeat(const SyntaxTree& tree);

}  // namespace sandglass::regexp
