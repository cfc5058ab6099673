// Both languages, from source to result.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/safescript/imports.h"
#include "core/safescript/transpiler.h"
#include "tests/fuzz/targets/checked_run.h"
#include "tests/fuzz/targets/grammar.h"
#include "tests/fuzz/targets/targets.h"

namespace sandglass::fuzz {
namespace {

constexpr int kMaxStatements = 24;
constexpr uint32_t kMaxFunctionsRun = 4;

// Null if it does not compile.
std::shared_ptr<const Program> Compile(const ProgramSource& source) {
  if (std::getenv("SANDGLASS_FUZZ_SHOW") != nullptr) std::puts(source.text.c_str());
  std::fflush(stdout);
  const auto program = Program::Compile(source);
  if (program.ok()) return *program;
  CheckFailure(program.failure(), source.text);
  return nullptr;
}

void ExerciseSafescript(const std::string& text) {
  // As a module that is imported with a pin, it is hashed before most of it has been checked.
  const Result<std::string> hash = safescript::HashModule(text);
  if (!hash.ok()) CheckFailure(hash.failure(), text);
  const auto program =
      Compile({.language = Language::kSafescript,
               .text = text,
               .modules = {{"expect.ss", "expect = (actual, json) => { return actual }"}}});
  if (!program) return;
  const safescript::LinkedProgram& linked = program->linked();
  Require(linked.Hash().starts_with("sha256:"), "a program has no hash", text);
  for (const auto language :
       {safescript::TargetLanguage::kTypeScript, safescript::TargetLanguage::kPython}) {
    const Result<std::string> transpiled = safescript::Transpile(linked, language);
    if (!transpiled.ok()) CheckFailure(transpiled.failure(), text);
  }
  const uint32_t count = linked.function_count();
  for (uint32_t function = count - std::min(count, kMaxFunctionsRun); function < count;
       ++function) {
    RunOptions options = SmallRun();
    options.host_functions.clear();
    options.function = linked.FunctionName(function);
    if (linked.DrawsRandomness(function)) {
      RunToOutcome(program, options);
    } else {
      RunBothWays(program, options, text);
    }
  }
}

}  // namespace

void FuzzSandScriptText(std::string_view input) {
  // The scripts that serve as seeds call these.
  const std::string text = std::string(input) +
                           "\n;function assert() {} function assertEqual() {}"
                           "function assertThrows(type, action) { try { action(); } catch {} }";
  const auto program = Compile({.text = text, .typescript = input.size() % 2 == 1});
  if (!program) return;
  program->Describe(SmallRun().host_functions);
  RunBothWays(program, SmallRun(), text);
}

void FuzzSandScriptGrammar(std::string_view input) {
  Choices choices(input);
  const Grammar& grammar = SandScriptGrammar();
  std::string text = grammar.Expand("prelude", choices);
  for (int i = 0; i < kMaxStatements && !choices.exhausted(); ++i) {
    text += "\n" + grammar.Expand("guarded", choices);
  }
  text += "\n" + grammar.Expand("ending", choices);
  const auto program = Compile({.text = text});
  if (!program) return;
  for (const std::string& line : RunBothWays(program, SmallRun(), text).logs) {
    Require(line != "HOLE ESCAPED", "the engine's marker for no value reached a script", text);
  }
}

void FuzzSafescriptText(std::string_view input) {
  ExerciseSafescript(std::string(input));
}

void FuzzSafescriptGrammar(std::string_view input) {
  Choices choices(input);
  ExerciseSafescript(SafescriptGrammar().Expand("program", choices));
}

}  // namespace sandglass::fuzz
