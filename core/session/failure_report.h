// Turns what a script threw, and where, into the parts of a Failure. Nothing here runs script.

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/base/failure.h"
#include "core/vm/errors.h"

namespace sandglass {

struct Thrown {
  std::string name;  // An Error's, such as "TypeError". Empty for any other value.
  std::string message;
};

// Long text is cut.
Thrown DescribeThrown(Vm& vm, Value thrown);

// Such as "TypeError".
bool IsBuiltInErrorName(Vm& vm, std::string_view name);

// Empty if the function has no name.
std::string NameOf(const FunctionCode& code);

// Sets the place, source line and stack of a SandScript failure.
void LocateInScript(std::span<const TraceEntry> trace, Failure& failure);

}  // namespace sandglass
