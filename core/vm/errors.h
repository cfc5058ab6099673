// The two ways in which a program's work is cut short, each a C++ exception of its own type.
//
// Never call into the VM from a `catch` block or a destructor: any call may suspend the fiber,
// and C++ keeps its exception state per thread. Use Attempt.
//
// C++ takes about 2 µs to unwind. So where programs often catch an exception, it is raised instead:
// it travels as the return value Value::Raised(). Only a built-in's own Native, and a function
// whose name or comment says so, may return that.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.h"
#include "core/vm/object.h"

namespace sandglass {

struct FunctionCode;
enum class Intrinsic : uint8_t;

// A script's `throw`, on its way through native code. The value is in the Vm.
struct ScriptException {};

// Ends the run: a quota, a refusal or a cancellation. No script can catch it. The Vm's frames are
// left as they were, so that CaptureTrace still tells where it happened; it may not run again.
struct Abort {
  ErrorCode code;
  std::string message;
};

// A call that was in progress.
struct TraceEntry {
  const FunctionCode* code;
  const uint16_t* pc;  // For FunctionCode::PositionAt.
};

inline constexpr size_t kMaxTraceEntries = 16;

// The calls in progress, innermost first.
std::vector<TraceEntry> CaptureTrace(const Vm& vm);
// Where `thrown` was made, if it is an Error; else where it was thrown, if that is still known.
std::vector<TraceEntry> TraceOf(const Vm& vm, Value thrown);

// Records the calls in progress as where `thrown` was thrown.
void RememberThrow(Vm& vm, Value thrown);
// Only the latest such record is kept. So code that cleans up on an exception's way, and may throw
// and catch others, saves it first and restores it afterwards. Scripts must not see it.
Value SaveThrowOrigin(const Vm& vm);
void RestoreThrowOrigin(Vm& vm, Value origin);

class ErrorObject : public Object {
 public:
  static const ObjectClass kClass;

  // Records the calls in progress. `shape` is a root of this class; add `message` afterwards.
  static ErrorObject* New(Vm& vm, Shape* shape);
  // `type` is Intrinsic::kTypeError or one of its like; `message` is UTF-8.
  static ErrorObject* New(Vm& vm, Intrinsic type, std::string_view message);
  void Trace(Tracer& tracer) const;

  Bytes* trace;  // TraceEntry[]
};

// Messages are UTF-8.
[[noreturn]] void Throw(Vm& vm, Value value);
[[noreturn]] void ThrowError(Vm& vm, Intrinsic type, std::string_view message);
[[noreturn]] void ThrowTypeError(Vm& vm, std::string_view message);
[[noreturn]] void ThrowRangeError(Vm& vm, std::string_view message);
[[noreturn]] void ThrowSyntaxError(Vm& vm, std::string_view message);
[[noreturn]] void ThrowReferenceError(Vm& vm, std::string_view message);
// The same by return value. The caller must hand the result on at once.
[[nodiscard]] Value Raise(Vm& vm, Value value);
[[nodiscard]] Value RaiseError(Vm& vm, Intrinsic type, std::string_view message);
// Throws the exception that was just raised.
[[noreturn]] void ThrowRaised(Vm& vm);
inline Value ThrowIfRaised(Vm& vm, Value result) {
  if (result.IsRaised()) ThrowRaised(vm);
  return result;
}
// Ends the run with "WHAT is not supported: ADVICE".
[[noreturn]] void RefuseUnsupported(std::string_view what, std::string_view advice);

// A few words on a value or key for a message, such as `undefined`, `"abc"` or `an array`. Each
// runs no script, and cuts long text short.
std::string Describe(Vm& vm, Value value);
std::string DescribeKey(PropertyKey key);

// Takes the value of the ScriptException that was just caught, and pays for the unwinding.
Value TakeException(Vm& vm);
// Takes the value that was just raised.
Value TakeRaised(Vm& vm);

struct Completion {
  Value value;  // The result, or what was thrown.
  bool threw = false;
};

// JavaScript's try and catch, for C++. `body` returns a Value, and may raise.
template <typename Body>
Completion Attempt(Vm& vm, Body&& body) {
  try {
    const Value result = body();
    return result.IsRaised() ? Completion{TakeRaised(vm), true} : Completion{result, false};
  } catch (const ScriptException&) {
    // Handled below, outside the catch block.
  }
  return {TakeException(vm), true};
}

}  // namespace sandglass
