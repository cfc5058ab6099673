#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "core/safescript/imports.h"
#include "core/session/run_with_ops.h"
#include "tests/core/safescript/support.h"

namespace sandglass::safescript {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Reply Echo(const SeenCall& call) {
  const JsonMembers request = FieldsOf(call);
  const JsonMembers headers = *JsonMembers::Of(request.Find("headers").value_or("{}"));
  return ReplyWithBody(*request.FindString("method") + " https://" + *request.FindString("host") +
                       *request.FindString("path") + " " +
                       headers.FindString("x-note").value_or("") + " " +
                       request.FindString("body").value_or(""));
}

struct Outcome {
  std::string text;  // The result's JSON, or the failure.
  std::vector<std::string> paths;
  uint64_t fuel = 0;
};

Outcome RunProgram(std::shared_ptr<const Program> program, RunOptions options = {}) {
  Execution execution(std::move(program), std::move(options));
  TestEmbedder embedder;
  const bool done = RunToEnd(execution, embedder, Echo) == RunState::kDone;
  Outcome outcome{.text = done ? execution.result_json() : FormatFailure(execution.failure()),
                  .fuel = execution.usage().fuel};
  for (const SeenCall& call : embedder.calls)
    outcome.paths.push_back(*FieldsOf(call).FindString("path"));
  return outcome;
}

Outcome RunSource(std::string source, std::string args_json = {}) {
  return RunProgram(Compiled({std::move(source)}), {.args_json = std::move(args_json)});
}

std::shared_ptr<const Program> CompileFile(const std::filesystem::path& path) {
  const std::string text = ReadTestFile(path);
  const Result<ModuleTexts> modules = LoadModules(text, [&](const ImportedModule& module) {
    return Result(ReadTestFile(path.parent_path() / module.name));
  });
  return Compiled({text, *modules});
}

// Returns how many functions ran.
int RunTestFunctions(const std::filesystem::path& path, bool collect_often) {
  const auto program = CompileFile(path);
  const std::vector<std::string> names = program->linked().TestFunctions();
  for (const std::string& name : names) {
    const Outcome outcome =
        RunProgram(program, {.collect_at_every_allocation = collect_often, .function = name});
    const bool fails = name.starts_with("fails");
    EXPECT_THAT(outcome.text, StartsWith(fails ? "runtime " : R"({"ok":true})")) << path << name;
    EXPECT_TRUE(!fails || outcome.paths.empty()) << path << name;
  }
  return static_cast<int>(names.size());
}

TEST(Run, TheTestProgramsPass) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator("tests/core/safescript/programs")) {
    count += RunTestFunctions(file.path(), /*collect_often=*/false);
    RunTestFunctions(file.path(), /*collect_often=*/true);
  }
  EXPECT_GT(count, 60);
}

TEST(Run, TheExampleSkillsPassTheirTests) {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator("examples/skills/tests")) {
    EXPECT_GT(RunTestFunctions(file.path(), /*collect_often=*/false), 1) << file.path();
    ++files;
  }
  EXPECT_EQ(files, 3);
}

constexpr char kGet[] =
    R"(get = (path) => { return httpRequest({ host: "a.example", path }).body })";

TEST(Run, EffectsKeepSourceOrderAsFarAsDataAllows) {
  const auto paths = [](const std::string& body) {
    return RunSource(std::string(kGet) + " main = () => {" + body + "}").paths;
  };
  // A pure step waits for what it needs, and an effect draws what it needs forward.
  EXPECT_THAT(paths(R"(return last + ""; get("/1"); last = get("/2"))"), ElementsAre("/1", "/2"));
  EXPECT_THAT(paths(R"(get(p); get("/2"); p = "/1"; return 0)"), ElementsAre("/1", "/2"));
  EXPECT_THAT(paths(R"(get(t ? "/2" : ""); t = get("/1"); return 0)"), ElementsAre("/1", "/2"));
  EXPECT_THAT(paths(R"(return get("/1"); get("/2"))"), ElementsAre("/1", "/2"));
  // An op that fails is an effect, but it never draws a request ahead of another.
  EXPECT_THAT(paths(R"(get("/1"); jsonParse(t); get("/2"); t = "{"; return 0)"), ElementsAre("/1"));
  EXPECT_THAT(
      paths(R"(jsonParse(r ? t : t); get("/1"); r = get("/2"); get("/3"); t = "{"; return 0)"),
      ElementsAre("/1", "/2"));
}

TEST(Run, AMapOverlapsItsCallsAndReportsTheLowestFailure) {
  Execution execution(
      Compiled({std::string(kGet) + R"( main = () => { return map(get, ["/0", "/1", "/2"]) })"}),
      {});
  Pools pools;
  TestEmbedder embedder;
  ASSERT_EQ(execution.Run(pools, embedder), RunState::kWaiting);
  ASSERT_EQ(embedder.calls.size(), 3);
  ASSERT_TRUE(execution.Answer({.call_id = 3, .is_error = true, .text = "third"}));
  ASSERT_TRUE(execution.Answer({.call_id = 2, .is_error = true, .text = "second"}));
  ASSERT_EQ(execution.Run(pools, embedder), RunState::kWaiting);
  ASSERT_TRUE(execution.Answer({.call_id = 1, .text = R"({"status":200,"body":""})"}));
  ASSERT_EQ(execution.Run(pools, embedder), RunState::kFailed);
  EXPECT_THAT(execution.failure().message, HasSubstr("second"));
}

TEST(Run, ArgumentsMustFitTheirDeclaredTypes) {
  const std::string source =
      "main = (rows: { id: number }[], any, n: number = 1) => { return [rows, any, n] }";
  EXPECT_EQ(
      RunSource(source, R"({"rows":[{"x":0,"id":9007199254740993}],"any":null,"other":1})").text,
      R"([[{"x":0,"id":9007199254740993}],null,1])");
  EXPECT_EQ(RunSource(source, R"({"rows":[{"id":1},{}],"any":1})").text,
            "argument 1:9: The argument `rows[1].id` must be a number, but it is missing");
  EXPECT_THAT(RunSource(source, R"({"rows":[]})").text, HasSubstr("`any` is missing"));
  EXPECT_THAT(RunSource(source, "[]").text, StartsWith("argument"));
}

TEST(Run, TheDeclaredReturnTypeShapesOpResults) {
  EXPECT_EQ(RunSource(R"(main = (): { a: string[], b: {} } => {
                           r = stringLower("X")
                           return { a: [r], b: r, c: r } })")
                .text,
            R"({"a":["x"],"b":{"result":"x"},"c":{"result":"x"}})");
}

std::string NumbersArgument(int count) {
  return R"({"ns":[)" + Repeat("1,", count) + "1]}";
}

TEST(Run, BuildingInAReduceTakesLinearFuel) {
  for (const std::string step : {"{ list: arrayAppend({ array: acc.list, element: n }).array }",
                                 R"({ text: acc.text + "line" })",
                                 R"({ text: stringConcat([n, acc.text, "line"]).result })"}) {
    const std::string source =
        "step = (acc, n) => { return " + step + " }" +
        R"( main = (ns) => { return reduce(step, { list: [], text: "" }, ns) })";
    const Outcome small = RunSource(source, NumbersArgument(2000));
    const Outcome large = RunSource(source, NumbersArgument(20000));
    EXPECT_THAT(large.text, StartsWith("{"));
    EXPECT_LT(large.fuel, 12 * small.fuel) << step;
  }
}

TEST(Run, FunctionsMayBeLargerThanTheRegisterFile) {
  const std::string source = "main = () => { n = 0 " + Repeat("n = n + 1 ", 70'000) +
                             "return [n, [" + Repeat("-n,", 300) + "].length] }";
  EXPECT_EQ(RunSource(source).text, "[70000,300]");
}

class MapCache final : public CodeCache {
 public:
  std::shared_ptr<const Module> Find(const std::string& key) override { return modules[key]; }
  void Insert(const std::string& key, std::shared_ptr<const Module> module,
              size_t /*bytes*/) override {
    modules[key] = std::move(module);
  }

  std::map<std::string, std::shared_ptr<const Module>> modules;
};

TEST(Run, SharedBytecodeKeepsEachSourcesNamesAndPositions) {
  MapCache cache;
  const auto first =
      Compiled({"f = (c) => { if c { v = 1 } return v } main = (x) => { return f(x) }"}, &cache);
  const auto second =
      Compiled({"// Tidied.\nf = (flag: boolean) => {\n  if flag { value = 1 }\n  return value\n}\n"
                "main = (on: boolean) => { return f({ flag: on }) }"},
               &cache);
  EXPECT_EQ(&first->module(), &second->module());
  EXPECT_THAT(RunProgram(first, {.args_json = R"({"x":0})"}).text, HasSubstr("`v` has no value"));
  EXPECT_THAT(RunProgram(second, {.args_json = R"({"on":0})"}).text, StartsWith("argument"));
  EXPECT_EQ(RunProgram(second, {.args_json = R"({"on":false})"}).text,
            "runtime 4:10: `value` has no value: only a branch that was not taken assigns it\n"
            "  at f 4:10\n  at main 6:34");
}

TEST(Pipeline, ARegistryCanAnswerRequests) {
  OpRegistry ops;
  ops.SetHttpRequest(
      [](std::string_view) { return Result<std::string>(R"({"status":201,"body":""})"); });
  const auto program =
      Compiled({R"(main = () => { return httpRequest({ host: "a.example" }).status })"});
  Pools pools;
  EXPECT_EQ(*RunWithOps(program, {}, ops, pools, 0), "201");
}

TEST(Pipeline, ComposesRegisteredOpsIntoAProgram) {
  OpRegistry ops;
  ops.Register(
      {.name = "Crm.find", .fields = {"name"}, .static_fields = {"table"}, .runtime_ms = 30},
      [](std::string_view fields) { return Result(R"({"asked":)" + std::string(fields) + "}"); });
  Pipeline pipeline;
  const Pipeline::Wire lower =
      pipeline.Call("stringLower", {{"text", pipeline.Input("name", "string")}});
  const Pipeline::Wire found =
      pipeline.Call("Crm.find", {{"table", pipeline.Text("a\"b")}, {"name", lower}});
  const Pipeline::Wire list =
      pipeline.Array({pipeline.Number(-1e21), pipeline.Text("\r"), pipeline.Boolean(true)});
  const Result<Sources> sources =
      pipeline.Finish(pipeline.Record({{"found", pipeline.Field(found, "asked")},
                                       {"list", list},
                                       {"last", pipeline.Element(list, pipeline.Number(2))}}),
                      ops);
  ASSERT_TRUE(sources.ok());

  const Signature signature = SignatureOf(*sources);
  EXPECT_THAT(signature.tools, ElementsAre("Crm.find"));
  EXPECT_THAT(signature.data_flow[0].sources, ElementsAre("param:name"));
  EXPECT_THAT(signature.sources(), ElementsAre("tool:Crm.find"));
  EXPECT_EQ(signature.runtime_ms, 32);

  Pools pools;
  const Result<std::string> result =
      RunWithOps(Compiled(*sources), {.args_json = R"({"name":"ADA"})"}, ops, pools, 0);
  ASSERT_TRUE(result.ok()) << FormatFailure(result.failure());
  EXPECT_EQ(*result,
            R"({"found":{"table":"a\"b","name":"ada"},"list":[-1e+21,"\r",true],"last":true})");
  EXPECT_THAT(RunWithOps(Compiled(*sources), {.args_json = R"({"name":""})"}, {}, pools, 0)
                  .failure()
                  .message,
              HasSubstr("Nothing is registered to answer `Crm.find`"));
}

TEST(Pipeline, AStaticFieldTakesWhatHasALiteral) {
  OpRegistry ops;
  ops.Register({.name = "find", .static_fields = {"table"}}, nullptr);
  Pipeline constants;
  const auto outcome = [&](const Pipeline::Wire& table) {
    Pipeline pipeline = constants;
    return LinkOutcome(*pipeline.Finish(pipeline.Call("find", {{"table", table}}), ops));
  };
  EXPECT_EQ(outcome(constants.Text("a\n")), "linked");
  EXPECT_EQ(outcome(constants.Number(1.5)), "linked");
  EXPECT_EQ(outcome(constants.Boolean(false)), "linked");
  EXPECT_THAT(outcome(constants.Number(-1)), HasSubstr("must be a literal"));
  EXPECT_THAT(outcome(constants.Text("\r")), HasSubstr("must be a literal"));
}

TEST(Pipeline, NamesNeverBecomeCode) {
  const auto refused = [](const auto& build) {
    Pipeline pipeline;
    return !pipeline.Finish(build(pipeline), {}).ok();
  };
  EXPECT_TRUE(refused([](Pipeline& p) { return p.Input("a, b"); }));
  EXPECT_TRUE(refused([](Pipeline& p) { return p.Input("a", "string, b"); }));
  EXPECT_TRUE(refused([](Pipeline& p) { return p.Call("timestamp() + timestamp"); }));
  EXPECT_TRUE(refused([](Pipeline& p) { return p.Field(p.Input("a"), "b + 1"); }));
}

}  // namespace
}  // namespace sandglass::safescript
