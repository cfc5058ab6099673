// A program with its overrides applied and every call resolved. Signatures, bytecode and the
// transpilers all read this, which is why a signature describes the code that runs.
//
// A function is a list of steps, each of which gives one variable its only value, from a tree of
// nodes. Variables have no names. Everything here lives in an Arena.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/safescript/operator.h"
#include "core/safescript/text_table.h"

namespace sandglass::safescript {

struct Node;

struct Edge {
  // In a record or a tool call, the key. In a call, the parameter, and in an op, the field; or
  // kNone for an argument that is evaluated and dropped.
  uint32_t slot = kNone;
  const Node* node = nullptr;
};

// Edges are evaluated in order.
struct Node {
  enum class Kind : uint8_t {
    kNumber,
    kBoolean,
    kString,      // `index` is the text.
    kParameter,   // Parameter `index` or, if it is missing, the default in its edge; or fails.
    kRead,        // Variable `index`.
    kUnassigned,  // The value of a name on a path that did not assign it.
    kAssigned,    // Its edge; fails if that is unassigned.
    kTruth,       // Its edge, as a condition.
    kArray,
    kRecord,
    kField,  // `index` is the key.
    kIndex,
    kUnary,
    kBinary,
    kConditional,
    kOp,    // `index` is the row of the op table.
    kTool,  // `index` is the custom op.
    // From here on, `index` is the function.
    kCall,
    kMap,
    kFilter,
    kReduce,
  };

  bool CallsFunction() const { return kind >= Kind::kCall; }
  const Node& operand(size_t position) const { return *edges[position].node; }
  // The argument for a parameter or a field, or null.
  const Node* Argument(uint32_t slot) const {
    for (const Edge& edge : edges) {
      if (edge.slot == slot) return edge.node;
    }
    return nullptr;
  }

  Kind kind;
  Operator op = {};
  uint32_t id = 0;  // Its place in Dag::sites. Bytecode uses it as a source position.
  uint32_t index = 0;
  TextId label = kNone;  // "host:…" or "tool:…", if it calls out.
  // A number, or a boolean as 0 or 1. In a read, the factor by which complexity scales the size of
  // the variable; and in kUnassigned, the size that it assumes.
  double number = 0;
  std::span<const Edge> edges;
};

// The condition under which a step runs: its parent's, and one more test.
struct Guard {
  uint32_t parent = kNone;
  uint32_t variable = kNone;  // Holds a kTruth.
  bool when = true;
};

// Guard 0 always holds. After it come each `if`'s two guards, the true one first.
inline constexpr uint32_t kAlways = 0;

// The first steps are the parameters. A step's position is the number of its variable.
struct Step {
  const Node* node;
  uint32_t guard;
};

struct Function {
  uint32_t module = 0;
  uint32_t definition = 0;  // An index into that module's functions.
  uint32_t parameter_count = 0;
  uint32_t result = 0;  // The variable.
  std::span<const Step> steps;
  std::span<const uint32_t> schedule;  // The steps, in the order in which they run.
  std::span<const Guard> guards;
  std::span<const Node* const> calls;  // Its ops, tool calls and calls of functions.
  // Each of these holds also if it does for a function that this one calls.
  bool reaches_host = false;
  bool asserts = false;
  bool draws_randomness = false;
};

// Where a node was written. It is no part of what bytecode is made from.
struct Site {
  uint32_t function;
  uint32_t offset;
  TextId missing_name;  // The parameter or local, if the node fails for want of its value.
};

struct Dag {
  // The functions that `roots` reach, each after all that it calls.
  std::vector<uint32_t> Reachable(std::span<const uint32_t> roots) const;

  // Every function as it was written, module by module and the entry first; then the copies that
  // overrides make.
  std::vector<Function> functions;
  std::vector<uint32_t> callees_first;
  std::vector<Site> sites;
};

// Whether the node itself, not counting its operands, may call the host, or may run an `assert`.
bool ReachesHost(const Dag& dag, const Node& node);
bool Asserts(const Dag& dag, const Node& node);

// Calls `visit` for a node and each below it, operands first.
template <typename Visit>
void ForEachNode(const Node& node, const Visit& visit) {
  for (const Edge& edge : node.edges) ForEachNode(*edge.node, visit);
  visit(node);
}

}  // namespace sandglass::safescript
