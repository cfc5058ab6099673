// The errors that the language itself raises. Their messages follow Node's, which is what models
// know, and add the host's hints.

#pragma once

#include <string>

#include "core/vm/object.h"

namespace sandglass {

enum class Blame : bool;

// Unquoted, and cut short if it is long.
std::string KeyText(PropertyKey key);
// Runs no script. "anonymous" if it has none.
std::string NameOfFunction(Vm& vm, Object* function);
// The expression that the running instruction is about, or else a description of `value`.
std::string QuoteCurrentExpression(Vm& vm, Value value);
// For an error about a base that is null or undefined, when an object key must not be converted.
PropertyKey KeyForMessage(Vm& vm, Value key);

Value NewCannotReadError(Vm& vm, Value base, PropertyKey key);
// For a call in the running script.
Value NewNotCallableError(Vm& vm, Value function, Value this_value);
[[noreturn]] void ThrowCannotAssign(Vm& vm, Value base, PropertyKey key);
[[noreturn]] void ThrowNotIterable(Vm& vm, Value value, Blame blame);
[[noreturn]] void ThrowNotDefined(Vm& vm, PropertyKey name);
[[noreturn]] void ThrowUninitialized(Vm& vm, Value name);
[[noreturn]] void ThrowAssignedToConstant(Vm& vm);
[[noreturn]] void ThrowInitializedTwice(Vm& vm, PropertyKey private_name);
[[noreturn]] void ThrowStackOverflow(Vm& vm);

}  // namespace sandglass
