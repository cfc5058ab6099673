// Runs bytecode. A call from script to script, a getter, and a generator's `next` all stay in one
// dispatch loop: each function here that may change frames returns the frame to continue in,
// whose `pc` says where. The caller has stored its own `pc` first.

#pragma once

#include <cstdint>
#include <span>

#include "core/vm/frame.h"
#include "core/vm/inline_caches.h"
#include "core/vm/iteration.h"
#include "core/vm/vm.h"

namespace sandglass {

// The registers that an instruction names as its arguments.
struct RegisterList {
  Value operator[](size_t index) const { return registers[indices[index]]; }
  size_t size() const { return count; }

  const Value* registers;
  const uint16_t* indices;
  size_t count;
};

class Interpreter {
 public:
  static uint32_t NativeDepth(const Vm& vm) { return vm.native_depth_; }

  // Its captures are not yet set.
  SANDGLASS_INLINE static Closure* NewClosure(Vm& vm, const FunctionCode& code,
                                              FunctionCaches* caches) {
    auto* closure = vm.heap().Allocate<Closure>(
        code.closure_kind, sizeof(Closure) + code.captures.size() * sizeof(Value));
    closure->Initialize(code.closure_shape, nullptr);
    closure->code = &code;
    closure->caches = caches;
    closure->instance_shape = nullptr;
    return closure;
  }

  // Native code enters the interpreter by pushing a frame that stands for itself, calling or
  // resuming from that frame with its register 0 as the result, and then calling Run.
  SANDGLASS_INLINE static Frame* PushNativeCaller(Vm& vm) {
    constexpr uint32_t kDepth = 3;
    Frame* const caller = vm.frame_;
    std::byte* const start = caller != nullptr ? caller->top : vm.stacks_.registers.data();
    std::byte* const top = start + sizeof(Frame) + sizeof(Value);
    if (top > vm.register_limit_) [[unlikely]] {
      ExtendRegisters(vm, top);
    }
    auto* const frame = reinterpret_cast<Frame*>(start);
    frame->caller = caller;
    frame->pc = nullptr;
    frame->callee = nullptr;
    frame->result = frame->registers();  // Null once an exception has taken the result's place.
    frame->top = top;
    frame->depth = (caller != nullptr ? caller->depth : 0) + kDepth;
    return frame;
  }
  // Runs from `frame` until control is back at `native_caller`, and pops that. It may raise.
  static Value Run(Vm& vm, Frame* native_caller, Frame* frame);

  // Pushes the frame of a function that is not a coroutine, with its parameters filled in.
  template <typename Values>
  SANDGLASS_INLINE static Frame* PushFrame(Vm& vm, Frame* caller, Closure* closure,
                                           Value this_value, const Values& arguments,
                                           Value new_target, Value* result) {
    const FunctionCode& code = *closure->code;
    std::byte* const top = caller->top + code.frame_bytes;
    vm.fuel_ -= code.entry_fuel;
    if (vm.fuel_ < 0 || top > vm.register_limit_ || caller->depth >= Vm::kMaxCallDepth)
        [[unlikely]] {
      PrepareCall(vm, caller, top);
    }
    auto* const frame = reinterpret_cast<Frame*>(caller->top);
    CopyArguments(code, this_value, arguments, frame->registers());
    *frame = {caller, code.instructions, closure, result, top, new_target, caller->depth + 1};
    vm.frame_ = frame;
    return frame;
  }

  // For a script function of any kind.
  static Frame* EnterClosure(Vm& vm, Frame* caller, Closure* closure, Value this_value,
                             std::span<const Value> arguments, Value new_target, Value* result);
  // For any function, or what is not one.
  static Frame* Call(Vm& vm, Frame* caller, Value function, Value this_value,
                     std::span<const Value> arguments, Value* result);
  static Frame* Call(Vm& vm, Frame* caller, Value function, Value this_value,
                     RegisterList arguments, Value* result);
  static Frame* Construct(Vm& vm, Frame* caller, Value function, Value new_target,
                          std::span<const Value> arguments, Value* result);
  static Frame* Construct(Vm& vm, Frame* caller, Value function, Value new_target,
                          RegisterList arguments, Value* result);

  // Requires that the coroutine is suspended.
  static Frame* Resume(Vm& vm, Frame* caller, Coroutine* coroutine, ResumeMode mode, Value value,
                       Coroutine::Delivery delivery, Value* result);

  // The shape of the objects that are made for a constructor or a generator function.
  static Shape* InstanceShapeOf(Vm& vm, Closure* function, Intrinsic fallback);

 private:
  template <typename Values>
  SANDGLASS_INLINE static void CopyArguments(const FunctionCode& code, Value this_value,
                                             const Values& arguments, Value* registers) {
    size_t count = arguments.size();
    if (count > kMinArgumentRegisters && count > code.parameter_count) count = code.parameter_count;
    registers[0] = this_value;
    for (size_t i = 0; i < count; ++i) registers[1 + i] = arguments[i];
    for (size_t i = count; i < code.parameter_count; ++i) registers[1 + i] = Value();
  }

  // Whoever leaves such a frame, in any way, calls CountPrepaidFrame first.
  static bool MayBePrepaid(const Vm& vm, const Frame* frame) {
    return frame->depth <= vm.prepaid_depth_;
  }

  // interpreter.cc
  static void Dispatch(Vm& vm, Frame* frame);
  static Frame* CallFromScript(Vm& vm, Frame* frame, Value function, Value this_value,
                               RegisterList arguments, Value* result);

  // calls.cc
  static void PrepareCall(Vm& vm, Frame* caller, std::byte* top);
  static void ExtendRegisters(Vm& vm, std::byte* top);
  __attribute__((cold)) static void CountPrepaidFrame(Vm& vm, const Frame* frame);
  static Value CallNative(Vm& vm, Native native, RegisterList arguments);
  static Frame* Unwind(Vm& vm, Value exception);
  static Frame* ReturnFromNative(Vm& vm, Frame* caller, Value outcome, Value* result);

  // coroutine.cc
  static Frame* EnterCoroutine(Vm& vm, Frame* caller, Closure* closure, Value this_value,
                               std::span<const Value> arguments, Value* result);
  static Frame* Leave(Vm& vm, Frame* frame, CoroutineState state, Value value);
  static Frame* StartGenerator(Vm& vm, Frame* frame);
  static Frame* Yield(Vm& vm, Frame* frame, Value value);
  static Frame* YieldResult(Vm& vm, Frame* frame, Value result);
  static Frame* FinishGenerator(Vm& vm, Frame* frame, Value value);
  static Frame* Await(Vm& vm, Frame* frame, Value value);
  static Frame* SettleAsync(Vm& vm, Frame* frame, Completion completion);
  static Frame* CallNext(Vm& vm, Frame* frame, Value generator, Value sent, Value* result);
  static Frame* StepIterator(Vm& vm, Frame* frame, Stepper stepper, IteratorRecord& record,
                             Value* result);

  // slow_paths.cc. Those that take a cache return whether the instruction should be tried again.
  static Frame* GetUncached(Vm& vm, Frame* frame, Value base, PropertyKey key, Value* result);
  static Frame* ReadElementOfNothing(Vm& vm, Value base, Value key);
  static bool SetFieldSlowly(Vm& vm, Value base, PropertyKey key, Value value, InlineCache& site);
  static bool DefineFieldSlowly(Vm& vm, Object* object, PropertyKey key, Value value,
                                InlineCache& site);
  static Frame* CallGetter(Vm& vm, Frame* frame, Value accessor, Value base, Value* result);
  static Frame* CallSetter(Vm& vm, Frame* frame, Value accessor, Value base, PropertyKey key,
                           Value value);
  static Value Concatenate(Vm& vm, RegisterList parts);
};

}  // namespace sandglass
