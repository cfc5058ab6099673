// Writes the DAG as bytecode. code.cc has modules and steps, and generate_values.cc has nodes.
//
// The module's entry returns an array of all the functions, the entry source's own first. Each is
// called with that array as `this`, and finds its callees there. A function that reaches the host
// is async, and awaits each call before it goes on.

#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/safescript/linkage.h"
#include "core/safescript/op_table.h"
#include "core/vm/function_builder.h"

namespace sandglass::safescript {

// What is known of a value before the program runs. Declared types tell nothing.
enum class Known : uint8_t { kNothing, kNumber, kBoolean };

// What the functions of one module share.
class ModuleContext {
 public:
  explicit ModuleContext(const Linkage& linkage);

  Value Text(TextId text);
  Value ResultShape(const Op& op);

  const Linkage& linkage;
  ModuleBuilder builder;
  std::vector<uint32_t> slots;  // By function: its place in the array of functions.
  std::vector<Known> results;   // By function, once it is generated.

 private:
  std::vector<Value> texts_;
  std::vector<Value> result_shapes_;
};

class FunctionGenerator {
 public:
  FunctionGenerator(ModuleContext& module, uint32_t function);

  // Its callees come first.
  const FunctionCode* Generate();

 private:
  struct Variable {
    Register home;
    Known known = Known::kNothing;
    uint32_t last_use = 0;  // A position in the schedule.
  };

  void FindLastUses();
  void GenerateRun(uint32_t begin, uint32_t end);
  void GenerateStep(uint32_t position);
  Register TakeHome();
  void ReleaseIfDone(uint32_t variable, uint32_t position);

  Known KnownOf(const Node& node) const;
  // Where the value is: a constant, a variable's register, or else a new temporary.
  Operand Evaluate(const Node& node);
  void EvaluateInto(Register target, const Node& node);
  void EvaluateParameter(const Node& node);
  void EvaluateArray(Register target, const Node& node);
  void EvaluateRecord(Register target, const Node& node);
  void EvaluateOperator(Register target, const Node& node);
  void EvaluateConditional(Register target, const Node& node);
  void EvaluateOp(Register target, const Node& node);
  void EvaluateCall(Register target, const Node& node);
  void EvaluateCollection(Register target, const Node& node);
  // Fills in the operand of each slot that has an argument.
  void EvaluateArguments(const Node& node, std::span<Operand> slots);
  Operand AsCondition(Operand value, Known known);
  Register LoadFunction(uint32_t function);
  void ForEachIndex(Register length, const std::function<void(Register index)>& body);
  void At(const Node& node) { code_.SetPosition({node.id, 0}); }

  // Code that seldom runs, which goes after the function's end and then jumps back.
  struct Detour {
    Label entry;
    Label exit;
    const Node* node;
    Register target;
    Native native;
    std::vector<Operand> arguments;
    uint32_t register_mark;
  };

  Label AddDetour(const Node& node, Label exit, Register target, Native native,
                  std::vector<Operand> arguments = {});

  ModuleContext& module_;
  const uint32_t index_;
  const Function& function_;
  FunctionBuilder code_;
  std::vector<Variable> variables_;
  std::vector<Register> free_homes_;
  std::vector<Detour> detours_;
};

}  // namespace sandglass::safescript
