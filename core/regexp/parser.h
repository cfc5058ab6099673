#pragma once

#include <string_view>

#include "core/regexp/step_counter.h"
#include "core/regexp/syntax_tree.h"

namespace sandglass::regexp {

// Throws a Failure if the pattern is malformed, outside the subset, or past a limit.
SyntaxTree Parse(std::u16string_view source, Flags flags, StepCounter& steps);

}  // namespace sandglass::regexp
