// What compiles, what is refused and how. What programs do is tested in tests/core/language.

#include "core/sandscript/compiler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>

#include <functional>
#include <string>
#include <vector>

#include "core/vm/bytecode.h"

namespace sandglass::sandscript {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// "ok", or "CODE LINE:COLUMN MESSAGE".
std::string Outcome(std::string_view source, const CompileOptions& options = {}) {
  const Result<CompiledScript> script = Compile(source, options);
  if (script.ok()) return "ok";
  const Failure& failure = script.failure();
  return std::string(ErrorCodeName(failure.code)) + " " + std::to_string(failure.location.line) +
         ":" + std::to_string(failure.location.column) + " " + failure.message;
}

std::string Repeat(std::string_view text, size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

// The opcodes of the first function that is finished: the innermost.
std::vector<std::string> Opcodes(std::string_view source) {
  std::vector<std::string> opcodes;
  const Result<CompiledScript> script = Compile(source);
  const FunctionCode& code = *script->module->functions()[0];
  for (const uint32_t offset : InstructionOffsets(code)) {
    opcodes.emplace_back(DecodeInstruction(code, offset).opcode);
  }
  return opcodes;
}

void RunOnSmallStack(std::function<void()> body) {
#if defined(__SANITIZE_ADDRESS__) || defined(SANDGLASS_ADDRESS_SANITIZER)
  constexpr size_t kStackBytes = size_t{8} << 20;
#else
  constexpr size_t kStackBytes = size_t{1} << 20;
#endif
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(Limits, ASourceOverAGibibyteIsRefusedUnread) {
  constexpr size_t kSize = (size_t{1} << 30) + 1;
  void* unreadable = mmap(nullptr, kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(unreadable, MAP_FAILED);
  EXPECT_THAT(Outcome({static_cast<const char*>(unreadable), kSize}), HasSubstr("1 GiB"));
  munmap(unreadable, kSize);
}

TEST(Compiler, AcceptsTheCornersOfTheGrammar) {
  for (const char* source : {
           "",
           "#!/usr/bin/env node\n1",
           "\xEF\xBB\xBFlet é = 1, \\u0061 = 2",
           "let async, of, get, set, type, as, using; for (async.x of []); for (of of []);",
           "function f() { var await; await: 1; (await) => await }",
           "x = a ? .5 : a?.b; y = a / b / c; z = /[/]/.test(`${`${1}`}`)",
           "({a = 1, __proto__: b, __proto__: c} = {}); [(a), (b.c)] = []",
           "({a = 1}, [{b = 2}], ...c) => {}",
           "async ({a = 1}) => {}; async(...a); async\n(x)",
           "a\n++\nb",
           "do ; while (0) x",
           "a: b: for (;;) { continue a }",
           "({get, set, async, get get() {}, async *async() {}, \\u0069f: 1, 1n: 2})",
           ("class A { static; get; set\nx(v) {} async\ny() {} static static() {} 'constructor'() "
            "{} }"),
           "class A { get #a() {} set #a(v) {} m(o) { return #a in o && o?.#a } }",
           "try {} catch (e) { var e }",
           "function f() {} function f() {} var f",
           "function f(a) { var a; function a() {} }",
           "(function f(f) {}, function g() { let g })",
           "tag`\\u \\01`",
           "for (const a = ('x' in y);;);",
           "(-1) ** 2; (a ?? b) || c",
       }) {
    EXPECT_EQ(Outcome(source), "ok") << source;
  }
}

TEST(Compiler, ReportsEarlyErrors) {
  for (const char* source : {
           "010",
           "08",
           "1_",
           "1__0",
           "0_1",
           "1e",
           "1.5n",
           "0b2",
           "3in[]",
           "'\\01'",
           "'\\8'",
           "'\\u{110000}'",
           "`\\xg`",
           "'a\nb'",
           "/*",
           "/a",
           "/a/gg",
           "/(/",
           "v\\u0061r a",
           "a\\u0020",
           "let let",
           "let yield",
           "let await",
           "let static",
           "let eval",
           "arguments = 1",
           "eval++",
           "const a",
           "let [a]",
           "let a; var a",
           "let a; { var a }",
           "{ let a; function a() {} }",
           "{ function f() {} function f() {} }",
           "function f(a, a) {}",
           "(a, a) => {}",
           "function f(a) { let a }",
           "try {} catch (e) { let e }",
           "try {} catch ([e]) { var e }",
           "switch (0) { case 0: let a; default: let a }",
           "switch (0) { default: default: }",
           "for (let a of []) { var a }",
           "for (let a = 1 of []);",
           "for (let a, b in {});",
           "for (async of []);",
           "for (a of b, c);",
           "for await (a in b);",
           "if (a) function f() {}",
           "if (a) let b",
           "a: function f() {}",
           "a: a: ;",
           "a: { continue a }",
           "break",
           "continue",
           "a: for (;;) () => { break a }",
           "throw\n1",
           "try {}",
           "delete a",
           "delete (a)",
           "1 = 1",
           "f() = 1",
           "a + b++ ++",
           "({a}) = 1",
           "[a] += 1",
           "({a = 1})",
           "[{a = 1}.b] = c",
           "({__proto__: 1, '__proto__': 2})",
           "[...a, b] = c",
           "[...a,] = c",
           "[...a = 1] = c",
           "({...{a}} = b)",
           "({a() {}} = b)",
           "({if})",
           "()",
           "(a,)",
           "(...a)",
           "((a)) => 1",
           "(a.b) => 1",
           "([a.b] = c) => 1",
           "a\n=> 1",
           "a + () => 1",
           "() => {} ()",
           "() => {} ? 1 : 2",
           "(a = await b) => 1",
           "function f() { async (await) => 1 }",
           "function f() { await a }",
           "function f() { for await (a of b); }",
           "async function f(a = await 1) {}",
           "function* g(a = yield) {}",
           "function* g() { (a = yield) => 1 }",
           "yield",
           "function f(a = 1) { 'use strict' }",
           "function f(...a,) {}",
           "-1 ** 2",
           "a ?? b || c",
           "a && b ?? c",
           "a?.b = 1",
           "a?.b`c`",
           "new a?.b()",
           "({get a(b) {}})",
           "({set a() {}})",
           "super.a",
           "({m() { super() }})",
           "class A { constructor() { super() } }",
           "class {}",
           "class A { constructor() {} constructor() {} }",
           "class A { get constructor() {} }",
           "class A { constructor }",
           "class A { static prototype() {} }",
           "class A { #constructor }",
           "class A { #a; #a }",
           "class A { get #a() {} static set #a(v) {} }",
           "this.#a",
           "class A { #a; m() { delete this.#a } }",
           "class A { #a; m() { 1 + #a in b } }",
           "class A { a = arguments }",
           "class A { a b }",
           "class A { static { return } }",
           "class A { static { await } }",
           "class A extends (a.#b) { #b }",
           "function () {} 1",
       }) {
    EXPECT_THAT(Outcome(source), StartsWith("syntax")) << source;
  }
}

TEST(Compiler, SaysWhereAndWhy) {
  const std::pair<const char*, const char*> cases[] = {
      {"let a = 1;\r\nlet é = a + ;", "syntax 2:13 Expected an expression, but found ';'."},
      {"f(1 2)", "syntax 1:5 Expected ',' or ')', but found '2'."},
      {"if (a) {\n  b();\n", "syntax 1:8 This '{' is never closed."},
      {"let a;\nconst a = 1", "syntax 2:7 'a' has already been declared."},
      {"ids.map(id => await f(id))", "syntax 1:15 'await' is only valid in an async function."},
      {"const public = 1", "syntax 1:7 Expected a name, but found the reserved word 'public'."},
      {"a = “b”", "syntax 1:5 Unexpected character '“' (U+201C)."},
      {"a\n'\xFF'", "syntax 2:2 The source is not valid UTF-8."},
      {"```js\na +\n```", "syntax 2:4 Expected an expression, but the program ends here."},
      {"```js\n1", "syntax 1:1 This code fence is never closed."},
      {"```js\n1\n```\nDone!", "syntax 4:1 Text follows the code fence."},
      {"Here it is:\n```js\n1\n```",
       "syntax 1:6 Expected ';' or an operator, but found 'it'. If this is text before a code "
       "fence"},
      {"f();\n{\n  a: 1,\n  b: 2\n}",
       "syntax 4:4 Expected ';' or an operator, but found ':'. A '{' that starts a statement"},
      {"with (a) b", "unsupported 1:1 'with' is not supported."},
      {"import a from 'a'", "unsupported 1:1 'import' is not supported"},
      {"await import('a')", "unsupported 1:7 'import' is not supported"},
      {"export default 1", "unsupported 1:1 'export' is not supported."},
      {"@sealed class A {}", "unsupported 1:1 Decorators are not supported."},
      {"using file = open()", "unsupported 1:1 'using' is not supported."},
      {"a = /[a--b]/v", "unsupported 1:5"},
  };
  for (const auto& [source, outcome] : cases) EXPECT_THAT(Outcome(source), StartsWith(outcome));
}

TEST(Compiler, TellsTypeScriptFromOtherMistakes) {
  for (const char* source :
       {"let a: number = 1", "f(a as B)", "a!.b", "interface A {}", "type A = B", "enum A { B }",
        "new Map<string, number>()", "(a: B) => a;\nlet = ;"}) {
    EXPECT_THAT(Outcome(source), testing::AllOf(StartsWith("syntax"), HasSubstr("TypeScript")));
  }
  for (const char* source : {"def total(rows):\n  return 1", "a b", "({a: 1 b: 2})", "f(a: 1)"}) {
    EXPECT_THAT(Outcome(source),
                testing::AllOf(StartsWith("syntax"), Not(HasSubstr("TypeScript"))));
  }
}

TEST(Compiler, RefusesTypeScriptThatCannotBeErased) {
  for (const char* source : {"enum A {}", "const enum A {}", "namespace A {}",
                             "class A { constructor(private a: number) {} }"}) {
    EXPECT_THAT(Outcome(source, {.typescript = true}), StartsWith("unsupported")) << source;
  }
}

TEST(Compiler, ReadsAFenceHoweverItWasSaved) {
  for (const char* source :
       {"```\n1\n```", "~~~js\n1\n~~~", "~~~1", "\xEF\xBB\xBF```js\r\n1\r\n```\r\n",
        "\n  ````js\n1\n  ````  ", "```TypeScript title\nlet a: B\n```"}) {
    EXPECT_EQ(Outcome(source), "ok") << source;
  }
}

// At every depth up to far past the limit, the outcome is a program or `limit`: never a crash.
TEST(Compiler, BoundsItsNativeStack) {
  struct Nesting {
    std::string_view before, open, middle, close;
  };
  static constexpr Nesting kNestings[] = {
      {"", "(", "1", ")"},
      {"", "[", "", "]"},
      {"", "{", "", "}"},
      {"a=", "{a:", "1", "}"},
      {"", "f(", "", ")"},
      {"", "a=>", "a", ""},
      {"", "(a=", "1", ")=>1"},
      {"", "!", "a", ""},
      {"", "a=", "1", ""},
      {"", "a**", "1", ""},
      {"", "a?1:", "1", ""},
      {"", "`${", "1", "}`"},
      {"", "new ", "A", ""},
      {"", "if(a)", ";", ""},
      {"", "for(const a of b)", ";", ""},
      {"", "function f(){f();", "", "}f()\n"},
      {"a=", "class{m(){a=", "1", "}}"},
      {"a=", "class{a=", "1", "}"},
      {"a=", "class extends ", "A", "{}"},
      {"a=", "{m(){a=", "1", "}}"},
      {"", "try{", "", "}finally{}"},
      {"let ", "[", "a", "]"},
      {"let a:", "A<", "A", ">"},
      {"", "", "a", "+a"},
      {"", "", "a", "&&a"},
      {"", "", "a", ".a"},
      {"", "", "a", "[a]"},
      {"", "", "a", "()"},
      {"", "", "a", ".a(1)"},
      {"", "", "a", "?.a"},
      {"", "", "a", "``"},
      {"", "(", "a", "+a+a+a+a+a+a+a+a+a+a+a+a+a+a+a+a)"},
  };
  RunOnSmallStack([] {
    for (const Nesting& nesting : kNestings) {
      for (const size_t depth : {50, 120, 160, 245, 330, 495, 995, 20'000}) {
        const std::string source = std::string(nesting.before) + Repeat(nesting.open, depth) +
                                   std::string(nesting.middle) + Repeat(nesting.close, depth) +
                                   (nesting.before == "let " ? "=a" : "");
        const std::string outcome = Outcome(source, {.typescript = true});
        const std::string_view start = std::string_view(source).substr(0, 40);
        if (depth == 50) {
          EXPECT_EQ(outcome, "ok") << start;
        } else if (depth == 20'000 || outcome != "ok") {
          EXPECT_THAT(outcome, StartsWith("limit")) << start;
        }
      }
    }
  });
}

TEST(Compiler, TakesLongFlatCode) {
  EXPECT_EQ(Outcome(Repeat("if (a) b(); else ", 5000) + ";"), "ok");
  EXPECT_EQ(Outcome("[" + Repeat("f(1),", 70'000) + "]"), "ok");
  EXPECT_EQ(Outcome("`" + Repeat("${a.b} ", 70'000) + "`"), "ok");
}

TEST(Compiler, RefusesWhatItCannotEncodeOrWouldReadForEver) {
  std::string variables;
  for (int i = 0; i < 70'000; ++i) variables += "let v" + std::to_string(i) + "=f();";
  EXPECT_THAT(Outcome(variables), StartsWith("limit"));
  EXPECT_THAT(Outcome(Repeat("a ? (b) : c => ", 60) + "1", {.typescript = true}),
              StartsWith("limit"));
}

TEST(Compiler, RefusesCodeThatWouldOutgrowItsSource) {
  std::string names;
  std::string labels;
  std::string jumps;
  for (int i = 0; i < 200; ++i) {
    const std::string name = "n" + std::to_string(i);
    names += name + ",";
    if (i >= 14) continue;  // With more, the searches for them run out first.
    labels += name + ":";
    jumps += "break " + name + ";";
  }
  EXPECT_THAT(Outcome("(" + names + ")=>" + Repeat("()=>", 200) + "[" + names + "]"),
              HasSubstr("capture too many"));
  const std::string exits = labels + Repeat("try{", 200) + jumps + Repeat("}finally{}", 200);
  EXPECT_THAT(Outcome(Repeat(exits, 8)), HasSubstr("Too many labelled jumps"));
}

TEST(Compiler, BoundsItsSearchesThroughEnclosingStatements) {
  std::string labels;
  for (int i = 0; i < 200; ++i) labels += "n" + std::to_string(i) + ":";
  const auto outcomes = [&](size_t count) {
    return std::vector{
        Outcome(Repeat("try{}catch(e){", 200) + Repeat("var e;", count) + Repeat("}", 200)),
        Outcome(labels + "{" + Repeat("break n0;", count) + "}"),
        Outcome(labels + "{" + Repeat("a:;", count) + "}"),
        Outcome(labels + "{" + Repeat("for(;;);", count) + "}"),
        Outcome(labels + "{" + Repeat("return;", count) + "}"),
        Outcome("for(;;)" + labels + "{" + Repeat("continue;", count) + "}")};
  };
  EXPECT_THAT(outcomes(100), testing::Each("ok"));
  EXPECT_THAT(outcomes(1000), testing::Each(HasSubstr("Nest them less")));
}

TEST(Compiler, BoundsInstructionsByTheLengthOfTheSource) {
  const auto delegations = [](size_t count) {
    return Repeat("(async function*g(){" + Repeat("yield*g;", 100) + "});", count / 100);
  };
  EXPECT_EQ(Outcome(delegations(1000)), "ok");
  EXPECT_THAT(Outcome(delegations(10'000)), HasSubstr("instructions, too many for its length"));
  EXPECT_THAT(Outcome("let [" + Repeat(",", 200'000) + "] = []"), HasSubstr("instructions"));
  // Dense data is what real programs come closest with.
  EXPECT_EQ(Outcome("[" + Repeat("1,", 300'000) + "]"), "ok");
  EXPECT_EQ(Outcome("[" + Repeat("[1,2],", 150'000) + "]"), "ok");
}

TEST(Compiler, KeepsLocalsInRegisters) {
  const std::vector<std::string> expected = {"Multiply", "AddInt", "Return"};
  EXPECT_EQ(Opcodes("const k = 2 * 3; return (a, b) => { const c = a * b; return c + k }"),
            expected);
}

TEST(Compiler, BoxesOnlyWhatChangesAfterItIsCaptured) {
  for (const char* source :
       {"let a = g(); a += 1; return () => a", "for (let i = 0; i < 9; i++) g(() => i)",
        "function f() { return a } const a = g(); f()", "const f = () => f(); f()"}) {
    EXPECT_THAT(Opcodes(source), Not(Contains("GetCapturedBox"))) << source;
  }
  EXPECT_THAT(Opcodes("let a = g(); g(() => a); a += 1"), Contains("GetCapturedBox"));
}

TEST(Compiler, ListsAChunksTopLevelStatements) {
  const auto script = Compile("let a = 1; function f() {} if (a) { a++ }", {.session_chunk = true});
  EXPECT_EQ(script->top_level_statements, (std::vector<uint32_t>{0, 27}));
}

}  // namespace
}  // namespace sandglass::sandscript
