#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/digest.h"
#include "core/safescript/imports.h"
#include "core/safescript/module_names.h"
#include "core/safescript/op_table.h"
#include "core/safescript/pin.h"
#include "core/safescript/text_table.h"
#include "core/safescript/transpiler.h"
#include "tests/core/safescript/support.h"

namespace sandglass::safescript {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

struct Refusal {
  std::string source;
  std::string start;  // The code and the place.
  std::string mention;
};

TEST(Link, RefusalsNameTheCauseAndThePlace) {
  const std::string one = "one = (n) => { return n }\n";
  const Refusal refusals[] = {
      {"main = () => {\n  return \"open\n}", "syntax 2:10", "never closed"},
      {"main = (a) => { return a && a }", "syntax 1:26", "a ? b : false"},
      {"main = (a) => { return a === a }", "syntax 1:26", "write `==`"},
      {"main = () => { return café }", "syntax 1:26", "only ASCII"},
      {"// caf\xE9\nmain = () => { return 1 }", "syntax 1:7", "UTF-8"},
      {"main = (s) => { return s.trim() }", "syntax 1:24", "no methods"},
      {"main = (xs) => { return map((x) => x, xs) }", "syntax 1:33", "no lambdas"},
      {"main = (c) => { if c { return 1 } return 2 }", "syntax 1:24", "exactly one `return`"},
      {"main = (r) => { r.a = 1 return r }", "syntax 1:17", "assignments to fields"},
      {"main = (from) => { return 1 }", "syntax 1:9", "reserved word `from`"},
      {"limit = 5", "syntax 1:9", "only functions"},
      {"main = (total) => { return totl }", "check 1:28", "Did you mean total?"},
      {"main = () => { return sha265(\"\") }", "check 1:23", "Did you mean sha256?"},
      {"main = (a, a) => { return a }", "check 1:12", "two parameters"},
      {one + one, "check 2:1", "already defined"},
      {"main = () => { a = b\n b = a + 1 return b }", "check 1:20", "`b` depends on itself"},
      {"main = () => { if x { x = 1 } return 1 }", "check 1:19", "`x` depends on itself"},
      {"a = () => { return b() } b = () => { return a() }", "check 1:45", "`a` -> `b` -> `a`"},
      {one + "main = () => { return [one] }", "check 2:24", "is a function"},
      {one + "main = () => { f = one f = one return f(1) }", "check 2:20", "assigned once"},
      {one + "main = () => { one = 1 return one(1) }", "check 2:31", "holds data"},
      {one + "main = () => { return one(1, 2) }", "check 2:23", "takes 1 argument"},
      {one + "main = () => { return reduce(one, 0, []) }", "check 2:30", "`reduce` passes two"},
      {"f = (n = 1) => { return n } main = () => { return f(2) }", "check 1:51", "named arguments"},
      {"main = () => { return map(sha256, []) }", "check 1:27", "wrap it"},
      {"main = () => { return pick(1) }", "check 1:23", "named arguments"},
      {"main = (host) => { return httpRequest({ host }) }", "check 1:27", "string literal"},
      {"main = () => { return " + Repeat("[", 2000), "limit 1:", "levels deep"},
      {"main = () => { return 1" + Repeat("+1", 2000) + " }", "limit 1:", "levels deep"},
      {"main = (a: string" + Repeat("[]", 2000) + ") => { return 1 }", "limit 1:", "levels deep"},
      {"main = (" + Repeat("a,", 256), "limit 1:", "255 parameters"},
      {Repeat(" ", 5 << 20), "limit 0:0", "4 MiB"},
      {Repeat("import a from \"./a.ss\"", 3000), "limit 0:0", "2048 imports"},
  };
  for (const Refusal& refusal : refusals) {
    EXPECT_THAT(LinkOutcome({refusal.source}),
                AllOf(StartsWith(refusal.start), HasSubstr(refusal.mention)));
  }
}

// Nothing has checked a module's `perms` when it is hashed, so they may hold any expression.
TEST(Link, EveryChildCountsTowardsNesting) {
  const auto outcome = [](const std::string& value) {
    const std::string function = " f = () => { return 1 }";
    const std::string module =
        "import f as g from \"./b.ss\" perms { a: " + value + " }" + function;
    return LinkOutcome(
        {R"(import f from "./a.ss" hash "sha256:0")", {{"a.ss", module}, {"b.ss", function}}});
  };
  const std::pair<std::string, std::string> wrappers[] = {
      {"map(", ", y)"}, {"filter(", ", y)"}, {"reduce(", ", 0, y)"},          {"map(f, ", ")"},
      {"f(", ")"},      {"f({ k: ", " })"},  {"override(f, { k: g })(", ")"}, {"y[", "]"}};
  for (const auto& [opening, closing] : wrappers) {
    const std::string ending = closing + Repeat(".x", 990);
    EXPECT_THAT(outcome(opening + "x" + ending), HasSubstr("The hash of")) << opening;
    EXPECT_THAT(outcome(Repeat(opening, 100) + "x" + Repeat(ending, 100)),
                AllOf(StartsWith("limit"), HasSubstr("levels deep")))
        << opening;
  }
}

TEST(Link, AHostMustBeADnsName) {
  for (const std::string host :
       {"", "a.example:8443", "https://a.example", "a.example/", "a..example", "a.example.",
        "u@a.example", "127.0.0.1", "0x7f000001", "-a.example", "é.example"}) {
    EXPECT_THAT(LinkOutcome({"main = () => { return httpRequest({ host: \"" + host + "\" }) }"}),
                AllOf(StartsWith("check"), HasSubstr("not a DNS name")));
  }
}

TEST(Link, CustomOpsAreChecked) {
  const auto outcome = [](const std::string& call, CustomOp op = {"Crm.find", {"id"}, {"table"}}) {
    return LinkOutcome({.entry = "main = (x) => { return " + call + " }", .ops = {std::move(op)}});
  };
  EXPECT_EQ(outcome(R"(Crm.find({ table: "t", id: x }))"), "linked");
  EXPECT_THAT(outcome("Crm.find({ table: x })"), HasSubstr("must be a literal"));
  EXPECT_THAT(outcome("Crm.find({ id: x })"), HasSubstr("needs the static field `table`"));
  EXPECT_THAT(outcome("Crm.find({ table: 1, name: x })"), HasSubstr("no field `name`"));
  EXPECT_THAT(outcome("1", {"sha256"}), StartsWith("argument"));
  EXPECT_THAT(outcome("1", {"a b"}), StartsWith("argument"));
}

// "f0 = BASE", and then `levels` functions that each are `body` with F for the one before.
std::string Tower(const std::string& base, const std::string& body, int levels) {
  std::string source = "f0 = (x) => { return " + base + " }\n";
  for (int level = 1; level <= levels; ++level) {
    source += (level == levels ? "main" : "f" + std::to_string(level)) + " = (x) => { return ";
    for (const char c : body) {
      source += c == 'F'   ? "f" + std::to_string(level - 1)
                : c == 'N' ? std::to_string(level)
                           : std::string(1, c);
    }
    source += " }\n";
  }
  return source;
}

TEST(Link, AnalysisThatWouldBlowUpGetsAnAnswerOrALimit) {
  const std::string request = R"(httpRequest({ host: "a.example", body: x }))";
  const Signature doubling = SignatureOf({Tower(request, "[F(x), F(x)]", 60)});
  EXPECT_EQ(doubling.max_host_calls, "1152921504606847000");
  EXPECT_THAT(doubling.data_flow[0].sources, ElementsAre("param:x"));
  EXPECT_EQ(SignatureOf({Tower("sha256(x)", "map(F, F(x))", 60)}).complexity, "unknown");
  EXPECT_EQ(SignatureOf({Tower("x", "{ a: F(x), b: F(x) }", 60)}).return_type_json, R"("unknown")");
  EXPECT_EQ(SignatureOf({Tower(request, "F(x)", 5000)}).max_host_calls, "1");
  const std::string stubs = "a = (x) => { return x } b = (x) => { return x }\n";
  EXPECT_THAT(
      LinkOutcome(
          {stubs + Tower("x", "[override(F, { kN: a })(x), override(F, { kN: b })(x)]", 60)}),
      StartsWith("limit"));
}

TEST(TextTable, TextsThatDifferInOneByteOrInLengthGetDifferentIds) {
  TextTable table;
  for (size_t size = 0; size < 12; ++size) {
    for (size_t changed = 0; changed <= size; ++changed) {
      std::string text(size, '\0');
      if (changed < size) text[changed] = '\xFF';
      const size_t expected = table.size();
      EXPECT_EQ(table.InternCopy(text), expected);
      EXPECT_EQ(table.InternCopy(text), expected);
      EXPECT_EQ(table[expected], text);
    }
  }
}

TEST(Hash, TheClassicFormIsKept) {
  const std::string source = R"(
    doc({ text: "Dropped." })
    import { a, b } from "./m.ss" perms { hosts: [] } hash "sha256:00"
    scale = (items, by: number = 02.50) => {
      first = items[0].size * by; if first > 1 { doc({ target: scale.items, text: "x\ty" }) } else {}
      return { "x-size": -first, tag: sha256(a()) }
    })";
  EXPECT_EQ(
      *HashModule(source),
      "sha256:" +
          ToHex(Sha256(
              "import { a, b } from \"./m.ss\" perms {hosts:[]} hash \"sha256:00\"\n"
              "scale=(_p0:{size:number}[],_p1:number=2.5):{x-size:number,tag:string}=>{$"
              "_v0=(_p0[0].size*_p1);if (_v0>1){doc({target:scale.items,text:\"x\\ty\"})} else{};"
              "return {x-size:(-_v0),tag:sha256({data:a()})};"
              "return {x-size:(-_v0),tag:sha256({data:a()})}}")));
}

TEST(Hash, HowAFileWasSavedDoesNotCount) {
  const std::string clean = *HashModule("// Note\nmain = () => { return \"a\nb\\\nc\" }\n");
  EXPECT_EQ(*HashModule("\xEF\xBB\xBF// Note\r\nmain = () => { return \"a\r\nb\\\r\nc\" }"), clean);
  EXPECT_EQ(*HashModule("// Note\rmain = () => { return \"a\rb\\\rc\" }\r"), clean);
}

TEST(Hash, ProgramsThatTheClassicFormConfusesDiffer) {
  const std::string mocked =
      "t = (): number => { return real({ a: 1, b: 2 }) } real = (a: number, b: number): number => "
      "{ return 0 }"
      "main = (): number => { return override(t, { real: mock })() }";
  const std::pair<std::string, std::string> pairs[] = {
      {"f = (x: number): number => { return !x }", "f = (x: number): number => { return -x }"},
      {"f = (x: number): number => { x = 1 return x }",
       "f = (x: number): number => { y = 1 return y }"},
      {R"(import a as f from "./m.ss")", R"(import b as f from "./m.ss")"},
      {R"(import a from "./m.ss\" hash \"x")", R"(import a from "./m.ss" hash "x")"},
      {mocked + "mock = (a: number, b: number): number => { return a }",
       mocked + "mock = (b: number, a: number): number => { return b }"},
  };
  for (const auto& [first, second] : pairs)
    EXPECT_NE(*HashModule(first), *HashModule(second)) << first;
}

// `source`, with a function `mock` that takes these parameters and returns the first.
std::string HashWithMock(const std::string& source, const std::string& first,
                         const std::string& second) {
  return *HashModule(source + " mock = (" + first + ": string, " + second +
                     ": string): string => { return " + first + " }");
}

std::string Overriding(const std::string& key, const std::string& target_result) {
  return "t = (s: string): string => { return " + target_result +
         " } main = (): string => { return override(t, { " + key + ": mock })({}) }";
}

TEST(Hash, CoversWhichArgumentsAReplacementGets) {
  const std::string import = R"(import lib from "./m.ss" )";
  const std::string request = R"(httpRequest({ host: "a.example", method: s }))";
  const std::string sources[] = {
      Overriding("httpRequest", request),
      Overriding("httpRequest", "!" + request),
      Overriding("\"Crm.find\"", "Crm.find({ host: s, method: s })"),
      import + Overriding("lib", "lib(s, s)"),
      import + Overriding("inner", "lib()"),
      import + Overriding("inner", "near()") + " near = () => { return lib() }",
  };
  for (const std::string& source : sources) {
    EXPECT_NE(HashWithMock(source, "host", "method"), HashWithMock(source, "method", "host"))
        << source;
    EXPECT_NE(HashWithMock(source, "host", "path"), HashWithMock(source, "host", "body")) << source;
  }
  // The module may call an `inner` of its own, whatever this file's is like.
  const auto with_inner = [&](const std::string& first, const std::string& second) {
    const std::string inner = " inner = (" + first + ", " + second + ") => { return 1 }";
    return HashWithMock(import + Overriding("inner", "[lib(), inner(s, s)]") + inner, first,
                        second);
  };
  EXPECT_NE(with_inner("a", "b"), with_inner("b", "a"));
}

TEST(Hash, IgnoresTheNamesOfAReplacementThatGetsNoArgumentByName) {
  const std::string add = " add = (x: string, y: string): string => { return x + y }";
  const std::string sources[] = {
      Overriding("unused", "s"),
      Overriding("add", "reduce(add, s, [])") + add,
      R"(import lib from "./m.ss" other = () => { return lib() } )" + Overriding("unused", "s"),
  };
  for (const std::string& source : sources) {
    EXPECT_EQ(HashWithMock(source, "a", "b"), HashWithMock(source, "b", "a")) << source;
  }
}

TEST(Hash, AReplacementThatListsAnOpsFieldsInOrderKeepsTheClassicForm) {
  const std::string request = R"(httpRequest({host:"a.example"}))";
  const auto function = [](const std::string& head, const std::string& result) {
    return head + ":string=>{$return " + result + ";return " + result + "}";
  };
  EXPECT_EQ(HashWithMock(Overriding("httpRequest", request), "host", "method"),
            "sha256:" + ToHex(Sha256(function("t=(_p0:string)", request) + "\n" +
                                     function("main=()", "override(t,{httpRequest:mock})({})") +
                                     "\n" + function("mock=(_p0:string,_p1:string)", "_p0"))));
}

TEST(Key, CoversHowModulesWereLinked) {
  const auto key = [](const std::string& module) {
    return Linked({R"(import f from "./m.ss" main = () => { return f({ a: 1, b: 2 }) })",
                   {{"m.ss", module}}})
        ->Key();
  };
  const std::string plain = "f = (a, b) => { return a - b }";
  const std::string swapped = "f = (b, a) => { return b - a }";
  EXPECT_EQ(*HashModule(plain), *HashModule(swapped));
  EXPECT_NE(key(plain), key(swapped));
  EXPECT_EQ(key(plain), key("// Less.\n" + plain));
}

TEST(Imports, NamesResolveAgainstTheImporter) {
  EXPECT_EQ(*ResolveImport("", "./a/../b.ss"), "b.ss");
  EXPECT_EQ(*ResolveImport("../lib/a.ss", "../../b.ss"), "../../b.ss");
  EXPECT_EQ(*ResolveImport("https://m.example/x/a.ss?v=/1", "./b.ss"), "https://m.example/x/b.ss");
  EXPECT_EQ(*ResolveImport("https://m.example/a.ss", "../../../b.ss"), "https://m.example/b.ss");
  for (const char* specifier : {"b.ss", "/etc/b.ss", "http://m.example/b.ss", "file:///b.ss"}) {
    EXPECT_EQ(ResolveImport("", specifier).failure().code, ErrorCode::kImport) << specifier;
  }
}

TEST(Imports, EachModuleIsLoadedOnceAndAnUnpinnedUrlNever) {
  const ModuleTexts files = {{"lib/a.ss", R"(import b from "./b.ss")"},
                             {"lib/b.ss", R"(import a from "./a.ss")"}};
  std::vector<std::string> asked;
  const ModuleLoader load = [&](const ImportedModule& module) {
    asked.push_back(module.name);
    return Result(files.at(module.name));
  };
  const std::string entry = R"(import a from "./lib/a.ss" import b from "./lib/b.ss")";
  EXPECT_EQ(*LoadModules(entry, load), files);
  EXPECT_FALSE(LoadModules(R"(import a from "https://m.example/a.ss")", load).ok());
  EXPECT_THAT(asked, ElementsAre("lib/a.ss", "lib/b.ss"));
  EXPECT_THAT(LinkOutcome({entry, files}), AllOf(StartsWith("import"), HasSubstr("cycle")));
}

constexpr char kLibrary[] = R"(
  send = (key) => { return httpRequest({ host: "A.example", body: key }) }
  one = () => { return 1 }
  two = () => { return 2 })";

TEST(Imports, AMismatchPrintsTheRightValue) {
  const auto outcome = [](const std::string& pin) {
    return LinkOutcome({R"(import send from "./m.ss" )" + pin, {{"./m.ss", kLibrary}}});
  };
  EXPECT_EQ(outcome(R"(perms { hosts: ["A.example"] })"), "linked");
  EXPECT_THAT(outcome(R"(hash "sha256:0")"), HasSubstr(*HashModule(kLibrary)));
  EXPECT_THAT(outcome("perms {}"), HasSubstr(R"(are { hosts: ["a.example"] })"));
  EXPECT_THAT(outcome(R"(perms { hosts: ["a.example"], dataFlow: { "host:a.example": [] } })"),
              HasSubstr(R"("host:a.example": ["param:key"], "return": ["host:a.example"])"));
  EXPECT_THAT(outcome("perms { secrets: [] }"), HasSubstr("may have only"));
}

TEST(Imports, APinnedModulesImportsMustBePinned) {
  const std::string middle = R"(import one from "./m.ss" f = () => { return one() })";
  EXPECT_THAT(LinkOutcome({R"(import f from "./middle.ss" hash ")" + *HashModule(middle) + "\"",
                           {{"middle.ss", middle}, {"m.ss", kLibrary}}}),
              AllOf(StartsWith("import 1:1"), HasSubstr("pin `middle.ss` first")));
}

TEST(Pin, RewritesOnlyWhatIsWrongAndThenVerifies) {
  const std::string pin = " hash \"" + *HashModule(kLibrary) + "\"";
  const ModuleTexts modules = {{"m.ss", kLibrary}, {"https://m.example/m.ss", kLibrary}};
  const std::string rest = " // Kept.\r\nmain = () => { return uno() }";
  const Result<PinnedSource> pinned =
      Pin({"\xEF\xBB\xBFimport { one, two, send } from \"./m.ss\" perms {} hash \"old\"\r\n"
           "import one as uno from \"https://m.example/m.ss\"" +
               rest,
           modules});
  ASSERT_TRUE(pinned.ok()) << FormatFailure(pinned.failure());
  EXPECT_EQ(pinned->source,
            "\xEF\xBB\xBFimport { one, two } from \"./m.ss\" perms {}" + pin + "\r\n" +
                R"(import { send } from "./m.ss" perms { hosts: ["a.example"], dataFlow: { )"
                R"("host:a.example": ["param:key"], "return": ["host:a.example"] } })" +
                pin + "\r\n" + R"(import one as uno from "https://m.example/m.ss" perms {})" + pin +
                rest);
  EXPECT_EQ(LinkOutcome({pinned->source, modules}), "linked");
  EXPECT_EQ(Pin({pinned->source, modules})->source, pinned->source);
}

TEST(Pin, KeepsStatingFlowsThatWereStated) {
  const Result<PinnedSource> pinned =
      Pin({R"(import first from "./m.ss" perms { dataFlow: { return: ["param:b"] } })",
           {{"m.ss", "first = (a, b) => { return a }"}}});
  ASSERT_TRUE(pinned.ok()) << FormatFailure(pinned.failure());
  EXPECT_THAT(pinned->source, HasSubstr(R"(perms { dataFlow: { "return": ["param:a"] } } hash)"));
}

constexpr char kTrivial[] = "main = () => { return 1 }";

TEST(Link, NamesAreBounded) {
  const auto outcomes = [](const std::string& name) {
    return std::vector{LinkOutcome({"main = (" + name + ") => { return 1 }"}),
                       LinkOutcome({.entry = kTrivial, .ops = {{name}}}),
                       LinkOutcome({.entry = kTrivial, .ops = {{"op", {name}}}}),
                       LinkOutcome({.entry = kTrivial, .ops = {{"op", {}, {name}}}})};
  };
  EXPECT_THAT(outcomes(Repeat("n", 256)), testing::Each("linked"));
  EXPECT_THAT(outcomes(Repeat("n", 257)),
              testing::Each(AllOf(StartsWith("limit"), HasSubstr("over 256 bytes"))));
}

TEST(Link, FieldsOfCustomOpsAreBounded) {
  std::vector<std::string> fields(50'000);
  EXPECT_EQ(LinkOutcome({.entry = kTrivial, .ops = {{"a", fields}, {"b", {}, fields}}}), "linked");
  fields.emplace_back();
  EXPECT_THAT(LinkOutcome({.entry = kTrivial, .ops = {{"a", fields}, {"b", {}, fields}}}),
              AllOf(StartsWith("limit"), HasSubstr("100000 fields")));
}

TEST(Link, AProgramsSizeCountsItsOpsAndTheNamesOfItsModules) {
  std::vector<std::string> fields;
  for (int i = 0; i < 1000; ++i) fields.push_back(Repeat("f", 200) + std::to_string(i));
  EXPECT_GT(Compiled({.entry = kTrivial, .ops = {{"op", {}, fields}}})->size_bytes(), 400'000);

  const auto size_with_folder = [](const std::string& folder) {
    Sources sources = {"import main as f from \"./" + folder + "/all.ss\"" + kTrivial};
    std::string all;
    for (int i = 0; i < 100; ++i) {
      const std::string name = "m" + std::to_string(i);
      all.append("import main as ").append(name).append(" from \"./").append(name).append("\"");
      sources.modules[std::string(folder).append("/").append(name)] = kTrivial;
    }
    sources.modules[folder + "/all.ss"] = all + kTrivial;
    return Compiled(sources)->size_bytes();
  };
  EXPECT_GT(size_with_folder(Repeat("d", 4000)), size_with_folder("d") + 390'000);
}

TEST(Transpile, ARenamedFunctionTakesTheFirstFreeName) {
  std::string source;
  for (const char* name : {"_", "__", "f__", "f____", "class", "class_"}) {
    source.append(name).append(" = () => { return 1 }");
  }
  const Result<std::string> python = Transpile(*Linked({source}), TargetLanguage::kPython, "");
  ASSERT_TRUE(python.ok());
  const std::pair<std::string, std::string> renamings[] = {
      {"f___", "_f0__"}, {"f_____", "_f1___"}, {"f__", "_f2_f__"}, {"class__", "_f4_class"}};
  for (const auto& [name, inner] : renamings) {
    EXPECT_THAT(*python,
                testing::ContainsRegex("def " + name + "\\([^\n]*\n[^\n]* " + inner + ","));
  }
}

TEST(Manual, HasEveryOp) {
  const std::string reference = ReadTestFile("docs/safescript-ops.md");
  for (const Op& op : AllOps()) {
    EXPECT_THAT(reference, testing::ContainsRegex("\n\\| `" + std::string(op.name) + "` [^\n]* " +
                                                  std::to_string(op.memory_bytes) + ", " +
                                                  std::to_string(op.runtime_ms) + " "));
  }
}

TEST(SkillDocs, GeneralTextComesBeforeTargets) {
  EXPECT_EQ(Linked({R"(f = (x) => { doc({ target: f.x, text: "An input." }) return x }
                       doc({ target: f, text: "A function." }) doc({ text: "A module." }))"})
                ->SkillDocs(),
            "A module.\n\n---\n\n## f\n\nA function.\n\n## f.x\n\nAn input.\n\n");
}

}  // namespace
}  // namespace sandglass::safescript
