#pragma once

#include <cstddef>
#include <cstdint>

#include "core/vm/bytecode.h"
#include "core/vm/coroutine.h"
#include "core/vm/function.h"

namespace sandglass {

class Promise;

// Every frame has room for this many arguments, whatever its function takes.
inline constexpr uint32_t kMinArgumentRegisters = 3;

// A call in progress; its registers follow it. It is on the register stack, or in a Coroutine.
// Registers on the stack hold garbage until they are written, unless the code was compiled for
// stepping, when they start Empty.
struct Frame {
  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
  bool IsCoroutine() const { return callee != nullptr && callee->code->IsCoroutine(); }

  Frame* caller;
  // Inside or just after the current instruction, whenever other code runs. A debugger may set
  // it during Host::BeforeStatement, to the start of another Statement instruction.
  const uint16_t* pc;
  Closure* callee;  // Null in the frame that stands for a native caller.
  Value* result;    // Where the caller wants it.
  std::byte* top;   // Where the next frame goes.
  Value new_target;
  uint32_t depth;
};

// `extent` is the number of its registers.
struct Coroutine : Cell {
  // What whoever resumed it expects when it next suspends or ends.
  enum class Delivery : uint8_t {
    kValue,
    kIteratorResult,  // {value, done}
    kValueOrEmpty,    // Empty at the end.
  };

  static Coroutine* Of(Frame* frame) {
    return reinterpret_cast<Coroutine*>(reinterpret_cast<std::byte*>(frame + 1) -
                                        sizeof(Coroutine));
  }

  CoroutineState state;
  Delivery delivery;
  Promise* promise;  // Of an async function.
  Frame frame;       // Last, since its registers follow it.
};

}  // namespace sandglass
