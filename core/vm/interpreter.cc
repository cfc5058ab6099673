// The dispatch loop. Each instruction does its common case here, and calls out for the rest.
//
// Before anything that can throw, allocate, pay fuel or run script, an instruction must SAVE_PC,
// so that handlers, positions and the debugger know where the frame is.

#include "core/vm/interpreter.h"

#include "core/vm/arithmetic.h"
#include "core/vm/array.h"
#include "core/vm/diagnostics.h"
#include "core/vm/globals.h"
#include "core/vm/object_storage.h"
#include "core/vm/opcodes.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

using Access = InlineCaches::Access;

SANDGLASS_INLINE bool IsTruthy(Value value) {
  if (value.IsBool()) [[likely]]
    return value.AsBool();
  if (value.IsInt()) return value.AsInt() != 0;
  if (value.IsObject()) return true;
  return !value.IsNullish() && ToBooleanSlowly(value);
}

SANDGLASS_INLINE bool IsOfKind(Value value, CellKind kind) {
  return value.IsObject() && value.AsObject()->kind == kind;
}

// The dense element that `key` names, which may be a hole; or null.
SANDGLASS_INLINE Value* FindElement(Value base, Value key) {
  if (!key.IsInt() || !IsOfKind(base, CellKind::kArray)) return nullptr;
  const auto* array = base.AsPointer<Array>();
  const auto index = static_cast<uint32_t>(key.AsInt());
  if (index >= array->size()) return nullptr;
  if (array->data() == nullptr) __builtin_unreachable();
  return array->data() + index;
}

SANDGLASS_INLINE const InlineCache* FindShared(const Vm& vm, Access access, const Shape* shape,
                                               const uint16_t* key) {
  return InlineCaches::FindShared(
      vm, access, shape, PropertyKey::FromRaw(Value::FromBits(ReadOperand<uint64_t>(key))));
}

SANDGLASS_INLINE const InlineCache* FindCache(const Vm& vm, Access access, const InlineCache& site,
                                              const Shape* shape, const uint16_t* key) {
  if (shape == site.shape) [[likely]] {
    return &site;
  }
  return FindShared(vm, access, shape, key);
}

// Applies a cache that adds a property, if the object has room.
SANDGLASS_INLINE bool TryAdd(Object* object, const InlineCache& cache, Value value) {
  if (cache.slot >= object->extent) return false;
  object->slots()[cache.slot] = value;
  object->set_shape(static_cast<Shape*>(cache.target));
  return true;
}

SANDGLASS_INLINE Value& BoxedValue(Value box) {
  return box.AsPointer<Box>()->value;
}

}  // namespace

// Returns null if the call is already over, and the next instruction follows.
SANDGLASS_INLINE Frame* Interpreter::CallFromScript(Vm& vm, Frame* frame, Value function,
                                                    Value this_value, RegisterList arguments,
                                                    Value* result) {
  if (arguments.size() > kMinArgumentRegisters || !IsOfKind(function, CellKind::kNativeFunction)) {
    return Call(vm, frame, function, this_value, arguments, result);
  }
  auto* const callee = function.AsPointer<NativeFunction>();
  if (callee->native == &Generator::Next) [[unlikely]] {
    return CallNext(vm, frame, this_value, arguments.size() > 0 ? arguments[0] : Value(), result);
  }
  vm.Charge(1);
  uint64_t buffer[kMinArgumentRegisters];
  auto* const values = reinterpret_cast<Value*>(buffer);
  for (size_t i = 0; i < arguments.size(); ++i) values[i] = arguments[i];
  const Value outcome = callee->native(vm, {this_value, values, arguments.size(), callee, Value()});
  if (outcome.IsRaised()) [[unlikely]] {
    return Unwind(vm, TakeRaised(vm));
  }
  *result = outcome;
  return nullptr;
}

// clang-format off

// Operands of the current instruction, by their position in its format.
#define OPERAND(index) (pc + kOffsetOf<kOpcode, index>)
#define REGISTER(index) (frame->registers()[*OPERAND(index)])
#define NUMBER(index) (*OPERAND(index))
#define INT(index) (Value::Int(ReadOperand<int32_t>(OPERAND(index))))
#define CONSTANT(index) (Value::FromBits(ReadOperand<uint64_t>(OPERAND(index))))
#define KEY(index) (PropertyKey::FromRaw(CONSTANT(index)))
#define CACHE(index) (*reinterpret_cast<InlineCache*>(caches + ReadOperand<uint32_t>(OPERAND(index))))
#define RECORD(index) (reinterpret_cast<IteratorRecord&>(REGISTER(index)))
// `count` registers from an operand on; and the registers that the number at an operand counts.
#define REGISTERS(index, count) (RegisterList{frame->registers(), OPERAND(index), count})
#define COUNTED(index) REGISTERS((index) + 1, NUMBER(index))

#define INSTRUCTION(name) name: if (constexpr Opcode kOpcode [[maybe_unused]] = Opcode::k##name; true)
#define DISPATCH() goto* kHandlers[*pc]
#define NEXT_AFTER(extra_units) do { pc += kLengthOf<kOpcode> + (extra_units); DISPATCH(); } while (false)
#define NEXT() NEXT_AFTER(0)
#define SAVE_PC_AFTER(extra_units) (frame->pc = pc + kLengthOf<kOpcode> + (extra_units))
#define SAVE_PC() SAVE_PC_AFTER(0)

#define CONTINUE_IN(next_frame)                                      \
  do {                                                               \
    frame = (next_frame);                                            \
    pc = frame->pc;                                                  \
    if (frame->callee == nullptr) return;                            \
    caches = reinterpret_cast<std::byte*>(frame->callee->caches);    \
    DISPATCH();                                                      \
  } while (false)

#define JUMP(index)                                                  \
  do {                                                               \
    vm.fuel_ -= ReadOperand<int32_t>(OPERAND(index) + 2);            \
    if (vm.fuel_ < 0) [[unlikely]] {                                 \
      SAVE_PC();                                                     \
      vm.host().Refuel();                                            \
    }                                                                \
    pc += ReadOperand<int32_t>(OPERAND(index));                      \
    DISPATCH();                                                      \
  } while (false)

#define RETURN(value)                                                \
  do {                                                               \
    if (MayBePrepaid(vm, frame)) [[unlikely]] {                      \
      SAVE_PC();                                                     \
      CountPrepaidFrame(vm, frame);                                  \
    }                                                                \
    *frame->result = (value);                                        \
    CONTINUE_IN(vm.frame_ = frame->caller);                          \
  } while (false)

#define ARITHMETIC(name, op, right_operand)                                          \
  INSTRUCTION(name) {                                                                \
    if (TryArithmetic<BinaryOperator::op>(REGISTER(1), right_operand, REGISTER(0))) [[likely]] NEXT(); \
    SAVE_PC();                                                                       \
    REGISTER(0) = Apply(vm, BinaryOperator::op, REGISTER(1), right_operand);         \
    NEXT();                                                                          \
  }

// The fast path for an increment or a decrement is that of adding.
#define STEP(name, op, amount)                                                       \
  INSTRUCTION(name) {                                                                \
    if (TryArithmetic<BinaryOperator::kAdd>(REGISTER(1), Value::Int(amount), REGISTER(0))) [[likely]] NEXT(); \
    SAVE_PC();                                                                       \
    REGISTER(0) = Apply(vm, UnaryOperator::op, REGISTER(1));                         \
    NEXT();                                                                          \
  }

// Declares `holds`.
#define COMPARE(op, left, right)                                                     \
  bool holds = false;                                                                \
  if (!TryCompare<BinaryOperator::op>(left, right, holds)) [[unlikely]] {            \
    SAVE_PC();                                                                       \
    holds = Apply(vm, BinaryOperator::op, left, right).AsBool();                     \
  }

#define COMPARISON(name, op, outcome)                                                \
  INSTRUCTION(name) {                                                                \
    COMPARE(op, REGISTER(1), REGISTER(2))                                            \
    REGISTER(0) = Value::Bool(holds == (outcome));                                   \
    NEXT();                                                                          \
  }

// `test` declares `holds`; `jump` is the position of the jump operand.
#define BRANCHES(name, jump, test)                                                   \
  INSTRUCTION(JumpIf##name) { test; if (holds) JUMP(jump); NEXT(); }                 \
  INSTRUCTION(JumpUnless##name) { test; if (holds) NEXT(); JUMP(jump); }

#define COMPARISON_BRANCHES(name, op)                                                \
  BRANCHES(name, 2, COMPARE(op, REGISTER(0), REGISTER(1)))                           \
  BRANCHES(name##Int, 2, COMPARE(op, REGISTER(0), INT(1)))

// The destination is operand 0, and the function operand 1.
#define CALL(name, this_value, arguments, extra_units)                               \
  INSTRUCTION(name) {                                                                \
    const Value function = REGISTER(1);                                              \
    SAVE_PC_AFTER(extra_units);                                                      \
    if (IsOfKind(function, CellKind::kClosure)) {                                    \
      auto* const closure = function.AsPointer<Closure>();                           \
      frame = PushFrame(vm, frame, closure, this_value, arguments, Value(), &REGISTER(0)); \
      pc = closure->code->instructions;                                              \
      caches = reinterpret_cast<std::byte*>(closure->caches);                        \
      DISPATCH();                                                                    \
    }                                                                                \
    Frame* const next = CallFromScript(vm, frame, function, this_value, arguments, &REGISTER(0)); \
    if (next == nullptr) [[likely]] NEXT_AFTER(extra_units);                         \
    CONTINUE_IN(next);                                                               \
  }

#define REQUIRE_INITIALIZED(value, name)                                             \
  if ((value).IsEmpty()) [[unlikely]] {                                              \
    SAVE_PC();                                                                       \
    ThrowUninitialized(vm, name);                                                    \
  }

// clang-format on

void Interpreter::Dispatch(Vm& vm, Frame* frame) {
  static const void* const kHandlers[] = {
#define V(name, format) &&name,
      SANDGLASS_OPCODES(V)
#undef V
  };
  const uint16_t* pc = frame->pc;
  auto* caches = reinterpret_cast<std::byte*>(frame->callee->caches);
  DISPATCH();

  // Registers and variables.

  INSTRUCTION(Move) {
    REGISTER(0) = REGISTER(1);
    NEXT();
  }
  INSTRUCTION(LoadConstant) {
    REGISTER(0) = CONSTANT(1);
    NEXT();
  }
  INSTRUCTION(LoadCallee) {
    REGISTER(0) = frame->callee;
    NEXT();
  }
  INSTRUCTION(LoadNewTarget) {
    REGISTER(0) = frame->new_target;
    NEXT();
  }
  INSTRUCTION(CheckInitialized) {
    REQUIRE_INITIALIZED(REGISTER(0), CONSTANT(1));
    NEXT();
  }
  INSTRUCTION(NewBox) {
    SAVE_PC();
    auto* const box = vm.heap().Allocate<Box>(CellKind::kBox);
    box->value = REGISTER(1);
    REGISTER(0) = Value::Internal(box);
    NEXT();
  }
  INSTRUCTION(InitializeBox) {
    BoxedValue(REGISTER(0)) = REGISTER(1);
    NEXT();
  }
  INSTRUCTION(GetBox) {
    const Value value = BoxedValue(REGISTER(1));
    REQUIRE_INITIALIZED(value, CONSTANT(2));
    REGISTER(0) = value;
    NEXT();
  }
  INSTRUCTION(SetBox) {
    Value& variable = BoxedValue(REGISTER(0));
    REQUIRE_INITIALIZED(variable, CONSTANT(2));
    variable = REGISTER(1);
    NEXT();
  }
  INSTRUCTION(GetCapture) {
    REGISTER(0) = frame->callee->captures()[NUMBER(1)];
    NEXT();
  }
  INSTRUCTION(GetCapturedBox) {
    const Value value = BoxedValue(frame->callee->captures()[NUMBER(1)]);
    REQUIRE_INITIALIZED(value, CONSTANT(2));
    REGISTER(0) = value;
    NEXT();
  }
  INSTRUCTION(SetCapturedBox) {
    Value& variable = BoxedValue(frame->callee->captures()[NUMBER(0)]);
    REQUIRE_INITIALIZED(variable, CONSTANT(2));
    variable = REGISTER(1);
    NEXT();
  }
  INSTRUCTION(GetGlobal) {
    InlineCache& cache = CACHE(2);
    if (cache.epoch == vm.epoch_) [[likely]] {
      const Value value = static_cast<Object*>(cache.target)->slots()[cache.slot];
      REQUIRE_INITIALIZED(value, CONSTANT(1));
      REGISTER(0) = value;
      NEXT();
    }
    SAVE_PC();
    REGISTER(0) = Globals::Get(vm, KEY(1), cache);
    NEXT();
  }
  INSTRUCTION(GetGlobalOrUndefined) {
    SAVE_PC();
    REGISTER(0) = Globals::GetOrUndefined(vm, KEY(1));
    NEXT();
  }
  INSTRUCTION(SetGlobal) {
    SAVE_PC();
    Globals::Set(vm, KEY(0), REGISTER(1));
    NEXT();
  }

  // Operators.

  ARITHMETIC(Add, kAdd, REGISTER(2));
  ARITHMETIC(Subtract, kSubtract, REGISTER(2));
  ARITHMETIC(Multiply, kMultiply, REGISTER(2));
  ARITHMETIC(Divide, kDivide, REGISTER(2));
  ARITHMETIC(Remainder, kRemainder, REGISTER(2));
  ARITHMETIC(BitAnd, kBitAnd, REGISTER(2));
  ARITHMETIC(BitOr, kBitOr, REGISTER(2));
  ARITHMETIC(BitXor, kBitXor, REGISTER(2));
  ARITHMETIC(ShiftLeft, kShiftLeft, REGISTER(2));
  ARITHMETIC(ShiftRight, kShiftRight, REGISTER(2));
  ARITHMETIC(ShiftRightUnsigned, kShiftRightUnsigned, REGISTER(2));
  ARITHMETIC(AddInt, kAdd, INT(2));
  ARITHMETIC(SubtractInt, kSubtract, INT(2));
  ARITHMETIC(MultiplyInt, kMultiply, INT(2));
  ARITHMETIC(RemainderInt, kRemainder, INT(2));
  ARITHMETIC(BitAndInt, kBitAnd, INT(2));
  ARITHMETIC(BitOrInt, kBitOr, INT(2));
  ARITHMETIC(BitXorInt, kBitXor, INT(2));
  ARITHMETIC(ShiftLeftInt, kShiftLeft, INT(2));
  ARITHMETIC(ShiftRightInt, kShiftRight, INT(2));
  ARITHMETIC(ShiftRightUnsignedInt, kShiftRightUnsigned, INT(2));
  ARITHMETIC(AddConstant, kAdd, CONSTANT(2));
  ARITHMETIC(SubtractConstant, kSubtract, CONSTANT(2));
  ARITHMETIC(MultiplyConstant, kMultiply, CONSTANT(2));
  ARITHMETIC(DivideConstant, kDivide, CONSTANT(2));
  COMPARISON(Less, kLess, true);
  COMPARISON(LessOrEqual, kLessOrEqual, true);
  COMPARISON(Greater, kGreater, true);
  COMPARISON(GreaterOrEqual, kGreaterOrEqual, true);
  COMPARISON(StrictEqual, kStrictEqual, true);
  COMPARISON(StrictNotEqual, kStrictEqual, false);
  STEP(Increment, kIncrement, 1);
  STEP(Decrement, kDecrement, -1);

  INSTRUCTION(Binary) {
    SAVE_PC();
    REGISTER(0) = Apply(vm, static_cast<BinaryOperator>(NUMBER(3)), REGISTER(1), REGISTER(2));
    NEXT();
  }
  INSTRUCTION(Negate) {
    if (TryArithmetic<BinaryOperator::kMultiply>(REGISTER(1), Value::Int(-1), REGISTER(0))) NEXT();
    SAVE_PC();
    REGISTER(0) = Apply(vm, UnaryOperator::kNegate, REGISTER(1));
    NEXT();
  }
  INSTRUCTION(Not) {
    REGISTER(0) = Value::Bool(!IsTruthy(REGISTER(1)));
    NEXT();
  }
  INSTRUCTION(ToNumeric) {
    const Value operand = REGISTER(1);
    SAVE_PC();
    REGISTER(0) = operand.IsNumber() ? operand : sandglass::ToNumeric(vm, operand);
    NEXT();
  }
  INSTRUCTION(Unary) {
    SAVE_PC();
    REGISTER(0) = Apply(vm, static_cast<UnaryOperator>(NUMBER(2)), REGISTER(1));
    NEXT();
  }
  INSTRUCTION(Concatenate) {
    SAVE_PC();
    REGISTER(0) = Concatenate(vm, COUNTED(1));
    NEXT_AFTER(NUMBER(1));
  }

  // Jumps.

  INSTRUCTION(Jump) {
    JUMP(0);
  }
  BRANCHES(Truthy, 1, const bool holds = IsTruthy(REGISTER(0)));
  BRANCHES(Nullish, 1, const bool holds = REGISTER(0).IsNullish());
  BRANCHES(Number, 1, const bool holds = REGISTER(0).IsNumber());
  BRANCHES(Identical, 2, const bool holds = REGISTER(0) == CONSTANT(1));
  BRANCHES(StrictEqual, 2, COMPARE(kStrictEqual, REGISTER(0), REGISTER(1)));
  BRANCHES(EqualInt, 2, COMPARE(kStrictEqual, REGISTER(0), INT(1)));
  BRANCHES(EqualConstant, 2, COMPARE(kStrictEqual, REGISTER(0), CONSTANT(1)));
  COMPARISON_BRANCHES(Less, kLess);
  COMPARISON_BRANCHES(LessOrEqual, kLessOrEqual);
  COMPARISON_BRANCHES(Greater, kGreater);
  COMPARISON_BRANCHES(GreaterOrEqual, kGreaterOrEqual);

  // Objects.

  INSTRUCTION(NewObject) {
    const RegisterList values = COUNTED(2);
    SAVE_PC();
    Object* const object =
        ObjectStorage::NewPlain(vm, ReadOperand<Shape*>(OPERAND(1)),
                                values.size() != 0 ? values.size() : ObjectStorage::kDefaultSlots);
    auto* const slots = reinterpret_cast<Value*>(object + 1);
    for (size_t i = 0; i < values.size(); ++i) slots[i] = values[i];
    REGISTER(0) = object;
    NEXT_AFTER(values.size());
  }
  INSTRUCTION(NewArray) {
    constexpr size_t kRoomInEmptyArray = 4;
    const RegisterList values = COUNTED(1);
    SAVE_PC();
    Array* const array =
        Array::NewInline(vm, values.size(), values.size() != 0 ? values.size() : kRoomInEmptyArray);
    auto* const elements = reinterpret_cast<Value*>(array + 1);
    for (size_t i = 0; i < values.size(); ++i) elements[i] = values[i];
    REGISTER(0) = array;
    NEXT_AFTER(values.size());
  }
  INSTRUCTION(AppendElement) {
    SAVE_PC();
    REGISTER(0).AsPointer<Array>()->Push(vm, REGISTER(1));
    NEXT();
  }
  INSTRUCTION(NewClosure) {
    const FunctionCode& code = *ReadOperand<const FunctionCode*>(OPERAND(1));
    SAVE_PC();
    Cell*& its_caches = CACHE(2).target;
    if (its_caches == nullptr && code.cache_count != 0) its_caches = FunctionCaches::New(vm, code);
    Closure* const closure = NewClosure(vm, code, static_cast<FunctionCaches*>(its_caches));
    Value* out = closure->captures();
    for (const Capture capture : code.captures) {
      const bool local = capture.from == Capture::From::kRegister;
      *out++ = (local ? frame->registers() : frame->callee->captures())[capture.index];
    }
    REGISTER(0) = closure;
    NEXT();
  }
  INSTRUCTION(GetLength) {
    if (IsOfKind(REGISTER(1), CellKind::kArray) && REGISTER(1).AsPointer<Array>()->is_dense())
        [[likely]] {
      REGISTER(0) = Value::Int(static_cast<int32_t>(REGISTER(1).AsPointer<Array>()->size()));
      NEXT();
    }
    if (REGISTER(1).IsString()) {
      REGISTER(0) = Value::Int(static_cast<int32_t>(REGISTER(1).AsString()->length()));
      NEXT();
    }
    goto GetField;  // Its operands are the same.
  }
  INSTRUCTION(GetField) {
    const Value base = REGISTER(1);
    const InlineCache* cache = &CACHE(3);
    if (base.IsObject()) [[likely]] {
      const Object* const object = base.AsObject();
      if (object->shape() != cache->shape) [[unlikely]] {
        cache = FindShared(vm, Access::kGet, object->shape(), OPERAND(2));
        if (cache == nullptr) goto GetFieldMiss;
      }
      if (cache->target == nullptr) [[likely]] {
        REGISTER(0) = object->slots()[cache->slot];
        NEXT();
      }
    } else if (!base.IsString() || cache->shape != vm.realm()[Intrinsic::kString].instance_shape) {
      goto GetFieldMiss;
    }
    if (cache->epoch == vm.epoch_) [[likely]] {
      const Value inherited = static_cast<Object*>(cache->target)->slots()[cache->slot];
      if (inherited.IsInternal()) [[unlikely]] {
        SAVE_PC();
        CONTINUE_IN(CallGetter(vm, frame, inherited, base, &REGISTER(0)));
      }
      REGISTER(0) = inherited;
      NEXT();
    }
  GetFieldMiss:
    SAVE_PC();
    if (InlineCaches::FillForGet(vm, REGISTER(1), KEY(2), CACHE(3))) DISPATCH();
    CONTINUE_IN(GetUncached(vm, frame, REGISTER(1), KEY(2), &REGISTER(0)));
  }
  INSTRUCTION(SetField) {
    const Value base = REGISTER(0);
    if (base.IsObject()) [[likely]] {
      Object* const object = base.AsObject();
      const InlineCache* cache = FindCache(vm, Access::kSet, CACHE(3), object->shape(), OPERAND(1));
      if (cache != nullptr && cache->target == nullptr) [[likely]] {
        object->slots()[cache->slot] = REGISTER(2);
        NEXT();
      }
      if (cache != nullptr && cache->epoch == vm.epoch_) {
        if (cache->target->kind != CellKind::kShape) [[unlikely]] {
          const Value accessor = static_cast<Object*>(cache->target)->slots()[cache->slot];
          SAVE_PC();
          CONTINUE_IN(CallSetter(vm, frame, accessor, base, KEY(1), REGISTER(2)));
        }
        if (TryAdd(object, *cache, REGISTER(2))) NEXT();
      }
    }
    SAVE_PC();
    if (SetFieldSlowly(vm, base, KEY(1), REGISTER(2), CACHE(3))) DISPATCH();
    NEXT();
  }
  INSTRUCTION(DefineField) {
    Object* const object = REGISTER(0).AsObject();
    if (const auto* cache = FindCache(vm, Access::kDefine, CACHE(3), object->shape(), OPERAND(1))) {
      if (cache->target == nullptr) {
        object->slots()[cache->slot] = REGISTER(2);
        NEXT();
      }
      if (TryAdd(object, *cache, REGISTER(2))) NEXT();
    }
    SAVE_PC();
    if (DefineFieldSlowly(vm, object, KEY(1), REGISTER(2), CACHE(3))) DISPATCH();
    NEXT();
  }
  INSTRUCTION(GetElement) {
    const Value* const element = FindElement(REGISTER(1), REGISTER(2));
    if (element != nullptr && !element->IsEmpty()) [[likely]] {
      REGISTER(0) = *element;
      NEXT();
    }
    SAVE_PC();
    if (REGISTER(1).IsNullish()) CONTINUE_IN(ReadElementOfNothing(vm, REGISTER(1), REGISTER(2)));
    REGISTER(0) = sandglass::GetElement(vm, REGISTER(1), REGISTER(2));
    NEXT();
  }
  INSTRUCTION(SetElement) {
    Value* const element = FindElement(REGISTER(0), REGISTER(1));
    if (element != nullptr && !element->IsEmpty()) [[likely]] {
      *element = REGISTER(2);
      NEXT();
    }
    SAVE_PC();
    sandglass::SetElement(vm, REGISTER(0), REGISTER(1), REGISTER(2));
    NEXT();
  }
  INSTRUCTION(DefineElement) {
    SAVE_PC();
    const PropertyKey key = ToPropertyKey(vm, REGISTER(1));
    REGISTER(0).AsObject()->Define(vm, key, REGISTER(2));
    NEXT();
  }
  INSTRUCTION(GetPrivate) {
    const Value base = REGISTER(1);
    InlineCache& cache = CACHE(3);
    if (base.IsObject() && base.AsObject()->shape() == cache.shape &&
        REGISTER(2).AsCell() == cache.target) [[likely]] {
      REGISTER(0) = base.AsObject()->slots()[cache.slot];
      NEXT();
    }
    SAVE_PC();
    REGISTER(0) = InlineCaches::GetPrivate(vm, base, REGISTER(2).AsSymbol(), cache);
    NEXT();
  }
  INSTRUCTION(SetPrivate) {
    const Value base = REGISTER(0);
    InlineCache& cache = CACHE(3);
    if (base.IsObject() && base.AsObject()->shape() == cache.shape &&
        REGISTER(1).AsCell() == cache.target) [[likely]] {
      base.AsObject()->slots()[cache.slot] = REGISTER(2);
      NEXT();
    }
    SAVE_PC();
    InlineCaches::SetPrivate(vm, base, REGISTER(1).AsSymbol(), REGISTER(2), cache);
    NEXT();
  }
  INSTRUCTION(DefinePrivate) {
    Object* const object = REGISTER(0).AsObject();
    const PropertyKey key = REGISTER(1).AsSymbol();
    InlineCache& cache = CACHE(3);
    if (object->shape() == cache.shape &&
        static_cast<Shape*>(cache.target)->KeyAt(cache.slot) == key &&
        TryAdd(object, cache, REGISTER(2))) {
      NEXT();
    }
    SAVE_PC();
    InlineCaches::DefinePrivate(vm, object, key, REGISTER(2), cache);
    NEXT();
  }

  // Calls.

  CALL(Call0, Value(), REGISTERS(2, 0), 0);
  CALL(Call1, Value(), REGISTERS(2, 1), 0);
  CALL(Call2, Value(), REGISTERS(2, 2), 0);
  CALL(Call3, Value(), REGISTERS(2, 3), 0);
  CALL(Call, Value(), COUNTED(2), NUMBER(2));
  CALL(CallMethod0, REGISTER(2), REGISTERS(3, 0), 0);
  CALL(CallMethod1, REGISTER(2), REGISTERS(3, 1), 0);
  CALL(CallMethod2, REGISTER(2), REGISTERS(3, 2), 0);
  CALL(CallMethod, REGISTER(2), COUNTED(3), NUMBER(3));

  INSTRUCTION(CallWithArray) {
    const std::span<const Value> arguments = REGISTER(3).AsPointer<Array>()->elements();
    SAVE_PC();
    CONTINUE_IN(Call(vm, frame, REGISTER(1), REGISTER(2), arguments, &REGISTER(0)));
  }
  INSTRUCTION(Construct) {
    SAVE_PC_AFTER(NUMBER(3));
    CONTINUE_IN(Construct(vm, frame, REGISTER(1), REGISTER(2), COUNTED(3), &REGISTER(0)));
  }
  INSTRUCTION(ConstructWithArray) {
    const std::span<const Value> arguments = REGISTER(3).AsPointer<Array>()->elements();
    SAVE_PC();
    CONTINUE_IN(Construct(vm, frame, REGISTER(1), REGISTER(2), arguments, &REGISTER(0)));
  }
  INSTRUCTION(CallNative) {
    SAVE_PC();
    REGISTER(0) = CallNative(vm, ReadOperand<Native>(OPERAND(1)), COUNTED(2));
    NEXT_AFTER(NUMBER(2));
  }
  INSTRUCTION(Return) {
    RETURN(REGISTER(0));
  }
  INSTRUCTION(ReturnConstant) {
    RETURN(CONSTANT(0));
  }
  INSTRUCTION(ReturnOrThis) {
    const bool as_is = frame->new_target.IsUndefined() || REGISTER(0).IsObject();
    RETURN(as_is ? REGISTER(0) : frame->registers()[0]);
  }
  INSTRUCTION(Throw) {
    SAVE_PC();
    RememberThrow(vm, REGISTER(0));
    CONTINUE_IN(Unwind(vm, REGISTER(0)));
  }
  INSTRUCTION(SaveThrowOrigin) {
    REGISTER(0) = sandglass::SaveThrowOrigin(vm);
    NEXT();
  }
  INSTRUCTION(Rethrow) {
    SAVE_PC();
    RestoreThrowOrigin(vm, REGISTER(1));
    CONTINUE_IN(Unwind(vm, REGISTER(0)));
  }

  // Iteration.

  INSTRUCTION(OpenIterator) {
    SAVE_PC();
    RECORD(0) = IteratorRecord::Open(vm, REGISTER(1), Blame::kExpression);
    NEXT();
  }
  INSTRUCTION(StepIterator) {
    IteratorRecord& record = RECORD(1);
    const Value* const element = FindElement(record.iterator, record.next);
    if (element == nullptr || element->IsEmpty()) {
      SAVE_PC();
      CONTINUE_IN(StepIterator(vm, frame, static_cast<Stepper>(NUMBER(2)), record, &REGISTER(0)));
    }
    record.next = Value::Int(record.next.AsInt() + 1);
    REGISTER(0) = *element;
    // There is a value, so the outcome of the jump that follows is known.
    pc += kLengthOf<kOpcode>;
    if (*pc == static_cast<uint16_t>(Opcode::kJumpUnlessIdentical)) [[likely]]
      goto JumpUnlessIdentical;
    pc += kLengthOf<Opcode::kJumpIfIdentical>;
    DISPATCH();
  }
  INSTRUCTION(CloseIterator) {
    SAVE_PC();
    if (!RECORD(0).next.IsInt()) RECORD(0).Close(vm);
    NEXT();
  }
  INSTRUCTION(CloseIteratorQuietly) {
    SAVE_PC();
    RECORD(0).CloseQuietly(vm);
    NEXT();
  }

  // Coroutines.

  INSTRUCTION(StartGenerator) {
    SAVE_PC();
    CONTINUE_IN(StartGenerator(vm, frame));
  }
  INSTRUCTION(Yield) {
    SAVE_PC();
    CONTINUE_IN(Yield(vm, frame, REGISTER(1)));
  }
  INSTRUCTION(YieldResult) {
    SAVE_PC();
    CONTINUE_IN(YieldResult(vm, frame, REGISTER(1)));
  }
  INSTRUCTION(FinishGenerator) {
    SAVE_PC();
    CONTINUE_IN(FinishGenerator(vm, frame, REGISTER(0)));
  }
  INSTRUCTION(Await) {
    SAVE_PC();
    CONTINUE_IN(Await(vm, frame, REGISTER(1)));
  }
  INSTRUCTION(AwaitInGenerator) {
    SAVE_PC();
    CONTINUE_IN(Leave(vm, frame, CoroutineState::kAwaiting, REGISTER(1)));
  }
  INSTRUCTION(ResolveAsync) {
    SAVE_PC();
    CONTINUE_IN(SettleAsync(vm, frame, {REGISTER(0), false}));
  }
  INSTRUCTION(RejectAsync) {
    SAVE_PC();
    CONTINUE_IN(SettleAsync(vm, frame, {REGISTER(0), true}));
  }

  // Stepping.

  INSTRUCTION(ClearRegisters) {
    for (size_t i = NUMBER(0); i < NUMBER(1); ++i) frame->registers()[i] = Value::Empty();
    NEXT();
  }
  INSTRUCTION(Statement) {
    SAVE_PC();
    vm.Charge(1);
    vm.host().BeforeStatement(INT(0).AsInt());
    CONTINUE_IN(frame);
  }
}

}  // namespace sandglass
