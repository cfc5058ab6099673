// The half of FunctionBuilder that chooses an instruction for each operation.

#include <optional>
#include <tuple>
#include <utility>

#include "core/vm/conversions.h"
#include "core/vm/errors.h"
#include "core/vm/function_builder.h"
#include "core/vm/opcodes.h"

namespace sandglass {
namespace {

// An operator's instructions, by what is on its right.
struct OperatorForms {
  BinaryOperator op;
  Opcode with_register;
  std::optional<Opcode> with_int;
  std::optional<Opcode> with_constant;
};

constexpr OperatorForms kOperatorForms[] = {
    {BinaryOperator::kAdd, Opcode::kAdd, Opcode::kAddInt, Opcode::kAddConstant},
    {BinaryOperator::kSubtract, Opcode::kSubtract, Opcode::kSubtractInt, Opcode::kSubtractConstant},
    {BinaryOperator::kMultiply, Opcode::kMultiply, Opcode::kMultiplyInt, Opcode::kMultiplyConstant},
    {BinaryOperator::kDivide, Opcode::kDivide, std::nullopt, Opcode::kDivideConstant},
    {BinaryOperator::kRemainder, Opcode::kRemainder, Opcode::kRemainderInt},
    {BinaryOperator::kBitAnd, Opcode::kBitAnd, Opcode::kBitAndInt},
    {BinaryOperator::kBitOr, Opcode::kBitOr, Opcode::kBitOrInt},
    {BinaryOperator::kBitXor, Opcode::kBitXor, Opcode::kBitXorInt},
    {BinaryOperator::kShiftLeft, Opcode::kShiftLeft, Opcode::kShiftLeftInt},
    {BinaryOperator::kShiftRight, Opcode::kShiftRight, Opcode::kShiftRightInt},
    {BinaryOperator::kShiftRightUnsigned, Opcode::kShiftRightUnsigned,
     Opcode::kShiftRightUnsignedInt},
    {BinaryOperator::kLess, Opcode::kLess},
    {BinaryOperator::kLessOrEqual, Opcode::kLessOrEqual},
    {BinaryOperator::kGreater, Opcode::kGreater},
    {BinaryOperator::kGreaterOrEqual, Opcode::kGreaterOrEqual},
    {BinaryOperator::kStrictEqual, Opcode::kStrictEqual},
    {BinaryOperator::kStrictNotEqual, Opcode::kStrictNotEqual},
};

constexpr OperatorForms kBranchForms[] = {
    {BinaryOperator::kLess, Opcode::kJumpIfLess, Opcode::kJumpIfLessInt},
    {BinaryOperator::kLessOrEqual, Opcode::kJumpIfLessOrEqual, Opcode::kJumpIfLessOrEqualInt},
    {BinaryOperator::kGreater, Opcode::kJumpIfGreater, Opcode::kJumpIfGreaterInt},
    {BinaryOperator::kGreaterOrEqual, Opcode::kJumpIfGreaterOrEqual,
     Opcode::kJumpIfGreaterOrEqualInt},
    {BinaryOperator::kStrictEqual, Opcode::kJumpIfStrictEqual, Opcode::kJumpIfEqualInt,
     Opcode::kJumpIfEqualConstant},
};

const OperatorForms* FindForms(std::span<const OperatorForms> table, BinaryOperator op) {
  for (const OperatorForms& forms : table) {
    if (forms.op == op) return &forms;
  }
  return nullptr;
}

// The operator that gives the same result with its operands exchanged, if there is one.
std::optional<BinaryOperator> Mirror(BinaryOperator op) {
  switch (op) {
    case BinaryOperator::kLess:
      return BinaryOperator::kGreater;
    case BinaryOperator::kLessOrEqual:
      return BinaryOperator::kGreaterOrEqual;
    case BinaryOperator::kGreater:
      return BinaryOperator::kLess;
    case BinaryOperator::kGreaterOrEqual:
      return BinaryOperator::kLessOrEqual;
    case BinaryOperator::kMultiply:
    case BinaryOperator::kBitAnd:
    case BinaryOperator::kBitOr:
    case BinaryOperator::kBitXor:
    case BinaryOperator::kStrictEqual:
    case BinaryOperator::kEqual:
      return op;
    default:
      return std::nullopt;
  }
}

void PutConstantOnRight(BinaryOperator& op, Operand& left, Operand& right) {
  const std::optional<BinaryOperator> mirrored = Mirror(op);
  if (left.is_register() || !right.is_register() || !mirrored) return;
  op = *mirrored;
  std::swap(left, right);
}

bool IsConstant(Operand operand, bool (Value::*test)() const) {
  return !operand.is_register() && (operand.constant().*test)();
}

// Each JumpIf opcode is followed by its JumpUnless.
Opcode Branch(Opcode jump_if, bool outcome) {
  return static_cast<Opcode>(static_cast<uint16_t>(jump_if) + (outcome ? 0 : 1));
}

Opcode WithArgumentCount(Opcode without_arguments, size_t count) {
  return static_cast<Opcode>(static_cast<uint16_t>(without_arguments) + count);
}

bool IsFieldName(Operand key) {
  return !key.is_register() && ModuleBuilder::IsFieldName(key.constant());
}

}  // namespace

// Loads constants into registers, which last until the instruction that needs them is written.
class FunctionBuilder::OperandLoader {
 public:
  explicit OperandLoader(FunctionBuilder& builder) : builder_(builder), temporaries_(builder) {}

  Register Load(Operand operand) {
    if (operand.is_register()) return operand.reg();
    const Register temporary = builder_.NewRegister();
    builder_.Move(temporary, operand);
    return temporary;
  }
  std::span<const Register> Load(std::span<const Operand> operands) {
    std::vector<Register>& registers = builder_.operand_list_;
    registers.clear();
    for (const Operand operand : operands) registers.push_back(Load(operand));
    return registers;
  }

  // What to write for each kind of operand.
  Register Prepare(Operand operand) { return Load(operand); }
  std::span<const Register> Prepare(std::span<const Operand> operands) { return Load(operands); }
  template <typename T>
  T Prepare(T other) {
    return other;
  }

 private:
  FunctionBuilder& builder_;
  const Temporaries temporaries_;
};

// Writes an instruction. An Operand stands for a register, into which a constant is loaded first.
template <typename... Operands>
void FunctionBuilder::Emit(Opcode opcode, Operands... operands) {
  OperandLoader loader(*this);
  const std::tuple<decltype(loader.Prepare(operands))...> prepared{loader.Prepare(operands)...};
  BeginInstruction(opcode);
  std::apply([this](auto... each) { (this->Put(each), ...); }, prepared);
}

void FunctionBuilder::Move(Register target, Operand source) {
  if (source.is_register() && source.reg() == target) return;
  BeginInstruction(source.is_register() ? Opcode::kMove : Opcode::kLoadConstant);
  Put(target);
  if (source.is_register()) {
    Put(source.reg());
  } else {
    Put(source.constant());
  }
}

void FunctionBuilder::LoadCallee(Register target) {
  Emit(Opcode::kLoadCallee, target);
}

void FunctionBuilder::LoadNewTarget(Register target) {
  Emit(Opcode::kLoadNewTarget, target);
}

void FunctionBuilder::CheckInitialized(Register variable, Value name) {
  Emit(Opcode::kCheckInitialized, variable, name);
}

void FunctionBuilder::NewBox(Register target, Operand initial) {
  Emit(Opcode::kNewBox, target, initial);
}

void FunctionBuilder::InitializeBox(Register box, Operand value) {
  Emit(Opcode::kInitializeBox, box, value);
}

void FunctionBuilder::GetBox(Register target, Register box, Value name) {
  Emit(Opcode::kGetBox, target, box, name);
}

void FunctionBuilder::SetBox(Register box, Operand value, Value name) {
  Emit(Opcode::kSetBox, box, value, name);
}

void FunctionBuilder::GetCapture(Register target, uint16_t capture) {
  Emit(Opcode::kGetCapture, target, capture);
}

void FunctionBuilder::GetCapturedBox(Register target, uint16_t capture, Value name) {
  Emit(Opcode::kGetCapturedBox, target, capture, name);
}

void FunctionBuilder::SetCapturedBox(uint16_t capture, Operand value, Value name) {
  Emit(Opcode::kSetCapturedBox, capture, value, name);
}

void FunctionBuilder::GetGlobal(Register target, Value name) {
  Emit(Opcode::kGetGlobal, target, name, CacheSlot());
}

void FunctionBuilder::GetGlobalOrUndefined(Register target, Value name) {
  Emit(Opcode::kGetGlobalOrUndefined, target, name);
}

void FunctionBuilder::SetGlobal(Value name, Operand value) {
  Emit(Opcode::kSetGlobal, name, value);
}

void FunctionBuilder::Unary(UnaryOperator op, Register target, Operand operand) {
  switch (op) {
    case UnaryOperator::kNegate:
      return Emit(Opcode::kNegate, target, operand);
    case UnaryOperator::kNot:
      return Emit(Opcode::kNot, target, operand);
    case UnaryOperator::kIncrement:
      return Emit(Opcode::kIncrement, target, operand);
    case UnaryOperator::kDecrement:
      return Emit(Opcode::kDecrement, target, operand);
    case UnaryOperator::kToNumeric:
      return Emit(Opcode::kToNumeric, target, operand);
    default:
      return Emit(Opcode::kUnary, target, operand, static_cast<uint16_t>(op));
  }
}

void FunctionBuilder::Binary(BinaryOperator op, Register target, Operand left, Operand right) {
  if (op == BinaryOperator::kIn) ++fuel_;  // It walks a prototype chain with no cache.
  PutConstantOnRight(op, left, right);
  const OperatorForms* forms = FindForms(kOperatorForms, op);
  if (forms == nullptr)
    return Emit(Opcode::kBinary, target, left, right, static_cast<uint16_t>(op));
  const bool bitwise = op >= BinaryOperator::kBitAnd && op <= BinaryOperator::kShiftRightUnsigned;
  if (bitwise && IsConstant(right, &Value::IsNumber)) {
    right = Value::Int(DoubleToInt32(right.constant().AsNumber()));
  }
  if (forms->with_int && IsConstant(right, &Value::IsInt)) {
    Emit(*forms->with_int, target, left, right.constant().AsInt());
  } else if (forms->with_constant && !right.is_register()) {
    Emit(*forms->with_constant, target, left, right.constant());
  } else {
    Emit(forms->with_register, target, left, right);
  }
}

void FunctionBuilder::Concatenate(Register target, std::span<const Operand> parts) {
  Emit(Opcode::kConcatenate, target, parts);
}

void FunctionBuilder::Jump(Label label) {
  Emit(Opcode::kJump, label);
  EndRun();
}

void FunctionBuilder::JumpIf(Test test, Operand value, bool outcome, Label label) {
  switch (test) {
    case Test::kTruthy:
      return Emit(Branch(Opcode::kJumpIfTruthy, outcome), value, label);
    case Test::kNullish:
      return Emit(Branch(Opcode::kJumpIfNullish, outcome), value, label);
    case Test::kNumber:
      return Emit(Branch(Opcode::kJumpIfNumber, outcome), value, label);
    case Test::kUndefined:
      return Emit(Branch(Opcode::kJumpIfIdentical, outcome), value, Value(), label);
    case Test::kEmpty:
      return Emit(Branch(Opcode::kJumpIfIdentical, outcome), value, Value::Empty(), label);
  }
}

void FunctionBuilder::JumpIf(BinaryOperator op, Operand left, Operand right, bool outcome,
                             Label label) {
  if (op == BinaryOperator::kStrictNotEqual)
    return JumpIf(BinaryOperator::kStrictEqual, left, right, !outcome, label);
  if (op == BinaryOperator::kNotEqual)
    return JumpIf(BinaryOperator::kEqual, left, right, !outcome, label);
  PutConstantOnRight(op, left, right);
  const bool nullish = IsConstant(right, &Value::IsNullish);
  if (op == BinaryOperator::kEqual && nullish) return JumpIf(Test::kNullish, left, outcome, label);
  if (op == BinaryOperator::kStrictEqual && (nullish || IsConstant(right, &Value::IsBool))) {
    return Emit(Branch(Opcode::kJumpIfIdentical, outcome), left, right.constant(), label);
  }

  const OperatorForms* forms = FindForms(kBranchForms, op);
  if (forms == nullptr) {
    const Temporaries temporaries(*this);
    const Register result = NewRegister();
    Binary(op, result, left, right);
    JumpIf(Test::kTruthy, result, outcome, label);
  } else if (IsConstant(right, &Value::IsInt)) {
    Emit(Branch(*forms->with_int, outcome), left, right.constant().AsInt(), label);
  } else if (forms->with_constant && !right.is_register()) {
    Emit(Branch(*forms->with_constant, outcome), left, right.constant(), label);
  } else {
    Emit(Branch(forms->with_register, outcome), left, right, label);
  }
}

void FunctionBuilder::Return(Operand value) {
  const FunctionKind kind = options_.kind;
  if (kind == FunctionKind::kAsync) {
    Emit(Opcode::kResolveAsync, value);
  } else if (kind == FunctionKind::kGenerator || kind == FunctionKind::kAsyncGenerator) {
    Emit(Opcode::kFinishGenerator, value);
  } else if (kind == FunctionKind::kBaseConstructor && !value.is_register()) {
    Emit(Opcode::kReturn, This());
  } else if (kind == FunctionKind::kFunction || kind == FunctionKind::kBaseConstructor) {
    Emit(Opcode::kReturnOrThis, value);
  } else if (value.is_register()) {
    Emit(Opcode::kReturn, value);
  } else {
    Emit(Opcode::kReturnConstant, value.constant());
  }
  EndRun();
}

void FunctionBuilder::Throw(Operand value) {
  Emit(Opcode::kThrow, value);
  EndRun();
}

void FunctionBuilder::SaveThrowOrigin(Register target) {
  Emit(Opcode::kSaveThrowOrigin, target);
}

void FunctionBuilder::Rethrow(Register exception, Register origin) {
  Emit(Opcode::kRethrow, exception, origin);
  EndRun();
}

void FunctionBuilder::NewObject(Register target, Shape* shape, std::span<const Operand> values) {
  fuel_ += values.size() / 16;
  Emit(Opcode::kNewObject, target, static_cast<const void*>(shape), values);
}

void FunctionBuilder::NewArray(Register target, std::span<const Operand> elements) {
  fuel_ += elements.size() / 16;
  Emit(Opcode::kNewArray, target, elements);
}

void FunctionBuilder::AppendElement(Register array, Operand element) {
  Emit(Opcode::kAppendElement, array, element);
}

void FunctionBuilder::NewClosure(Register target, const FunctionCode* code) {
  fuel_ += code->captures.size() / 16;
  Emit(Opcode::kNewClosure, target, static_cast<const void*>(code), CacheSlot());
}

void FunctionBuilder::Get(Register target, Operand object, Operand key) {
  if (!IsFieldName(key)) return Emit(Opcode::kGetElement, target, object, key);
  const bool is_length = key.constant() == module_.realm().names.length.raw();
  Emit(is_length ? Opcode::kGetLength : Opcode::kGetField, target, object, key.constant(),
       CacheSlot());
}

void FunctionBuilder::Set(Operand object, Operand key, Operand value) {
  if (!IsFieldName(key)) return Emit(Opcode::kSetElement, object, key, value);
  Emit(Opcode::kSetField, object, key.constant(), value, CacheSlot());
}

void FunctionBuilder::Define(Register object, Operand key, Operand value) {
  if (!IsFieldName(key)) return Emit(Opcode::kDefineElement, object, key, value);
  Emit(Opcode::kDefineField, object, key.constant(), value, CacheSlot());
}

void FunctionBuilder::GetPrivate(Register target, Operand object, Register key) {
  Emit(Opcode::kGetPrivate, target, object, key, CacheSlot());
}

void FunctionBuilder::SetPrivate(Operand object, Register key, Operand value) {
  Emit(Opcode::kSetPrivate, object, key, value, CacheSlot());
}

void FunctionBuilder::DefinePrivate(Register object, Register key, Operand value) {
  Emit(Opcode::kDefinePrivate, object, key, value, CacheSlot());
}

void FunctionBuilder::Call(Register target, Operand function, Operand this_value,
                           std::span<const Operand> args) {
  fuel_ += args.size() / 16;
  const bool is_method = !IsConstant(this_value, &Value::IsUndefined);
  if (is_method && args.size() > 2)
    return Emit(Opcode::kCallMethod, target, function, this_value, args);
  if (!is_method && args.size() > 3) return Emit(Opcode::kCall, target, function, args);

  OperandLoader loader(*this);
  const Register callee = loader.Load(function);
  const Register receiver = is_method ? loader.Load(this_value) : Register();
  const std::span<const Register> arguments = loader.Load(args);
  Emit(WithArgumentCount(is_method ? Opcode::kCallMethod0 : Opcode::kCall0, args.size()), target,
       callee);
  if (is_method) Put(receiver);
  for (const Register argument : arguments) Put(argument);
}

void FunctionBuilder::Construct(Register target, Operand function, Operand new_target,
                                std::span<const Operand> args) {
  fuel_ += args.size() / 16;
  Emit(Opcode::kConstruct, target, function, new_target, args);
}

void FunctionBuilder::CallWithArray(Register target, Operand function, Operand this_value,
                                    Register args) {
  Emit(Opcode::kCallWithArray, target, function, this_value, args);
}

void FunctionBuilder::ConstructWithArray(Register target, Operand function, Operand new_target,
                                         Register args) {
  Emit(Opcode::kConstructWithArray, target, function, new_target, args);
}

void FunctionBuilder::CallNative(Register target, Native native, std::span<const Operand> args) {
  ++fuel_;
  Emit(Opcode::kCallNative, target, reinterpret_cast<const void*>(native), args);
}

void FunctionBuilder::OpenIterator(Register record, Operand iterable) {
  Emit(Opcode::kOpenIterator, record, iterable);
}

void FunctionBuilder::StepIterator(Stepper stepper, Register target, Register record,
                                   bool has_value, Label label) {
  Emit(Opcode::kStepIterator, target, record, static_cast<uint16_t>(stepper));
  JumpIf(Test::kEmpty, target, !has_value, label);
}

void FunctionBuilder::CloseIterator(Register record) {
  Emit(Opcode::kCloseIterator, record);
}

void FunctionBuilder::CloseIteratorQuietly(Register record) {
  Emit(Opcode::kCloseIteratorQuietly, record);
}

void FunctionBuilder::StartGenerator() {
  Emit(Opcode::kStartGenerator);
  SplitRun();
}

void FunctionBuilder::Yield(Register received, Operand value, Label on_throw, Label on_return) {
  Emit(Opcode::kYield, received, value, on_throw, on_return);
  SplitRun();
}

void FunctionBuilder::YieldResult(Register received, Operand result, Label on_throw,
                                  Label on_return) {
  Emit(Opcode::kYieldResult, received, result, on_throw, on_return);
  SplitRun();
}

void FunctionBuilder::Await(Register target, Operand value) {
  const bool in_generator = options_.kind == FunctionKind::kAsyncGenerator;
  Emit(in_generator ? Opcode::kAwaitInGenerator : Opcode::kAwait, target, value);
  SplitRun();
}

}  // namespace sandglass
