// The text that built-ins exchange with the host: log lines, and JSON in both directions.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Example {
  std::string input;
  std::string expected;
};

// The result's JSON, or the failure.
std::string Outcome(const std::string& source, RunOptions options = {}) {
  Execution execution(CompileForTest(source), std::move(options));
  TestEmbedder embedder;
  if (RunToEnd(execution, embedder) == RunState::kDone) return execution.result_json();
  return FormatFailure(execution.failure());
}

TEST(ConsoleTest, PrintsValuesOnOneLine) {
  const Example examples[] = {
      {"'a', -0, 1n, undefined, Symbol('s')", "a -0 1n undefined Symbol(s)"},
      {R"(["it's", 'a\n\x01'], {}, [])", R"([ "it's", 'a\n\x01' ] {} [])"},
      {"{ a: 1, 'b-c': [, , 2], get d() { throw 1; } }",
       "{ a: 1, 'b-c': [ <2 empty items>, 2 ], d: [Getter] }"},
      {"{ a: { b: { c: { d: 1 }, e: [1], f: {} } } }",
       "{ a: { b: { c: [Object], e: [Array], f: {} } } }"},
      {"new Map([['k', new Set([1])]]), new Uint8Array(2)",
       "Map(1) { 'k' => Set(1) { 1 } } Uint8Array(2) [ 0, 0 ]"},
      {"new URL('http://a.example?k=v'), new URLSearchParams('k=v')",
       "URL { href: 'http://a.example/?k=v' } URLSearchParams { 'k' => 'v' }"},
      {"new Date(0), /a/g, Object('s'), Promise.resolve(4)",
       "1970-01-01T00:00:00.000Z /a/g [String: 's'] Promise { 4 }"},
      {"class A {}, function f() {}, async () => {}, new (class P { #h; x = 1 })()",
       "[class A] [Function: f] [AsyncFunction (anonymous)] P { x: 1 }"},
      {"Object.assign(new TypeError('t', { cause: new Error('c') }), { code: 7 })",
       "TypeError: t { [cause]: [Error: c], code: 7 }"},
      {"Object.create(null), ((o) => (o.o = o))({})",
       "[Object: null prototype] {} { o: [Circular] }"},
      {"Object.freeze([1]), new Array(4e9)", "[ 1 ] [ <4000000000 empty items> ]"},
      {"'%i %i %i %i %f', '1e3', 1e21, '0x1f', Infinity, '1e3x'", "1 1 31 NaN 1000"},
      {"'%s is %d%% %j%c %x', 'it', '5', { a: 1 }, 'red', 2", R"(it is 5% {"a":1} %x 2)"},
      {"new Map([['k', 1]]).keys(), new Map([['k', 1]]).entries(), (function* () {})()",
       "[Map Iterator] { 'k' } [Map Entries] { [ 'k', 1 ] } Object [Generator] {}"},
      {"((it) => (it.next(), [it, it]))(new Set([1, 2]).values())",
       "[ [Set Iterator] { 2 }, [Set Iterator] { 2 } ]"},
      {"'100%%'", "100%%"},
  };
  for (const Example& example : examples) {
    Execution execution(CompileForTest("console.log(" + example.input + ")"), {});
    TestEmbedder embedder;
    RunToEnd(execution, embedder);
    EXPECT_THAT(embedder.logs, ElementsAre(example.expected)) << example.input;
  }
}

TEST(ConsoleTest, CutsLongValuesShortAndShowsDeepOnesOnRequest) {
  Execution execution(CompileForTest(R"(
      console.log(new Array(105).fill(0), ['x'.repeat(10001)]);
      console.dir([[[[1]]]], { depth: null });
      console.assert(true, 'quiet');
      console.assert(false, 'loud');)"),
                      {});
  TestEmbedder embedder;
  RunToEnd(execution, embedder);
  EXPECT_THAT(embedder.logs, ElementsAre(testing::AllOf(HasSubstr("0, ... 5 more items ]"),
                                                        HasSubstr("x'... 1 more character ]")),
                                         "[ [ [ [ 1 ] ] ] ]", "Assertion failed: loud"));
}

TEST(ConsoleTest, GroupsCountsAndTimes) {
  Execution execution(CompileForTest(R"(
      Object.freeze(globalThis);
      const { count, group, groupEnd } = console;
      group('rows');
      count(); count('bad'); count();
      groupEnd(); groupEnd();
      console.countReset(); count();
      console.time('wait');
      await new Promise((wake) => setTimeout(wake, 30));
      console.timeLog('wait', { n: 1 }); console.timeEnd('wait'); console.timeEnd('wait');
      console.trace('here');)"),
                      {.collect_at_every_allocation = true});
  TestEmbedder embedder;
  RunToEnd(execution, embedder);
  EXPECT_THAT(embedder.logs,
              ElementsAre("rows", "  default: 1", "  bad: 1", "  default: 2", "default: 1",
                          "wait: 30ms { n: 1 }", "wait: 30ms", "Trace: here"));
}

TEST(HostJsonTest, ReadsUtf8AndKeepsLargeIntegers) {
  const Example examples[] = {
      {"\xEF\xBB\xBF{\"v\":\r\n\"é😀\\ud800\"}", R"(["string","é😀\ud800"])"},
      {R"({"v":9007199254740992})", R"(["number",9007199254740992])"},
      {R"({"v":-9007199254740993})", R"(["bigint",-9007199254740993])"},
      {R"({"v":9007199254740993.0})", R"(["number",9007199254740992])"},
      {"{\"v\":\"\xC3(\"}", "Invalid UTF-8"},
      {"{\"v\":\"\xED\xA0\x80\"}", "Invalid UTF-8"},
      {R"({"v":1,})", "line 1 column 8"},
  };
  for (const Example& example : examples) {
    EXPECT_THAT(Outcome("[typeof args.v, args.v]", {.args_json = example.input}),
                HasSubstr(example.expected));
  }
}

TEST(HostJsonTest, WritesWhatJsonCanCarryAndNamesThePathToTheRest) {
  const Example examples[] = {
      {"[new RangeError('r'), Float32Array.of(0.5, NaN), -(10n ** 20n), { u: undefined }]",
       R"([{"name":"RangeError","message":"r"},[0.5,null],-100000000000000000000,{}])"},
      {"{ a: [0, { 'b c': new Map() }] }", R"(.a[1]["b c"] is a Map)"},
      {"{ s: new (class extends Set {})() }", ".s is a Set"},
      {"{ r: /x/ }", ".r is a RegExp"},
      {"{ b: new ArrayBuffer(1) }", ".b is an ArrayBuffer"},
      {"{ f() {} }", ".f is a function"},
      {"[Promise.resolve()]", "[0] is a Promise"},
      {"{ keys: new Map().keys() }", ".keys is an iterator"},
      {"((o) => (o.list[0] = o))({ list: [] })", ".list[0] refers back to"},
  };
  for (const Example& example : examples) {
    EXPECT_THAT(Outcome("return " + example.input), HasSubstr(example.expected));
  }
}

TEST(HostJsonTest, StopsWritingAtTheLimit) {
  const RunOptions options = {.quotas = {.result_bytes = 10}};
  EXPECT_EQ(Outcome("'12345678'", options), "\"12345678\"");
  EXPECT_THAT(Outcome("'123456789'", options), HasSubstr("limit"));
  EXPECT_THAT(Outcome("let o = []; for (let i = 0; i < 60; i++) o = [o, o]; o", options),
              HasSubstr("longer than 10 bytes"));
}

}  // namespace
}  // namespace sandglass
