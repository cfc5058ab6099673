// The second step of compiling Safescript, and the way to run its outcome.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/base/result.h"
#include "core/safescript/linked_program.h"

namespace sandglass {
class Module;
class Value;
class Vm;
}  // namespace sandglass

namespace sandglass::safescript {

// Immutable, and valid for every LinkedProgram with the same Key().
struct Code {
  std::shared_ptr<const Module> module;
};

// Fails with `limit` if a function is too large for the bytecode.
Result<Code> GenerateCode(const LinkedProgram& program);

// Checks `arguments`, an object, against the function's declared types (failing with `argument`),
// and calls it. `entry` is what loading the code's module returned. Returns the result, or a
// promise of it if the function reaches the host.
Result<Value> Start(Vm& vm, const LinkedProgram& program, Value entry, uint32_t function,
                    Value arguments);

// Shapes the settled result as the function's declared return type asks. Call it before writing
// the result as JSON.
Value Finish(Vm& vm, const LinkedProgram& program, uint32_t function, Value result);

}  // namespace sandglass::safescript
