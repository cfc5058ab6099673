// Entering and leaving functions, apart from the interpreter's own fast paths.

#include <algorithm>
#include <exception>

#include "core/vm/array.h"
#include "core/vm/diagnostics.h"
#include "core/vm/interpreter.h"
#include "core/vm/long_work.h"
#include "core/vm/object_storage.h"
#include "core/vm/rest_arguments.h"

namespace sandglass {
namespace {

// Calls `use` with the registers' values side by side.
template <typename Use>
SANDGLASS_INLINE auto WithValues(Vm& vm, RegisterList list, Use&& use) {
  constexpr size_t kOnStack = 8;
  uint64_t buffer[kOnStack];
  Value* values = list.size() <= kOnStack ? reinterpret_cast<Value*>(buffer)
                                          : ValueArray::New(vm, list.size())->data();
  for (size_t i = 0; i < list.size(); ++i) values[i] = list[i];
  return use(std::span<const Value>(values, list.size()));
}

Value InvokeNative(Vm& vm, Object* object, Value this_value, std::span<const Value> arguments,
                   Value new_target) {
  auto* const function = static_cast<NativeFunction*>(object);
  vm.Charge(1);
  return function->native(vm,
                          {this_value, arguments.data(), arguments.size(), function, new_target});
}

[[noreturn]] void ThrowClassCalled(Vm& vm, Object* constructor) {
  ThrowTypeError(vm, "Class constructor " + NameOfFunction(vm, constructor) +
                         " cannot be invoked without 'new'");
}

Value NewThis(Vm& vm, const FunctionCode& code, Value new_target) {
  if (code.kind == FunctionKind::kDerivedConstructor) return Value::Empty();
  Object* const target = new_target.AsObject();
  Shape* const shape =
      target->kind == CellKind::kNativeFunction
          ? InstanceShape(vm, Intrinsic::kObject, new_target)
          : Interpreter::InstanceShapeOf(vm, static_cast<Closure*>(target), Intrinsic::kObject);
  return ObjectStorage::NewPlain(vm, shape, std::max<uint32_t>(shape->slot_hint, 2));
}

constexpr uint32_t kLevelsUnwoundPerPiece = 512;

// Unwinding thousands of built-ins that have called each other takes milliseconds. This stops it on
// the way, and gives way.
__attribute__((noinline)) Value InvokeAndPaceUnwinding(Vm& vm, Object* function, Value this_value,
                                                       std::span<const Value> arguments) {
  std::exception_ptr thrown;
  try {
    return InvokeNative(vm, function, this_value, arguments, Value());
  } catch (const ScriptException&) {
    thrown = std::current_exception();
  } catch (const Abort&) {
    thrown = std::current_exception();
  }
  GiveWay(vm);
  std::rethrow_exception(thrown);
}

}  // namespace

NativeFunction* NativeFunction::New(Vm& vm, Native native, String* name, uint32_t length,
                                    std::initializer_list<Value> captures) {
  constexpr uint32_t kSlots = 2;
  auto* function = vm.heap().Allocate<NativeFunction>(
      CellKind::kNativeFunction,
      sizeof(NativeFunction) + (captures.size() + kSlots) * sizeof(Value), kSlots);
  Value* const slots = std::copy(captures.begin(), captures.end(), &function->capture(0));
  slots[0] = Value::Integer(length);
  slots[1] = name;
  function->Initialize(vm.realm().shape(KnownShape::kNativeFunction), slots);
  function->native = native;
  function->step = nullptr;
  function->capture_count = captures.size();
  return function;
}

bool IsConstructor(Value value) {
  if (!IsCallable(value)) return false;
  const Object* const function = value.AsObject();
  if (function->kind == CellKind::kNativeFunction)
    return function->Has(NativeFunction::kConstructor);
  return function->kind == CellKind::kClassConstructor ||
         static_cast<const Closure*>(function)->code->kind == FunctionKind::kFunction;
}

Shape* Interpreter::InstanceShapeOf(Vm& vm, Closure* function, Intrinsic fallback) {
  Shape* const known = function->instance_shape;
  if (known != nullptr && function->kind == CellKind::kClassConstructor) return known;
  if (known != nullptr) {
    const uint32_t slot = function->shape()->Find(vm.names().prototype);
    if (slot != PropertyTable::kNotFound && function->slots()[slot] == Value(known->prototype))
      return known;
  }
  return function->instance_shape = InstanceShape(vm, fallback, function);
}

void Interpreter::ExtendRegisters(Vm& vm, std::byte* top) {
  constexpr size_t kStep = 2048;
  const std::span<std::byte> registers = vm.stacks_.registers;
  const size_t needed = (top - registers.data() + kStep - 1) / kStep * kStep;
  if (needed > registers.size()) ThrowStackOverflow(vm);
  vm.heap().Reserve(needed - vm.stack_bytes_counted_);
  vm.stack_bytes_counted_ = needed;
  vm.register_limit_ = registers.data() + needed;
}

void Interpreter::PrepareCall(Vm& vm, Frame* caller, std::byte* top) {
  if (vm.fuel_ < 0) vm.host().Refuel();
  if (caller->depth >= Vm::kMaxCallDepth) ThrowStackOverflow(vm);
  if (top > vm.register_limit_) ExtendRegisters(vm, top);
}

// Returning pays nothing, so a deep stack could otherwise spend many slices' fuel in one.
void Interpreter::CountPrepaidFrame(Vm& vm, const Frame* frame) {
  constexpr uint32_t kPrepaidFuelPerPiece = 2048;
  vm.prepaid_depth_ = frame->depth - 1;
  vm.prepaid_fuel_spent_ += frame->callee->code->longest_run_fuel;
  if (vm.prepaid_fuel_spent_ < kPrepaidFuelPerPiece) return;
  vm.prepaid_fuel_spent_ = 0;
  GiveWay(vm);
}

Frame* Interpreter::EnterClosure(Vm& vm, Frame* caller, Closure* closure, Value this_value,
                                 std::span<const Value> arguments, Value new_target,
                                 Value* result) {
  const FunctionCode& code = *closure->code;
  if (code.IsCoroutine()) return EnterCoroutine(vm, caller, closure, this_value, arguments, result);
  const RestArguments rest(vm, code, arguments);
  Frame* const frame = PushFrame(vm, caller, closure, this_value, arguments, new_target, result);
  rest.StoreIn(frame);
  return frame;
}

Frame* Interpreter::Call(Vm& vm, Frame* caller, Value function, Value this_value,
                         std::span<const Value> arguments, Value* result) {
  if (!IsCallable(function)) return Unwind(vm, NewNotCallableError(vm, function, this_value));
  Object* const callee = function.AsObject();
  if (callee->kind == CellKind::kClassConstructor) ThrowClassCalled(vm, callee);
  if (callee->kind != CellKind::kNativeFunction) {
    return EnterClosure(vm, caller, static_cast<Closure*>(callee), this_value, arguments, Value(),
                        result);
  }
  return ReturnFromNative(vm, caller, InvokeNative(vm, callee, this_value, arguments, Value()),
                          result);
}

Frame* Interpreter::ReturnFromNative(Vm& vm, Frame* caller, Value outcome, Value* result) {
  if (outcome.IsRaised()) return Unwind(vm, TakeRaised(vm));
  *result = outcome;
  return caller;
}

Frame* Interpreter::Call(Vm& vm, Frame* caller, Value function, Value this_value,
                         RegisterList arguments, Value* result) {
  return WithValues(vm, arguments, [&](std::span<const Value> values) {
    return Call(vm, caller, function, this_value, values, result);
  });
}

Frame* Interpreter::Construct(Vm& vm, Frame* caller, Value function, Value new_target,
                              std::span<const Value> arguments, Value* result) {
  if (!IsConstructor(function)) {
    ThrowTypeError(vm, QuoteCurrentExpression(vm, function) + " is not a constructor");
  }
  if (function.AsObject()->kind == CellKind::kNativeFunction) {
    const Value outcome = InvokeNative(vm, function.AsObject(), Value(), arguments, new_target);
    return ReturnFromNative(vm, caller, outcome, result);
  }
  auto* const closure = function.AsPointer<Closure>();
  const Value this_value = NewThis(vm, *closure->code, new_target);
  return EnterClosure(vm, caller, closure, this_value, arguments, new_target, result);
}

Frame* Interpreter::Construct(Vm& vm, Frame* caller, Value function, Value new_target,
                              RegisterList arguments, Value* result) {
  if (function.IsObject() && function.AsObject()->kind == CellKind::kClassConstructor) {
    auto* const closure = function.AsPointer<Closure>();
    if (!closure->code->has_rest && !closure->code->has_arguments) {
      const Value this_value = NewThis(vm, *closure->code, new_target);
      return PushFrame(vm, caller, closure, this_value, arguments, new_target, result);
    }
  }
  return WithValues(vm, arguments, [&](std::span<const Value> values) {
    return Construct(vm, caller, function, new_target, values, result);
  });
}

Value Interpreter::CallNative(Vm& vm, Native native, RegisterList arguments) {
  return WithValues(vm, arguments, [&](std::span<const Value> values) {
    return native(vm, {Value(), values.data(), values.size()});
  });
}

// Continues at the innermost handler; or at the native caller, if that comes first.
Frame* Interpreter::Unwind(Vm& vm, Value exception) {
  Frame* frame = vm.frame_;
  for (; frame->callee != nullptr; vm.frame_ = frame = frame->caller) {
    const FunctionCode& code = *frame->callee->code;
    const auto offset = static_cast<uint32_t>(frame->pc - code.instructions - 1);
    vm.ChargeElements(code.handlers.size());
    for (const ExceptionHandler& handler : code.handlers) {
      if (offset < handler.begin || offset >= handler.end) continue;
      vm.Charge(handler.fuel);
      frame->registers()[handler.exception_register] = exception;
      frame->pc = code.instructions + handler.target;
      return frame;
    }
    if (MayBePrepaid(vm, frame)) CountPrepaidFrame(vm, frame);
    if (code.IsCoroutine()) Coroutine::Of(frame)->state = CoroutineState::kFinished;
  }
  frame->registers()[0] = exception;
  frame->result = nullptr;
  return frame;
}

Value Interpreter::Run(Vm& vm, Frame* native_caller, Frame* frame) {
  while (frame != native_caller) {
    try {
      Dispatch(vm, frame);
      break;
    } catch (const ScriptException&) {
      // Handled below, outside the catch block.
    }
    frame = Unwind(vm, TakeException(vm));
  }
  vm.frame_ = native_caller->caller;
  const Value outcome = native_caller->registers()[0];
  return native_caller->result != nullptr ? outcome : Raise(vm, outcome);
}

Value CallOrRaise(Vm& vm, Value function, Value this_value, std::span<const Value> arguments) {
  if (!IsCallable(function)) ThrowTypeError(vm, Describe(vm, function) + " is not a function");
  if (function.AsObject()->kind == CellKind::kNativeFunction) {
    const RecursionGuard guard(vm);
    if (Interpreter::NativeDepth(vm) % kLevelsUnwoundPerPiece == 0) [[unlikely]] {
      return InvokeAndPaceUnwinding(vm, function.AsObject(), this_value, arguments);
    }
    return InvokeNative(vm, function.AsObject(), this_value, arguments, Value());
  }
  RecursionGuard::CheckNativeStack(vm);
  Frame* const caller = Interpreter::PushNativeCaller(vm);
  return Interpreter::Run(
      vm, caller, Interpreter::Call(vm, caller, function, this_value, arguments, caller->result));
}

Value Construct(Vm& vm, Value function, std::span<const Value> arguments, Value new_target) {
  if (!IsConstructor(function))
    ThrowTypeError(vm, Describe(vm, function) + " is not a constructor");
  const RecursionGuard guard(vm);
  if (function.AsObject()->kind == CellKind::kNativeFunction) {
    return ThrowIfRaised(vm, InvokeNative(vm, function.AsObject(), Value(), arguments, new_target));
  }
  auto* const closure = function.AsPointer<Closure>();
  const Value this_value = NewThis(vm, *closure->code, new_target);
  Frame* const caller = Interpreter::PushNativeCaller(vm);
  Frame* const frame = Interpreter::EnterClosure(vm, caller, closure, this_value, arguments,
                                                 new_target, caller->result);
  return ThrowIfRaised(vm, Interpreter::Run(vm, caller, frame));
}

Callback::Callback(Vm& vm, Value function, Value this_value)
    : vm_(vm), function_(function), this_value_(this_value) {
  if (!IsCallable(function)) ThrowTypeError(vm, Describe(vm, function) + " is not a function");
  RecursionGuard::CheckNativeStack(vm);
  if (function.AsObject()->kind == CellKind::kClosure) closure_ = function.AsPointer<Closure>();
}

Value Callback::Invoke(const Value* arguments, size_t count) {
  const std::span<const Value> values(arguments, count);
  if (closure_ == nullptr) return CallOrRaise(vm_, function_, this_value_, values);
  Frame* const caller = Interpreter::PushNativeCaller(vm_);
  return Interpreter::Run(
      vm_, caller,
      Interpreter::PushFrame(vm_, caller, closure_, this_value_, values, Value(), caller->result));
}

}  // namespace sandglass
