// Writes one function's bytecode. Front ends say what to compute; this chooses the instructions,
// and works out what fuel each jump pays. Builders of nested functions may be open at once. One
// that passes a limit of the encoding throws Abort with the code `limit`.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "core/vm/bytecode.h"
#include "core/vm/encoding.h"
#include "core/vm/function.h"
#include "core/vm/module_builder.h"
#include "core/vm/operators.h"

namespace sandglass {

enum class Opcode : uint16_t;

struct Register {
  static Register At(uint64_t position) { return {Encode(kRegisterEncoding, position)}; }
  bool operator==(const Register&) const = default;

  uint16_t index = 0;
};

// A register, or a constant: a number, a special value, or something from the ModuleBuilder.
class Operand {
 public:
  Operand() = default;  // The constant undefined.
  Operand(Register source) : is_register_(true), register_(source) {}
  Operand(Value constant) : constant_(constant) {}

  bool is_register() const { return is_register_; }
  Register reg() const { return register_; }
  Value constant() const { return constant_; }

 private:
  bool is_register_ = false;
  Register register_;
  Value constant_;
};

struct Label {
  uint32_t id = 0;
};

struct FunctionOptions {
  FunctionKind kind = FunctionKind::kMethod;
  Value name;                    // A string constant, or undefined.
  uint32_t parameter_count = 0;  // Not counting a rest parameter.
  uint32_t length = 0;
  bool has_rest = false;
  bool has_arguments = false;
  SourceRange source;
};

// A test of one value, for a conditional jump.
enum class Test : uint8_t { kTruthy, kNullish, kUndefined, kEmpty, kNumber };

// Any destination may also be one of the operands, and is written only if the operation succeeds.
// A register holds garbage until it is written. Arguments that say `name` are string constants.
class FunctionBuilder {
 public:
  // The most operands that one call, array or concatenation takes.
  static constexpr size_t kMaxOperands = 250;

  FunctionBuilder(ModuleBuilder& module, const FunctionOptions& options);

  // Registers. Those of the parameters are the function's own, and may be assigned to.
  static Register This() { return {0}; }
  static Register Parameter(uint32_t index) { return Register::At(uint64_t{1} + index); }
  Register ArgumentsObject() const {
    return Parameter(options_.parameter_count + (options_.has_rest ? 1 : 0));
  }
  // Registers are taken and released like a stack, so `count` of them are adjacent.
  Register NewRegister(uint32_t count = 1);
  uint16_t register_mark() const { return next_register_; }
  void ReleaseRegisters(uint16_t mark) { next_register_ = mark; }

  // The source of the instructions that follow; see PositionEntry. Set it before whatever can fail.
  void SetPosition(SourceRange range) { position_ = range; }
  // Starts a statement, which costs one unit of fuel. Calls and loops pay by themselves.
  void BeginStatement(uint32_t position);
  // For stepping: a variable is visible from here until it is ended.
  uint32_t BeginVariable(Value name, VariableInfo::Place place, uint16_t index);
  void EndVariable(uint32_t variable);

  // Variables. Reading or assigning one that is Empty throws a ReferenceError with its name.
  void Move(Register target, Operand source);
  void LoadCallee(Register target);
  void LoadNewTarget(Register target);
  void CheckInitialized(Register variable, Value name);
  void NewBox(Register target, Operand initial);
  void InitializeBox(Register box, Operand value);
  void GetBox(Register target, Register box, Value name);
  void SetBox(Register box, Operand value, Value name);
  // The capture itself: a Box, or a copy of a variable that never changes.
  void GetCapture(Register target, uint16_t capture);
  void GetCapturedBox(Register target, uint16_t capture, Value name);
  void SetCapturedBox(uint16_t capture, Operand value, Value name);
  // These look in Vm::lexicals(), then among the globals.
  void GetGlobal(Register target, Value name);
  void GetGlobalOrUndefined(Register target, Value name);  // For `typeof`.
  void SetGlobal(Value name, Operand value);

  // Operators.
  void Unary(UnaryOperator op, Register target, Operand operand);
  void Binary(BinaryOperator op, Register target, Operand left, Operand right);
  // Joins the parts, converting each with ToString, in order.
  void Concatenate(Register target, std::span<const Operand> parts);

  // Control. A conditional jump is taken if its test comes out as `outcome`.
  Label NewLabel();
  void Bind(Label label);
  void Jump(Label label);
  void JumpIf(Test test, Operand value, bool outcome, Label label);
  // `op` is one that gives a boolean.
  void JumpIf(BinaryOperator op, Operand left, Operand right, bool outcome, Label label);
  // Does what the function's kind requires: settles its promise, say. Code must end with a
  // return, a throw or a jump.
  void Return(Operand value);
  void Throw(Operand value);
  // For a handler that cleans up, and then throws its exception on as if it had not been caught.
  // What is saved is never a number.
  void SaveThrowOrigin(Register target);
  void Rethrow(Register exception, Register origin);
  // An exception in the code from `begin` to `end` goes to `handler`, with its value in
  // `exception`. Add inner handlers before outer ones; the labels may be bound later.
  void AddHandler(Label begin, Label end, Label handler, Register exception);

  // Objects. A constant key that is a field name gets an inline cache.
  void NewObject(Register target, Shape* shape, std::span<const Operand> values);
  void NewArray(Register target, std::span<const Operand> elements);  // Empty is a hole.
  void AppendElement(Register array, Operand element);                // For a longer literal.
  void NewClosure(Register target, const FunctionCode* code);
  void Get(Register target, Operand object, Operand key);
  void Set(Operand object, Operand key, Operand value);
  // Defines an own enumerable property, as a literal or a class field does.
  void Define(Register object, Operand key, Operand value);
  // `key` holds a private Symbol, described as "#name". Getting and setting also honour a
  // private accessor or read-only method that a Native put on the object with Object::Add.
  void GetPrivate(Register target, Operand object, Register key);
  void SetPrivate(Operand object, Register key, Operand value);
  void DefinePrivate(Register object, Register key, Operand value);

  // Calls. Arguments are copied from wherever they are, so locals need no moves.
  void Call(Register target, Operand function, Operand this_value, std::span<const Operand> args);
  void Construct(Register target, Operand function, Operand new_target,
                 std::span<const Operand> args);
  // `args` holds a dense array with no holes, which no script can reach.
  void CallWithArray(Register target, Operand function, Operand this_value, Register args);
  void ConstructWithArray(Register target, Operand function, Operand new_target, Register args);
  // Calls C++ directly: how a front end does whatever has no instruction. Costs one unit of fuel.
  void CallNative(Register target, Native native, std::span<const Operand> args);
  void CallNative(Register target, Native native, std::initializer_list<Operand> args) {
    CallNative(target, native, std::span(args.begin(), args.size()));
  }

  // Iteration. `record` is the first of two adjacent registers; see IteratorRecord.
  void OpenIterator(Register record, Operand iterable);
  // Puts the next value in `target`, or Empty if there is none, and jumps if `has_value` says so.
  void StepIterator(Stepper stepper, Register target, Register record, bool has_value, Label label);
  void CloseIterator(Register record);
  void CloseIteratorQuietly(Register record);

  // Coroutines. A generator of either kind starts once it has evaluated its parameters.
  void StartGenerator();
  // What it is resumed with goes to `received`, also when it continues at one of the labels. In
  // an async generator, neither this nor Return awaits anything.
  void Yield(Register received, Operand value, Label on_throw, Label on_return);
  // For a synchronous `yield*`: hands on the inner iterator's result object as it is.
  void YieldResult(Register received, Operand result, Label on_throw, Label on_return);
  void Await(Register target, Operand value);

  // The result belongs to the module. The builder must not be used afterwards.
  const FunctionCode* Finish(std::span<const Capture> captures = {});

 private:
  class OperandLoader;

  // A place in the code, and the fuel that has been charged for all code before it.
  struct Point {
    uint32_t offset = UINT32_MAX;
    uint32_t fuel = 0;
    uint32_t run = 0;  // The straight run of code that it is in.
  };
  struct PendingJump {
    Point from;  // The offset is the instruction's.
    uint32_t operand_offset;
    Label label;
  };
  struct PendingHandler {
    Label begin;
    Label end;
    Label handler;
    Register exception;
  };
  struct CacheSlot {};

  template <typename... Operands>
  void Emit(Opcode opcode, Operands... operands);
  void BeginInstruction(Opcode opcode);
  void PutOpcode(Opcode opcode);
  template <typename T>
  void PutBits(T bits);
  void Put(Register operand);
  void Put(uint16_t number);
  void Put(int32_t number);
  void Put(Value constant);
  void Put(const void* pointer);
  void Put(Label label);
  void Put(CacheSlot cache);
  void Put(std::span<const Register> registers);
  uint32_t FuelOfOpenRun() const;
  void EndRun();
  void SplitRun();
  Point Here() const;
  int32_t FuelAhead(const Point& point) const;
  void EmitAsyncRejection();
  void ResolveJumps();

  ModuleBuilder& module_;
  const FunctionOptions options_;
  uint16_t next_register_ = 0;
  uint16_t register_count_ = 0;
  uint32_t cache_count_ = 0;
  uint32_t fuel_ = 0;
  uint32_t longest_run_fuel_ = 0;
  uint32_t unpaid_instructions_ = 0;
  Opcode last_opcode_ = {};
  uint32_t instruction_offset_ = 0;
  SourceRange position_;
  std::vector<uint16_t> code_;
  std::vector<Register> operand_list_;
  std::vector<uint32_t> run_end_fuel_;
  std::vector<Point> labels_;
  std::vector<PendingJump> jumps_;
  std::vector<PendingHandler> handlers_;
  std::vector<PositionEntry> positions_;
  std::vector<VariableInfo> variables_;
};

// Releases the registers that were taken during its life.
class Temporaries {
 public:
  explicit Temporaries(FunctionBuilder& code) : code_(code), mark_(code.register_mark()) {}
  Temporaries(const Temporaries&) = delete;
  Temporaries& operator=(const Temporaries&) = delete;
  ~Temporaries() { code_.ReleaseRegisters(mark_); }

 private:
  FunctionBuilder& code_;
  uint16_t mark_;
};

}  // namespace sandglass
