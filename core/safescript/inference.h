#pragma once

#include "core/base/arena.h"
#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

// Guesses the parameter and return types that a resolved module leaves out. Types are never
// enforced, so this never fails; but the hash includes them, so its every choice is fixed.
void InferTypes(ModuleSyntax& module, TextTable& texts, Arena& arena);

}  // namespace sandglass::safescript
