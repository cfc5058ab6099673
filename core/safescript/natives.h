// What generated code calls, where the VM's own instructions would follow JavaScript's looser
// rules. Each comment gives the arguments.

#pragma once

#include "core/vm/function.h"

namespace sandglass::safescript::natives {

// base, key: a string constant that is a field name.
Value ReadField(Vm& vm, const Arguments& args);
// base, index
Value ReadElement(Vm& vm, const Arguments& args);
// Operator, left, right. The right of a negation is ignored.
Value ApplyOperator(Vm& vm, const Arguments& args);
// value
Value Truth(Vm& vm, const Arguments& args);
// value. Returns the array that it is or stands for.
Value RequireArray(Vm& vm, const Arguments& args);

// These never return. LinkedProgram::Locate puts the name before their messages.
Value FailMissingArgument(Vm& vm, const Arguments& args);
Value FailUnassigned(Vm& vm, const Arguments& args);

// The op's row, the shape of its result, and each of its fields. A request returns a promise.
Value RunOp(Vm& vm, const Arguments& args);
// The shape of the result, and what that promise gave.
Value ReadReply(Vm& vm, const Arguments& args);
// The custom op's name, and a new record of its fields. Returns a promise.
Value CallTool(Vm& vm, const Arguments& args);

}  // namespace sandglass::safescript::natives
