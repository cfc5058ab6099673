#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/log_level.h"
#include "core/vm/value.h"

namespace sandglass {

class Array;
class Promise;
class String;
class Tracer;

// All that the VM and its built-ins ask of the world. Any call may suspend the
// fiber or throw Abort; none may run script.
class Host {
 public:
  // Vm::fuel() is negative. Returns once it has been made zero or more.
  virtual void Refuel() = 0;
  // Long work that costs no fuel, such as a collection, has done another piece, and others may
  // have a turn. The heap must not be touched until this returns.
  virtual void GiveWay() {}
  // Code that was compiled for stepping is about to run the statement at `position`.
  virtual void BeforeStatement(uint32_t /*position*/) {}

  // `text` is UTF-8.
  virtual void Log(LogLevel level, std::string_view text) = 0;
  // `text` with each secret replaced, before it is escaped or cut: a search of the whole line could
  // then no longer find one. Pays fuel.
  virtual String* RedactForLog(String* text) { return text; }
  // Whole milliseconds since 1970.
  virtual double Now() = 0;
  // Asked once, by the first Math.random().
  virtual uint64_t RandomSeed() = 0;
  // Starts a call on behalf of a Safescript op.
  virtual Promise* StartCall(std::string_view name, std::span<const Value> arguments) = 0;
  // `call` holds a function and then its arguments. Returns the timer's id, which is never 0.
  virtual uint32_t StartTimer(Array* call, uint32_t delay_ms, bool repeats) = 0;
  // An unknown id is ignored.
  virtual void ClearTimer(uint32_t id) = 0;

  // A sentence to add to the error for a missing global (`base` is Empty), or for `base.name`
  // not being a function. Empty if there is nothing to say.
  virtual std::string Hint(Value /*base*/, std::string_view /*name*/) { return {}; }

  // Visits the values that the host keeps outside the heap and the native stack. It suspends only
  // by way of the tracer.
  virtual void TraceRoots(Tracer& /*tracer*/) {}

 protected:
  ~Host() = default;
};

}  // namespace sandglass
