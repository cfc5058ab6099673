// Functions of both kinds, and how C++ calls them.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "core/vm/errors.h"
#include "core/vm/object.h"

namespace sandglass {

struct Frame;
struct FunctionCaches;
struct FunctionCode;
class NativeFunction;

struct Arguments {
  Value operator[](size_t index) const { return index < count ? values[index] : Value(); }
  size_t size() const { return count; }
  std::span<const Value> From(size_t index) const {
    return index < count ? std::span(values + index, count - index) : std::span<const Value>();
  }

  Value this_value;
  const Value* values = nullptr;
  size_t count = 0;
  NativeFunction* callee = nullptr;  // Null when bytecode calls a Native directly.
  Value new_target;                  // Undefined unless called by `new`.
};

// A function written in C++. It throws with the functions of errors.h, and pays with Vm::Charge
// for any work that a program can size. That of a NativeFunction may also raise.
using Native = Value (*)(Vm& vm, const Arguments& args);

// An iterator's `next` without the result object: the next value, or Empty at the end.
using NativeStep = Value (*)(Vm& vm, Value iterator);

class NativeFunction : public Object {
 public:
  static const ObjectClass kClass;
  static constexpr uint8_t kConstructor = 8;
  static constexpr uint8_t kBound = 16;  // capture(0) is the target, which `instanceof` asks.

  // Has `length` and `name`. Captures are values that `native` reads from its args.callee.
  static NativeFunction* New(Vm& vm, Native native, String* name, uint32_t length,
                             std::initializer_list<Value> captures = {});

  Value& capture(size_t index) { return reinterpret_cast<Value*>(this + 1)[index]; }
  void Trace(Tracer& tracer) const;

  Native native;
  NativeStep step;  // If set, loops call it instead of `native`.
  uint32_t capture_count;
};

// A script function: its code, and the variables that it captured, which follow it in the cell.
class Closure : public Object {
 public:
  static const ObjectClass kClass;

  Value* captures() { return reinterpret_cast<Value*>(this + 1); }
  void Trace(Tracer& tracer) const;

  const FunctionCode* code;
  FunctionCaches* caches;
  Shape* instance_shape;  // Of the objects that `new` last made; or null.
};

bool IsConstructor(Value value);

// Each throws a TypeError if `function` cannot be called that way.
Value CallOrRaise(Vm& vm, Value function, Value this_value, std::span<const Value> arguments);
inline Value CallOrRaise(Vm& vm, Value function, Value this_value,
                         std::initializer_list<Value> arguments) {
  return CallOrRaise(vm, function, this_value, std::span(arguments.begin(), arguments.size()));
}
inline Value Call(Vm& vm, Value function, Value this_value, std::span<const Value> arguments) {
  return ThrowIfRaised(vm, CallOrRaise(vm, function, this_value, arguments));
}
inline Value Call(Vm& vm, Value function, Value this_value,
                  std::initializer_list<Value> arguments = {}) {
  return ThrowIfRaised(vm, CallOrRaise(vm, function, this_value, arguments));
}
Value Construct(Vm& vm, Value function, std::span<const Value> arguments, Value new_target);
inline Value Construct(Vm& vm, Value function, std::initializer_list<Value> arguments = {}) {
  return Construct(vm, function, std::span(arguments.begin(), arguments.size()), function);
}

// Calls one function many times, faster than Call. It lives on the native stack, in the scope
// that made it.
class Callback {
 public:
  // Throws a TypeError if `function` is not callable.
  Callback(Vm& vm, Value function, Value this_value = {});

  template <typename... Values>
  Value operator()(Values... values) {
    return ThrowIfRaised(vm_, OrRaise(values...));
  }
  template <typename... Values>
  [[nodiscard]] Value OrRaise(Values... values) {
    const Value arguments[] = {Value(values)...};
    return Invoke(arguments, sizeof...(values));
  }

 private:
  Value Invoke(const Value* arguments, size_t count);

  Vm& vm_;
  Value function_;
  Value this_value_;
  Closure* closure_ = nullptr;  // Set if the function can be entered directly.
};

}  // namespace sandglass
