#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/targets/choices.h"

namespace sandglass::fuzz {

// Rules for making text, read from a file of tests/fuzz/grammars. A line `@name` begins a rule, and
// each line after it is one option, in which `@name@` stands for an expansion of that rule. A
// rule's first option must lead to an end. Lines that begin with `//` are comments.
class Grammar {
 public:
  explicit Grammar(std::string_view file_name);

  // Reads more rules, in the same form.
  void Add(std::string_view text);
  std::string Expand(std::string_view rule, Choices& choices) const;

 private:
  void Append(std::string_view rule, Choices& choices, int depth, std::string& out) const;

  std::map<std::string, std::vector<std::string>, std::less<>> rules_;
};

// With a rule for the methods of each built-in class, as the engine itself lists them.
const Grammar& SandScriptGrammar();
const Grammar& SafescriptGrammar();
// Regular expressions and JSON.
const Grammar& DataGrammar();

}  // namespace sandglass::fuzz
