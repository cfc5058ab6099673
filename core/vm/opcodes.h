// The instruction set. An instruction is a 16-bit opcode and its operands, in 16-bit units:
//
//   r  a register (1 unit)             k  a constant Value (4)
//   n  a small number (1)              p  a pointer into the module, or to a Native (4)
//   i  an int32 (2)                    c  the byte offset of an inline cache (2)
//   j  a jump: its distance in units, then the fuel that taking it costs or gives back (4)
//   *  as many more registers as the `n` before it says
//
// A destination comes first, and may be the same register as any other operand. Only
// FunctionBuilder writes instructions: front ends never name an opcode.

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sandglass {

// A jump taken if the test holds, and then its opposite.
#define SANDGLASS_BRANCH_PAIR(V, test, format) \
  V(JumpIf##test, format)                      \
  V(JumpUnless##test, format)

#define SANDGLASS_OPCODES(V)                                                              \
  V(Move, "rr")                                                                           \
  V(LoadConstant, "rk")                                                                   \
  V(LoadCallee, "r")                                                                      \
  V(LoadNewTarget, "r")                                                                   \
  /* Variables. The constant is the name, for the error if one is not initialized. */     \
  V(CheckInitialized, "rk")                                                               \
  V(NewBox, "rr")                                                                         \
  V(InitializeBox, "rr")                                                                  \
  V(GetBox, "rrk")                                                                        \
  V(SetBox, "rrk")                                                                        \
  V(GetCapture, "rn")                                                                     \
  V(GetCapturedBox, "rnk")                                                                \
  V(SetCapturedBox, "nrk")                                                                \
  V(GetGlobal, "rkc")                                                                     \
  V(GetGlobalOrUndefined, "rk")                                                           \
  V(SetGlobal, "kr")                                                                      \
  /* Operators: on two registers, or with an int32 or another constant on the right. */   \
  V(Add, "rrr")                                                                           \
  V(Subtract, "rrr")                                                                      \
  V(Multiply, "rrr")                                                                      \
  V(Divide, "rrr")                                                                        \
  V(Remainder, "rrr")                                                                     \
  V(BitAnd, "rrr")                                                                        \
  V(BitOr, "rrr")                                                                         \
  V(BitXor, "rrr")                                                                        \
  V(ShiftLeft, "rrr")                                                                     \
  V(ShiftRight, "rrr")                                                                    \
  V(ShiftRightUnsigned, "rrr")                                                            \
  V(AddInt, "rri")                                                                        \
  V(SubtractInt, "rri")                                                                   \
  V(MultiplyInt, "rri")                                                                   \
  V(RemainderInt, "rri")                                                                  \
  V(BitAndInt, "rri")                                                                     \
  V(BitOrInt, "rri")                                                                      \
  V(BitXorInt, "rri")                                                                     \
  V(ShiftLeftInt, "rri")                                                                  \
  V(ShiftRightInt, "rri")                                                                 \
  V(ShiftRightUnsignedInt, "rri")                                                         \
  V(AddConstant, "rrk")                                                                   \
  V(SubtractConstant, "rrk")                                                              \
  V(MultiplyConstant, "rrk")                                                              \
  V(DivideConstant, "rrk")                                                                \
  V(Less, "rrr")                                                                          \
  V(LessOrEqual, "rrr")                                                                   \
  V(Greater, "rrr")                                                                       \
  V(GreaterOrEqual, "rrr")                                                                \
  V(StrictEqual, "rrr")                                                                   \
  V(StrictNotEqual, "rrr")                                                                \
  V(Binary, "rrrn") /* Any BinaryOperator. */                                             \
  V(Increment, "rr")                                                                      \
  V(Decrement, "rr")                                                                      \
  V(Negate, "rr")                                                                         \
  V(Not, "rr")                                                                            \
  V(ToNumeric, "rr")                                                                      \
  V(Unary, "rrn") /* Any UnaryOperator. */                                                \
  V(Concatenate, "rn*")                                                                   \
  /* Jumps. */                                                                            \
  V(Jump, "j")                                                                            \
  SANDGLASS_BRANCH_PAIR(V, Truthy, "rj")                                                  \
  SANDGLASS_BRANCH_PAIR(V, Nullish, "rj")                                                 \
  SANDGLASS_BRANCH_PAIR(V, Number, "rj")                                                  \
  SANDGLASS_BRANCH_PAIR(V, Identical, "rkj") /* Has the same bits. */                     \
  SANDGLASS_BRANCH_PAIR(V, StrictEqual, "rrj")                                            \
  SANDGLASS_BRANCH_PAIR(V, EqualInt, "rij")                                               \
  SANDGLASS_BRANCH_PAIR(V, EqualConstant, "rkj")                                          \
  SANDGLASS_BRANCH_PAIR(V, Less, "rrj")                                                   \
  SANDGLASS_BRANCH_PAIR(V, LessOrEqual, "rrj")                                            \
  SANDGLASS_BRANCH_PAIR(V, Greater, "rrj")                                                \
  SANDGLASS_BRANCH_PAIR(V, GreaterOrEqual, "rrj")                                         \
  SANDGLASS_BRANCH_PAIR(V, LessInt, "rij")                                                \
  SANDGLASS_BRANCH_PAIR(V, LessOrEqualInt, "rij")                                         \
  SANDGLASS_BRANCH_PAIR(V, GreaterInt, "rij")                                             \
  SANDGLASS_BRANCH_PAIR(V, GreaterOrEqualInt, "rij")                                      \
  /* Objects: the destination or the object, then the key, then any value. */             \
  V(NewObject, "rpn*") /* With a shape, and its values. */                                \
  V(NewArray, "rn*")                                                                      \
  V(AppendElement, "rr")                                                                  \
  V(NewClosure, "rpc")                                                                    \
  V(GetField, "rrkc")                                                                     \
  V(GetLength, "rrkc")                                                                    \
  V(SetField, "rkrc")                                                                     \
  V(DefineField, "rkrc")                                                                  \
  V(GetElement, "rrr")                                                                    \
  V(SetElement, "rrr")                                                                    \
  V(DefineElement, "rrr")                                                                 \
  V(GetPrivate, "rrrc")                                                                   \
  V(SetPrivate, "rrrc")                                                                   \
  V(DefinePrivate, "rrrc")                                                                \
  /* Calls: the destination, the function, any `this` or new.target, the arguments. */    \
  V(Call0, "rr")                                                                          \
  V(Call1, "rrr")                                                                         \
  V(Call2, "rrrr")                                                                        \
  V(Call3, "rrrrr")                                                                       \
  V(Call, "rrn*")                                                                         \
  V(CallMethod0, "rrr")                                                                   \
  V(CallMethod1, "rrrr")                                                                  \
  V(CallMethod2, "rrrrr")                                                                 \
  V(CallMethod, "rrrn*")                                                                  \
  V(CallWithArray, "rrrr")                                                                \
  V(Construct, "rrrn*")                                                                   \
  V(ConstructWithArray, "rrrr")                                                           \
  V(CallNative, "rpn*")                                                                   \
  V(Return, "r")                                                                          \
  V(ReturnConstant, "k")                                                                  \
  V(ReturnOrThis, "r") /* Under `new`, returns `this` in place of a primitive. */         \
  V(Throw, "r")                                                                           \
  V(SaveThrowOrigin, "r")                                                                 \
  V(Rethrow, "rr") /* The exception, and its saved origin. */                             \
  /* Iteration. The register of an IteratorRecord is the first of its two. */             \
  V(OpenIterator, "rr")                                                                   \
  V(StepIterator, "rrn") /* With a Stepper. A jump on the result being Empty follows. */  \
  V(CloseIterator, "r")                                                                   \
  V(CloseIteratorQuietly, "r")                                                            \
  /* Coroutines. A yield resumes at its first jump to throw, and its second to return. */ \
  V(StartGenerator, "")                                                                   \
  V(Yield, "rrjj")                                                                        \
  V(YieldResult, "rrjj")                                                                  \
  V(FinishGenerator, "r")                                                                 \
  V(Await, "rr")                                                                          \
  V(AwaitInGenerator, "rr")                                                               \
  V(ResolveAsync, "r")                                                                    \
  V(RejectAsync, "r")                                                                     \
  V(ClearRegisters, "nn") /* From the first to before the second, for stepping. */        \
  V(Statement, "i")       /* Only in code that is compiled for stepping. */

enum class Opcode : uint16_t {
#define V(name, format) k##name,
  SANDGLASS_OPCODES(V)
#undef V
};

inline constexpr std::string_view kOpcodeFormats[] = {
#define V(name, format) format,
    SANDGLASS_OPCODES(V)
#undef V
};

constexpr std::string_view FormatOf(Opcode opcode) {
  return kOpcodeFormats[static_cast<size_t>(opcode)];
}

struct JumpOperand {
  int32_t distance;
  int32_t fuel;
};

template <typename T>
__attribute__((always_inline)) inline T ReadOperand(const uint16_t* operand) {
  T value;
  __builtin_memcpy(&value, operand, sizeof(T));
  return value;
}

// Where operand number `index` starts, in units from the opcode. One past the last gives the
// length of the instruction, without any `*` registers.
constexpr size_t OperandOffset(Opcode opcode, size_t index) {
  size_t offset = 1;
  for (const char kind : FormatOf(opcode).substr(0, index)) {
    if (kind == 'r' || kind == 'n') offset += 1;
    if (kind == 'i' || kind == 'c') offset += 2;
    if (kind == 'k' || kind == 'p' || kind == 'j') offset += 4;
  }
  return offset;
}

template <Opcode kOpcode, size_t kIndex>
inline constexpr size_t kOffsetOf = OperandOffset(kOpcode, kIndex);
template <Opcode kOpcode>
inline constexpr size_t kLengthOf = OperandOffset(kOpcode, FormatOf(kOpcode).size());

}  // namespace sandglass
