#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "core/regexp/char_class.h"

namespace sandglass::regexp {

using NodeId = uint32_t;

// No subject is this long, so larger counts mean the same.
inline constexpr uint32_t kUnbounded = std::numeric_limits<int32_t>::max();

enum class NodeKind : uint8_t {
  kChar,           // `value` is the character.
  kClass,          // `value` indexes SyntaxTree::classes.
  kSequence,       // Has children, perhaps none.
  kAlternation,    // Has two children or more.
  kGroup,          // Captures `body` as group `value`.
  kRepeat,         // Repeats `body`.
  kLookahead,      // Tests `body`; may be negated.
  kLookbehind,     // Likewise.
  kBackreference,  // To group `value`.
  kStart,          // ^
  kEnd,            // $
  kWordBoundary,   // May be negated.
};

struct Node {
  NodeKind kind;
  bool negated = false;
  bool lazy = false;
  uint32_t value = 0;
  NodeId body = 0;
  uint32_t min = 0;
  uint32_t max = 0;
  // For a repeat, the groups inside it. For a sequence or an alternation, its part of
  // SyntaxTree::child_ids.
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct SyntaxTree {
  std::span<const NodeId> children(const Node& node) const {
    return std::span(child_ids).subspan(node.begin, node.end - node.begin);
  }

  Flags flags = 0;
  NodeId root = 0;
  std::vector<Node> nodes;  // Each comes after those that it contains.
  std::vector<NodeId> child_ids;
  std::vector<CharClass> classes;
  std::vector<std::u16string> group_names;  // One for each group from 0; empty if it has no name.
  bool has_named_groups = false;
  bool has_backreferences = false;
};

}  // namespace sandglass::regexp
