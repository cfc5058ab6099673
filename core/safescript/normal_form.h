#pragma once

#include <string>

#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

// The text that a module's hash digests, free of comments, layout and the names of variables.
//
// There are two forms. The classic one keeps existing pins valid, but loses some distinctions. A
// module that needs one of those gets the exact form, whose first line no classic form has.
std::string NormalForm(const ModuleSyntax& module, const TextTable& texts);

// "sha256:" and the digest of the normal form.
std::string NormalizedHash(const ModuleSyntax& module, const TextTable& texts);

}  // namespace sandglass::safescript
