#include "core/vm/errors.h"

#include <algorithm>
#include <utility>

#include "core/vm/frame.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// Unwinding the native stack takes a microsecond or two.
constexpr uint64_t kNativeUnwindFuel = 300;
// What making an error with a message costs.
constexpr uint64_t kErrorFuel = 20;

size_t FillTrace(const Vm& vm, std::span<TraceEntry> entries) {
  size_t count = 0;
  for (const Frame* frame = vm.frame(); frame != nullptr && count < entries.size();
       frame = frame->caller) {
    if (frame->callee != nullptr) entries[count++] = {frame->callee->code, frame->pc};
  }
  return count;
}

Bytes* NewTrace(Vm& vm) {
  TraceEntry entries[kMaxTraceEntries];
  const size_t count = FillTrace(vm, entries);
  Bytes* trace = Bytes::New(vm, count * sizeof(TraceEntry));
  std::copy_n(entries, count, trace->data<TraceEntry>());
  return trace;
}

}  // namespace

class Errors {
 public:
  static Value& exception(Vm& vm) { return vm.exception_; }

  // Inlined, since unwinding takes time for each native frame.
  [[noreturn]] SANDGLASS_INLINE static void Throw(Vm& vm, Value value) {
    vm.exception_ = value;
    vm.native_depth_at_throw_ = vm.native_depth_;
    throw ScriptException();
  }
  // How many levels of native recursion the exception has left.
  static uint64_t LevelsUnwound(const Vm& vm) {
    return vm.native_depth_at_throw_ - vm.native_depth_;
  }

  static void RememberOrigin(Vm& vm, Value thrown) {
    const Value pair[] = {thrown, Value::Internal(NewTrace(vm))};
    vm.throw_origin_ = Value::Internal(ValueArray::New(vm, std::size(pair), pair));
  }
  static Value origin(const Vm& vm) { return vm.throw_origin_; }
  static void set_origin(Vm& vm, Value origin) { vm.throw_origin_ = origin; }
  static Bytes* OriginOf(const Vm& vm, Value thrown) {
    if (vm.throw_origin_.IsUndefined()) return nullptr;
    const Value* pair = vm.throw_origin_.AsPointer<ValueArray>()->data();
    return pair[0] == thrown ? pair[1].AsPointer<Bytes>() : nullptr;
  }
};

void RememberThrow(Vm& vm, Value thrown) {
  if (DynamicCast<ErrorObject>(thrown) == nullptr) Errors::RememberOrigin(vm, thrown);
}

Value SaveThrowOrigin(const Vm& vm) {
  return Errors::origin(vm);
}

void RestoreThrowOrigin(Vm& vm, Value origin) {
  Errors::set_origin(vm, origin);
}

std::vector<TraceEntry> CaptureTrace(const Vm& vm) {
  std::vector<TraceEntry> entries(kMaxTraceEntries);
  entries.resize(FillTrace(vm, entries));
  return entries;
}

std::vector<TraceEntry> TraceOf(const Vm& vm, Value thrown) {
  const auto* error = DynamicCast<ErrorObject>(thrown);
  Bytes* trace = error != nullptr ? error->trace : Errors::OriginOf(vm, thrown);
  if (trace == nullptr) return {};
  const TraceEntry* first = trace->data<TraceEntry>();
  return {first, first + trace->size() / sizeof(TraceEntry)};
}

ErrorObject* ErrorObject::New(Vm& vm, Shape* shape) {
  auto* error = static_cast<ErrorObject*>(Allocate(vm, shape, /*spare_slots=*/3));
  error->trace = NewTrace(vm);
  return error;
}

ErrorObject* ErrorObject::New(Vm& vm, Intrinsic type, std::string_view message) {
  vm.Charge(kErrorFuel);
  ErrorObject* error = New(vm, vm.realm()[type].instance_shape);
  error->Add(vm, vm.names().message, String::FromUtf8(vm, message), kMethodAttributes);
  return error;
}

Value Raise(Vm& vm, Value value) {
  Errors::exception(vm) = value;
  return Value::Raised();
}

Value RaiseError(Vm& vm, Intrinsic type, std::string_view message) {
  return Raise(vm, ErrorObject::New(vm, type, message));
}

Value TakeRaised(Vm& vm) {
  return std::exchange(Errors::exception(vm), Value());
}

Value TakeException(Vm& vm) {
  const Value exception = TakeRaised(vm);
  vm.Charge(kNativeUnwindFuel + Errors::LevelsUnwound(vm) * kNativeUnwindFuel / 2);
  return exception;
}

void Throw(Vm& vm, Value value) {
  Errors::Throw(vm, value);
}

void ThrowRaised(Vm& vm) {
  Errors::Throw(vm, Errors::exception(vm));
}

void ThrowError(Vm& vm, Intrinsic type, std::string_view message) {
  Errors::Throw(vm, ErrorObject::New(vm, type, message));
}

void ThrowTypeError(Vm& vm, std::string_view message) {
  Errors::Throw(vm, ErrorObject::New(vm, Intrinsic::kTypeError, message));
}

void ThrowRangeError(Vm& vm, std::string_view message) {
  Errors::Throw(vm, ErrorObject::New(vm, Intrinsic::kRangeError, message));
}

void ThrowSyntaxError(Vm& vm, std::string_view message) {
  Errors::Throw(vm, ErrorObject::New(vm, Intrinsic::kSyntaxError, message));
}

void ThrowReferenceError(Vm& vm, std::string_view message) {
  Errors::Throw(vm, ErrorObject::New(vm, Intrinsic::kReferenceError, message));
}

void RefuseUnsupported(std::string_view what, std::string_view advice) {
  throw Abort{ErrorCode::kUnsupported,
              std::string(what) + " is not supported: " + std::string(advice)};
}

}  // namespace sandglass
