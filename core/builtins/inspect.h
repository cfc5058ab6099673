// Values as console.log prints them: on one line, much as Node does.

#pragma once

#include <string>

#include "core/vm/string.h"

namespace sandglass {

class StringBuilder;

// How many levels below the top are shown by default.
inline constexpr int kUsualInspectionDepth = 2;

// A string is put in quotes. Deep or long contents are cut short. Each pays fuel, and runs no
// script. The first is for a log line, and hides secrets. The second shows them, and gives UTF-8.
void AppendInspection(Vm& vm, Value value, int depth, StringBuilder& out);
std::string Inspect(Vm& vm, Value value);

// Whether a key reads well with no quotes: it is short, and an identifier in ASCII.
bool IsShortIdentifier(StringView key);

}  // namespace sandglass
