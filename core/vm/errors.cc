#include "core/vm/errors.h"

#include <algorithm>
#include <utility>

#include "core/vm/frame.h"
#include "core/vm/vm.h"

namespace sandglass {
namespace {

// Unwinding the native stack takes a microsecond or two.
constexpr uint64_t kNativeUnwindFuel = 300;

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

  static void BeginUnwinding(Vm& vm) { vm.native_depth_at_throw_ = vm.native_depth_; }
  // How many levels of native recursion the exception has left.
  static uint64_t LevelsUnwound(const Vm& vm) {
    return vm.native_depth_at_throw_ - vm.native_depth_;
  }

  static void RememberOrigin(Vm& vm, Value thrown) {
    vm.last_thrown_trace_ = NewTrace(vm);
    vm.last_thrown_ = thrown;
  }
  static Bytes* OriginOf(const Vm& vm, Value thrown) {
    return vm.last_thrown_ == thrown ? vm.last_thrown_trace_ : nullptr;
  }
};

void RememberThrow(Vm& vm, Value thrown) {
  if (DynamicCast<ErrorObject>(thrown) == nullptr) Errors::RememberOrigin(vm, thrown);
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
  ErrorObject* error = New(vm, vm.realm()[type].instance_shape);
  error->Add(vm, vm.names().message, String::FromUtf8(vm, message), kMethodAttributes);
  return error;
}

void Throw(Vm& vm, Value value) {
  Errors::exception(vm) = value;
  Errors::BeginUnwinding(vm);
  throw ScriptException();
}

Value TakeException(Vm& vm) {
  const Value exception = std::exchange(Errors::exception(vm), Value());
  vm.Charge(kNativeUnwindFuel + Errors::LevelsUnwound(vm) * kNativeUnwindFuel / 2);
  return exception;
}

void ThrowError(Vm& vm, Intrinsic type, std::string_view message) {
  Throw(vm, ErrorObject::New(vm, type, message));
}

void ThrowTypeError(Vm& vm, std::string_view message) {
  ThrowError(vm, Intrinsic::kTypeError, message);
}

void ThrowRangeError(Vm& vm, std::string_view message) {
  ThrowError(vm, Intrinsic::kRangeError, message);
}

void ThrowSyntaxError(Vm& vm, std::string_view message) {
  ThrowError(vm, Intrinsic::kSyntaxError, message);
}

void ThrowReferenceError(Vm& vm, std::string_view message) {
  ThrowError(vm, Intrinsic::kReferenceError, message);
}

void RefuseUnsupported(std::string_view what, std::string_view advice) {
  throw Abort{ErrorCode::kUnsupported,
              std::string(what) + " is not supported: " + std::string(advice)};
}

}  // namespace sandglass
