// Bytecode written directly with the builder. The language suite covers the rest.

#include <string>

#include "core/vm/function_builder.h"
#include "tests/core/vm/vm_fixture.h"

namespace sandglass {
namespace {

using InterpreterTest = VmFixture;

// (n) => { let sum = 0; for (let i = 0; i < n; i++) if (i & 1) sum += i; return sum }
std::unique_ptr<Module> BuildSumOfOdds() {
  ModuleBuilder module(SharedRealm(), {});
  FunctionBuilder code(module, {.parameter_count = 1});
  const Register sum = code.NewRegister();
  const Register i = code.NewRegister();
  const Register odd = code.NewRegister();
  const Label body = code.NewLabel();
  const Label next = code.NewLabel();
  const Label test = code.NewLabel();
  code.BeginStatement(0);
  code.Move(sum, Value::Int(0));
  code.Move(i, Value::Int(0));
  code.Jump(test);
  code.Bind(body);
  code.BeginStatement(1);
  code.Binary(BinaryOperator::kBitAnd, odd, Value::Int(1), i);
  code.JumpIf(sandglass::Test::kTruthy, odd, false, next);
  code.BeginStatement(2);
  code.Binary(BinaryOperator::kAdd, sum, sum, i);
  code.Bind(next);
  code.Unary(UnaryOperator::kIncrement, i, i);
  code.Bind(test);
  code.JumpIf(BinaryOperator::kLess, i, code.Parameter(0), true, body);
  code.BeginStatement(3);
  code.Return(sum);
  return module.Finish(code.Finish());
}

TEST_F(InterpreterTest, FuelCountsOnlyWhatRuns) {
  const std::unique_ptr<Module> module = BuildSumOfOdds();
  WithVm({}, [&](Vm& vm) {
    constexpr int kTurns = 200000;
    const Value sum = Call(vm, vm.Load(*module), Value(), {Value::Int(kTurns)});
    EXPECT_EQ(sum.AsNumber(), 1e10);
    // The call and two statements; then each turn, its `if`, and every other addition.
    EXPECT_EQ(fuel_used(), 3 + 2 * kTurns + kTurns / 2);
    EXPECT_GE(refuels(), fuel_used() / kSlice);
  });
}

TEST_F(InterpreterTest, ConstantsBecomeImmediateOperands) {
  const std::unique_ptr<Module> module = BuildSumOfOdds();
  std::string listing;
  for (const uint32_t offset : InstructionOffsets(module->entry())) {
    const DecodedInstruction instruction = DecodeInstruction(module->entry(), offset);
    listing += instruction.opcode;
    for (const std::string& operand : instruction.operands) listing += " " + operand;
    listing += "\n";
  }
  EXPECT_EQ(listing,
            "LoadConstant r2 0\nLoadConstant r3 0\nJump @35\nBitAndInt r4 r3 1\n"
            "JumpUnlessTruthy r4 @32\nAdd r2 r2 r3\nIncrement r3 r3\nJumpIfLess r3 r1 @17\n"
            "Return r2\n");
}

TEST_F(InterpreterTest, EndlessRecursionIsACatchableError) {
  // function f(depth) { try { return f(depth + 1) } catch { return depth } }
  ModuleBuilder builder(SharedRealm(), {});
  FunctionBuilder code(builder, {.parameter_count = 1});
  const Register callee = code.NewRegister();
  const Register result = code.NewRegister();
  const Label begin = code.NewLabel();
  const Label handler = code.NewLabel();
  code.Bind(begin);
  code.LoadCallee(callee);
  code.Binary(BinaryOperator::kAdd, result, code.Parameter(0), Value::Int(1));
  const Operand arguments[] = {result};
  code.Call(result, callee, Value(), arguments);
  code.Return(result);
  code.Bind(handler);
  code.AddHandler(begin, handler, handler, result);
  code.Return(code.Parameter(0));
  const std::unique_ptr<Module> module = builder.Finish(code.Finish());

  WithVm({}, [&](Vm& vm) {
    const Value depth = Call(vm, vm.Load(*module), Value(), {Value::Int(1)});
    EXPECT_NEAR(depth.AsNumber(), Vm::kMaxCallDepth, 10);
    EXPECT_EQ(vm.frame(), nullptr);
  });
}

}  // namespace
}  // namespace sandglass
