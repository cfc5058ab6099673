#pragma once

#include <string>

#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

// The module's `doc` annotations as Markdown paragraphs, each followed by a blank line: first those
// about the module, and then those with a target, under its name.
std::string WriteSkillDocs(const ModuleSyntax& module, const TextTable& texts);

}  // namespace sandglass::safescript
