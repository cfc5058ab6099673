// Generators and async functions. Their frames live in the heap and run in place, so suspending
// one copies nothing and holds no native stack.

#pragma once

#include <cstdint>

#include "core/vm/object.h"

namespace sandglass {

struct Coroutine;

enum class ResumeMode : uint8_t { kNext, kThrow, kReturn };

enum class CoroutineState : uint8_t {
  kNotStarted,
  kYielded,
  kYieldedResult,  // Under `yield*`: what it yielded is already a {value, done} object.
  kAwaiting,
  kRunning,
  kFinished,
};

CoroutineState StateOf(const Coroutine* coroutine);

// Runs a suspended coroutine until it yields, awaits or returns, and gives that value; StateOf
// tells which. If it throws, it is finished. One that has not started finishes at once on kThrow
// or kReturn, and a finished one acts the same. An awaiting one takes kNext or kThrow.
Value Resume(Vm& vm, Coroutine* coroutine, ResumeMode mode, Value value);

// What calling a generator function returns.
class Generator : public Object {
 public:
  static const ObjectClass kClass;

  // The methods of its prototype. The interpreter knows Next and Step, and runs them in its loop.
  static Value Next(Vm& vm, const struct Arguments& args);
  static Value Return(Vm& vm, const struct Arguments& args);
  static Value Throw(Vm& vm, const struct Arguments& args);
  static Value Step(Vm& vm, Value generator);

  void Trace(Tracer& tracer) const;

  Coroutine* coroutine;
};

// What calling an async generator function returns. Its prototype's methods drive it with Resume,
// and do the waiting when it is kAwaiting. Its code awaits a value before yielding or returning it.
class AsyncGenerator : public Object {
 public:
  static const ObjectClass kClass;

  void Trace(Tracer& tracer) const;

  Coroutine* coroutine;
  Array* requests;  // For its methods' use; null at first.
  bool busy;        // Likewise; false at first.
};

}  // namespace sandglass
