// Turns what a script threw, and where, into the parts of a Failure. Nothing here runs script.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/failure.h"
#include "core/vm/errors.h"

namespace sandglass {

struct Thrown {
  std::string name;  // An Error's, such as "TypeError". Empty for any other value.
  std::string message;
  // Whether each is a constant of the program or of a built-in. A computed text that has been
  // a property's key cannot be told from a constant that it equals.
  bool name_is_constant = true;
  bool message_is_constant = false;
};

// Long text is cut.
Thrown DescribeThrown(Vm& vm, Value thrown);

// Where each call is. Reads each source once, however many of the calls are in it.
std::vector<SourceLocation> LocateCalls(std::span<const TraceEntry> trace);

// Sets the place, source line and stack of a SandScript failure.
void LocateInScript(std::span<const TraceEntry> trace, Failure& failure);

}  // namespace sandglass
