// Values as console.log prints them: on one line, much as Node does.

#pragma once

#include <span>
#include <string>

#include "core/vm/value.h"

namespace sandglass {

class Vm;

// UTF-8, with a string in quotes. Deep or long contents are cut short. Pays fuel; runs no script.
std::string Inspect(Vm& vm, Value value);

// The UTF-8 line for console.log(...values). Strings print as they are, and the first may hold
// directives such as %s, which may run script.
std::string FormatLogLine(Vm& vm, std::span<const Value> values);

}  // namespace sandglass
