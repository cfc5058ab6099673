#pragma once

#include "core/base/arena.h"
#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

// Fills in `module` from its file, which must not move afterwards. Throws CompileError.
void Parse(ModuleSyntax& module, TextTable& texts, Arena& arena);

}  // namespace sandglass::safescript
