// Turns each function's statements into the steps of the DAG. lowering.cc has statements and
// values, and lower_calls.cc has all that calls something.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "core/safescript/instances.h"
#include "core/safescript/linkage.h"
#include "core/safescript/op_table.h"

namespace sandglass::safescript {

// Leaves the schedule empty in a function that reads a name above its assignment. Throws
// CompileError.
void LowerFunctions(Linkage& linkage);

class Lowering {
 public:
  explicit Lowering(Linkage& linkage);

  void Lower(uint32_t function);

 private:
  // What a name holds at some point.
  struct Holding {
    uint32_t variable = kNone;  // kNone if no assignment is on this path.
    bool certain = false;       // Every path here assigns it.
    // Complexity gives each name, after an `if`, the sum of its sizes on the two paths. So a size
    // grows by the number of paths since its assignment: paths_ now, over paths_ then.
    long double paths = 1;
  };
  struct Change {
    uint32_t name;
    Holding holding;
  };
  struct Branch {
    std::vector<Change> changes;  // Sorted by name.
    long double paths;
  };

  void LowerParameters();
  void LowerBlock(std::span<const Statement> block);
  void LowerIf(const Statement& statement);
  Branch LowerBranch(std::span<const Statement> block, uint32_t guard);
  void Merge(uint32_t name, uint32_t condition, const Branch& then, const Branch& otherwise,
             uint32_t offset);
  void Assign(uint32_t name, Holding holding);
  uint32_t AddStep(const Node* node);

  const Node* LowerValue(const Expression& value);
  const Node* LowerRead(const Expression& name);
  Node* Read(const Holding& holding, long double paths, uint32_t offset);
  std::span<Edge> LowerParts(const Expression& value, size_t spare_edges = 0);

  const Node* LowerCall(const Expression& call);
  const Node* LowerCollection(const Expression& collection);
  void NameArguments(const Expression& call, const Target& target, const Op* op,
                     std::span<Edge> edges);
  void CheckPositionalCount(const Expression& call, const Target& target) const;
  const Node* LowerFunctionCall(const Expression& call, const Target& target, const Op* op);
  const Node* LowerOp(const Expression& call, const Target& target, const Op& op);
  TextId LowerHost(const Expression& call, const Op& op, std::span<Edge> edges);
  const Node* LowerTool(const Expression& call, const Target& target);
  const Node* DefaultOf(const OpField& field, uint32_t offset);
  Node* NewCall(Node::Kind kind, uint32_t index, uint32_t offset, std::span<const Edge> edges);

  Node* New(Node::Kind kind, uint32_t offset, std::span<const Edge> edges = {});
  Node* New(Node::Kind kind, uint32_t offset, std::initializer_list<const Node*> operands);
  const FunctionSyntax& SyntaxOf(uint32_t function) const;
  [[noreturn]] void RefuseAt(uint32_t offset, std::string message,
                             ErrorCode code = ErrorCode::kCheck) const;

  Linkage& linkage_;
  TextTable& texts_;
  StepBudget budget_;
  Instances instances_;

  // The function being lowered.
  uint32_t function_ = 0;
  const FunctionSyntax* syntax_ = nullptr;
  std::vector<Step> steps_;
  std::vector<Guard> guards_;
  std::vector<const Node*> calls_;
  std::vector<Holding> holdings_;   // By the resolver's number for the name.
  std::vector<Change> undo_;        // What the open branches have overwritten.
  std::vector<Node*> reads_ahead_;  // Their `index` is the name, until the end is reached.
  uint32_t guard_ = kAlways;
  long double paths_ = 1;
  uint32_t result_ = 0;
};

}  // namespace sandglass::safescript
