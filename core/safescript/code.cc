#include "core/safescript/code.h"

#include <algorithm>
#include <utility>

#include "core/builtins/shared_realm.h"
#include "core/safescript/code_generator.h"
#include "core/vm/errors.h"

namespace sandglass::safescript {
namespace {

FunctionOptions OptionsFor(const Function& function) {
  return {.kind = function.reaches_host ? FunctionKind::kAsync : FunctionKind::kMethod,
          .parameter_count = function.parameter_count};
}

const FunctionCode* GenerateEntry(ModuleBuilder& module,
                                  std::span<const FunctionCode* const> functions) {
  FunctionBuilder code(module, {});
  code.SetPosition({kNone, 0});
  const Register array = code.NewRegister();
  const Register closure = code.NewRegister();
  code.NewArray(array, {});
  for (const FunctionCode* function : functions) {
    code.NewClosure(closure, function);
    code.AppendElement(array, closure);
  }
  code.Return(array);
  return code.Finish();
}

Code GenerateModule(const Linkage& linkage) {
  ModuleContext module(linkage);
  const std::vector<uint32_t> reachable = linkage.dag.Reachable(linkage.EntryFunctions());
  const auto own_count = static_cast<uint32_t>(linkage.entry().functions.size());
  uint32_t next_slot = own_count;
  std::vector<const FunctionCode*> functions(reachable.size());
  for (const uint32_t function : reachable) {
    module.slots[function] = function < own_count ? function : next_slot++;
    functions[module.slots[function]] = FunctionGenerator(module, function).Generate();
  }
  return {module.builder.Finish(GenerateEntry(module.builder, functions))};
}

}  // namespace

Result<Code> GenerateCode(const LinkedProgram& program) {
  try {
    return GenerateModule(program.linkage());
  } catch (const Abort& abort) {
    return Failure{abort.code, abort.message};
  }
}

ModuleContext::ModuleContext(const Linkage& program)
    : linkage(program),
      builder(SharedRealm(), {}),
      slots(program.dag.functions.size()),
      results(program.dag.functions.size()),
      texts_(program.texts.size()),
      result_shapes_(AllOps().size()) {}

Value ModuleContext::Text(TextId text) {
  if (texts_[text].IsUndefined()) texts_[text] = builder.StringConstant(linkage.texts[text]);
  return texts_[text];
}

Value ModuleContext::ResultShape(const Op& op) {
  Value& shape = result_shapes_[IndexOf(op)];
  if (!shape.IsUndefined()) return shape;
  std::vector<Value> names;
  for (const OpResult& result : op.results) names.push_back(builder.StringConstant(result.name));
  return shape = Value::Internal(builder.ObjectShape(names));
}

FunctionGenerator::FunctionGenerator(ModuleContext& module, uint32_t function)
    : module_(module),
      index_(function),
      function_(module.linkage.dag.functions[function]),
      code_(module.builder, OptionsFor(function_)),
      variables_(function_.steps.size()) {}

const FunctionCode* FunctionGenerator::Generate() {
  FindLastUses();
  const auto guard_at = [this](uint32_t position) {
    return function_.steps[function_.schedule[position]].guard;
  };
  for (uint32_t begin = 0, end = 0; begin < function_.schedule.size(); begin = end) {
    while (end < function_.schedule.size() && guard_at(end) == guard_at(begin)) ++end;
    GenerateRun(begin, end);
  }
  code_.Return(variables_[function_.result].home);
  module_.results[index_] = variables_[function_.result].known;
  for (const Detour& detour : detours_) {
    code_.Bind(detour.entry);
    // Constants may need registers, which must not be ones that are in use at the detour.
    const Temporaries temporaries(code_);
    if (detour.register_mark > code_.register_mark()) {
      code_.NewRegister(detour.register_mark - code_.register_mark());
    }
    At(*detour.node);
    code_.CallNative(detour.target, detour.native, detour.arguments);
    code_.Jump(detour.exit);
  }
  return code_.Finish();
}

void FunctionGenerator::FindLastUses() {
  for (uint32_t position = 0; position < function_.schedule.size(); ++position) {
    const uint32_t variable = function_.schedule[position];
    const Step& step = function_.steps[variable];
    variables_[variable].last_use = position;
    if (step.guard != kAlways)
      variables_[function_.guards[step.guard].variable].last_use = position;
    ForEachNode(*step.node, [&](const Node& node) {
      if (node.kind == Node::Kind::kRead) variables_[node.index].last_use = position;
    });
  }
  variables_[function_.result].last_use = kNone;
}

// The steps from `begin` to `end` share a guard. A condition that is skipped is left neither true
// nor false, so a guard never needs to test its parent.
void FunctionGenerator::GenerateRun(uint32_t begin, uint32_t end) {
  const uint32_t guard = function_.steps[function_.schedule[begin]].guard;
  const Label skip = code_.NewLabel();
  if (guard != kAlways) {
    for (const uint32_t variable : function_.schedule.subspan(begin, end - begin)) {
      if (function_.steps[variable].node->kind != Node::Kind::kTruth) continue;
      variables_[variable].home = TakeHome();
      code_.Move(variables_[variable].home, Value::Undefined());
    }
    const Guard& test = function_.guards[guard];
    code_.JumpIf(BinaryOperator::kStrictEqual, variables_[test.variable].home,
                 Value::Bool(test.when), /*outcome=*/false, skip);
  }
  for (uint32_t position = begin; position < end; ++position) GenerateStep(position);
  if (guard != kAlways) code_.Bind(skip);
}

void FunctionGenerator::GenerateStep(uint32_t position) {
  const uint32_t index = function_.schedule[position];
  const Step& step = function_.steps[index];
  Variable& variable = variables_[index];
  variable.known = KnownOf(*step.node);
  if (step.node->kind == Node::Kind::kParameter) {
    variable.home = FunctionBuilder::Parameter(step.node->index);
    return EvaluateParameter(*step.node);
  }
  if (step.node->kind != Node::Kind::kTruth || step.guard == kAlways) variable.home = TakeHome();
  code_.BeginStatement(step.node->id);
  EvaluateInto(variable.home, *step.node);
  ReleaseIfDone(index, position);
  if (step.guard != kAlways) ReleaseIfDone(function_.guards[step.guard].variable, position);
  ForEachNode(*step.node, [&](const Node& node) {
    if (node.kind == Node::Kind::kRead) ReleaseIfDone(node.index, position);
  });
}

Register FunctionGenerator::TakeHome() {
  if (free_homes_.empty()) return code_.NewRegister();
  const Register home = free_homes_.back();
  free_homes_.pop_back();
  return home;
}

// A parameter keeps its register.
void FunctionGenerator::ReleaseIfDone(uint32_t variable, uint32_t position) {
  if (variables_[variable].last_use != position || variable < function_.parameter_count) return;
  variables_[variable].last_use = kNone;
  free_homes_.push_back(variables_[variable].home);
}

Label FunctionGenerator::AddDetour(const Node& node, Label exit, Register target, Native native,
                                   std::vector<Operand> arguments) {
  detours_.push_back(
      {code_.NewLabel(), exit, &node, target, native, std::move(arguments), code_.register_mark()});
  return detours_.back().entry;
}

}  // namespace sandglass::safescript
