// Arguments reach an override's replacement by name, and the normal form leaves out the names of
// parameters. This puts back as much of them as the meaning depends on.

#pragma once

#include <string>

#include "core/safescript/syntax_tree.h"

namespace sandglass::safescript {

struct ReplacementLinks {
  // A line for each replacement, which tells what argument each of its parameters gets.
  std::string text;
  // Whether the classic form implies the text: each replacement gets no argument by name, or else
  // lists an op's first fields in their order.
  bool implied = true;
};

ReplacementLinks FindReplacementLinks(const ModuleSyntax& module, const TextTable& texts);

}  // namespace sandglass::safescript
