// A program with more of something than 16 bits can count runs rightly, or is refused.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr int kMany = 65'537;

// `pattern` for each number from `first` to before `end`, which takes the place of each `@`.
std::string Numbered(std::string_view pattern, int end = kMany, int first = 0) {
  std::string text;
  for (int number = first; number < end; ++number) {
    for (const char each : pattern) {
      text += each == '@' ? std::to_string(number) : std::string(1, each);
    }
  }
  return text;
}

// The result's JSON, or the failure.
std::string Outcome(const std::string& source) {
  const auto program = Program::Compile({.language = Language::kSandScript, .text = source});
  if (!program.ok()) return FormatFailure(program.failure());
  Execution execution(*program, {});
  TestEmbedder embedder;
  const bool done = RunToEnd(execution, embedder) == RunState::kDone;
  return done ? execution.result_json() : FormatFailure(execution.failure());
}

// No one function has room for them all, so two declare them.
std::string Capturing(int count) {
  constexpr std::string_view kDeclaration = "let v@ = zero + @;";
  const std::string outer = Numbered(kDeclaration, count / 2);
  const std::string inner = Numbered(kDeclaration, count, count / 2);
  return "const zero = [].length;" + outer + "return (() => {" + inner + "return (() => [" +
         Numbered("v@,", count) + "])() })().every((value, index) => value === index)";
}

TEST(LargeProgram, CapturesUpToTheLimitAndNoMore) {
  EXPECT_EQ(Outcome(Capturing(65'536)), "true");
  EXPECT_THAT(Outcome(Capturing(65'537)), AllOf(StartsWith("limit"), HasSubstr("65,536 captured")));
}

TEST(LargeProgram, WhatNeedsTooManyRegistersIsRefused) {
  const std::string sources[] = {
      Numbered("let v@ = args;"),
      Numbered("function f@() {}"),
      "function f(" + Numbered("p@,") + ") {} f()",
      "const [" + Numbered("v@,") + "] = []",
      "class C {" + Numbered("#p@;") + "}",
      "class C {" + Numbered("[args + @];") + "}",
  };
  for (const std::string& source : sources) {
    EXPECT_THAT(Outcome(source), AllOf(StartsWith("limit"), HasSubstr("65,535 variables")))
        << source.substr(0, 40);
  }
}

TEST(LargeProgram, EverythingElseHasNoSuchLimit) {
  const std::string sources[] = {
      "return [" + Numbered("@,") + "].at(-1)",
      "return +[" + Numbered("'@',") + "].at(-1)",
      "return ({" + Numbered("k@: @,") + "}).k65536",
      "return ((...all) => all.at(-1))(" + Numbered("@,") + ")",
      "return new Array(" + Numbered("@,") + ").at(-1)",
      "return +`" + Numbered(" ${@}") + "`.split(' ').at(-1)",
      "return ((texts, ...all) => all[texts.length - 2])`" + Numbered("${@}") + "`",
      "class C {" + Numbered("k@ = @;") + "} return new C().k65536",
      "class C {" + Numbered("m@() { return @ }") + "} return new C().m65536()",
      "const o = {};" + Numbered("o.k@ = @;") + "return o.k65536 + o.k0",
      "let last;" + Numbered("{ let v = @; last = () => v }") + "return last()",
      "let last;" + Numbered("try { last = @ } catch {}") +
          "try { throw last } catch (e) { return e }",
      "switch (Number('65536')) {" + Numbered("case @: return @;") + "}",
      "function* g() {" + Numbered("yield @;") + "} return [...g()].at(-1)",
      "let n = 0; for (let i = 0; i < 2; i++) { if (i) {" + Numbered("n++;") + "} } return n - 1",
  };
  for (const std::string& source : sources) {
    EXPECT_EQ(Outcome(source), "65536") << source.substr(0, 40);
  }
}

}  // namespace
}  // namespace sandglass
