#include "tests/fuzz/targets/grammar.h"

#include <absl/strings/str_split.h>

#include "core/base/json_text.h"
#include "tests/fuzz/targets/checked_run.h"

namespace sandglass::fuzz {
namespace {

constexpr int kMaxDepth = 14;

std::string ReadGrammarFile(std::string_view name) {
  return ReadTestFile("tests/fuzz/grammars/" + std::string(name));
}

}  // namespace

Grammar::Grammar(std::string_view file_name) {
  Add(ReadGrammarFile(file_name));
}

void Grammar::Add(std::string_view text) {
  std::vector<std::string>* options = nullptr;
  const std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n', absl::SkipEmpty());
  for (const std::string& line : lines) {
    if (line.starts_with("//")) continue;
    if (line.rfind('@') == 0) {
      options = &rules_[line.substr(1)];
    } else {
      Require(options != nullptr, "an option comes before any rule", line);
      options->push_back(line);
    }
  }
}

std::string Grammar::Expand(std::string_view rule, Choices& choices) const {
  std::string text;
  Append(rule, choices, 0, text);
  return text;
}

void Grammar::Append(std::string_view rule, Choices& choices, int depth, std::string& out) const {
  const auto found = rules_.find(rule);
  Require(found != rules_.end(), "the grammar lacks a rule", rule);
  const std::vector<std::string>& options = found->second;
  std::string_view rest = options[depth < kMaxDepth ? choices.Below(options.size()) : 0];
  for (size_t open = rest.find('@'); open != std::string_view::npos; open = rest.find('@')) {
    const size_t close = rest.find('@', open + 1);
    out += rest.substr(0, open);
    Append(rest.substr(open + 1, close - open - 1), choices, depth + 1, out);
    rest.remove_prefix(close + 1);
  }
  out += rest;
}

const Grammar& SandScriptGrammar() {
  static const Grammar kGrammar = [] {
    Grammar grammar("sandscript.txt");
    grammar.Add(ReadGrammarFile("data.txt"));
    const Outcome listing = RunToOutcome(CompileForTest(ReadGrammarFile("list_builtins.js")), {});
    Require(!listing.failure, "the built-ins cannot be listed", listing.text);
    grammar.Add(UnquoteJson(listing.text).value_or(""));
    return grammar;
  }();
  return kGrammar;
}

const Grammar& SafescriptGrammar() {
  static const Grammar kGrammar("safescript.txt");
  return kGrammar;
}

const Grammar& DataGrammar() {
  static const Grammar kGrammar("data.txt");
  return kGrammar;
}

}  // namespace sandglass::fuzz
