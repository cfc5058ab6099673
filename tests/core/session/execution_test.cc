#include "core/session/execution.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <set>
#include <thread>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::vector<HostFunction> kFunctions = {
    {"Tools.search", true}, {"Tools.wait", false}, {"Crm.find", true}, {"Mail.send", true}};

class ExecutionTest : public testing::Test {
 protected:
  void Start(const std::string& source, Language language = Language::kSandScript) {
    host_ = TestEmbedder();
    execution_.emplace(CompileForTest(source, language), options_);
  }
  RunState Run(uint64_t fuel = kWholeRun) { return execution_->Run(pools_, host_, fuel); }
  void Answer(uint64_t id, std::string json) {
    ASSERT_TRUE(execution_->Answer({.call_id = id, .text = std::move(json)}));
  }
  void AddPolicy(Policy policy) {
    options_.policies.push_back(std::make_shared<Policy>(std::move(policy)));
  }

  // The result's JSON or the failure. Each call is answered with its own arguments.
  std::string Outcome(const std::string& source, Language language = Language::kSandScript) {
    Start(source, language);
    const Responder echo = [](const SeenCall& call) { return Reply{.text = call.args_json}; };
    return RunToEnd(*execution_, host_, echo) == RunState::kDone
               ? execution_->result_json()
               : FormatFailure(execution_->failure());
  }

  RunOptions options_ = {.host_functions = kFunctions};
  Pools pools_;
  TestEmbedder host_;
  std::optional<Execution> execution_;
};

TEST_F(ExecutionTest, RunsTheBenchmarkedRequest) {
  options_.args_json = ReadTestFile("bench/request/request.input.json");
  options_.host_functions = {
      {"Tools.getAccount", true}, {"Tools.getPolicy", true}, {"Tools.notify", true}};
  options_.collect_at_every_allocation = true;
  Start(ReadTestFile("bench/request/request.js"));
  const std::string replies[] = {R"({"name":"Acme GmbH","plan":"business","owner":"dana"})",
                                 R"({"hours":{"high":4,"normal":24,"low":72}})",
                                 R"({"id":"msg_20931"})"};
  const Responder respond = [&](const SeenCall& call) {
    return Reply{.text = replies[call.id - 1]};
  };
  ASSERT_EQ(RunToEnd(*execution_, host_, respond), RunState::kDone);
  EXPECT_THAT(ReadTestFile("bench/request/request.expected.json"),
              testing::StartsWith(execution_->result_json()));
  EXPECT_EQ(execution_->usage().calls, 3);
  EXPECT_EQ(execution_->usage().memory_bytes, 0);
}

TEST_F(ExecutionTest, SlicesChangeNeitherResultNorFuelAndMayRunOnAnyThread) {
  const std::string source =
      "const a = Array.from({ length: 300 }, (_, i) => (i * 7919) % 301);"
      "a.sort((x, y) => { try { if (x === y + 1) throw x; } catch {} return x - y; });"
      "return a.join().length + a[150];";
  const std::string whole = Outcome(source);
  const uint64_t fuel = execution_->usage().fuel;
  Start(source);
  int slices = 0;
  for (; execution_->state() == RunState::kRunnable; ++slices) {
    std::thread([&] {
      Pools pools;
      execution_->Run(pools, host_, 100);
    }).join();
  }
  EXPECT_GT(slices, 20);
  EXPECT_EQ(execution_->result_json(), whole);
  EXPECT_EQ(execution_->usage().fuel, fuel);
}

TEST_F(ExecutionTest, CallsBeyondTheCapWaitTheirTurnInOrder) {
  options_.quotas.calls_in_flight = 2;
  Start("const all = Promise.all([1, 2, 3].map(n => Tools.search(n))); Tools.wait(); return all;");
  EXPECT_EQ(Run(), RunState::kWaiting);
  EXPECT_EQ(host_.calls.size(), 2);
  EXPECT_FALSE(execution_->Answer({.call_id = 3}));
  Answer(2, "20");
  EXPECT_FALSE(execution_->Answer({.call_id = 2}));
  EXPECT_EQ(Run(), RunState::kWaiting);
  ASSERT_EQ(host_.calls.size(), 4);
  EXPECT_EQ(host_.calls[3].name, "Tools.wait");
  Answer(4, "");
  Answer(3, "30");
  Answer(1, "10");
  EXPECT_EQ(Run(), RunState::kDone);
  EXPECT_EQ(execution_->result_json(), "[10,20,30]");
  EXPECT_FALSE(execution_->Answer({.call_id = 1}));
}

TEST_F(ExecutionTest, ABadReplyFailsTheRun) {
  options_.quotas.reply_bytes = 10;
  const std::map<std::string, ErrorCode> replies = {{"{oops", ErrorCode::kArgument},
                                                    {"12345678901", ErrorCode::kLimit}};
  for (const auto& [reply, code] : replies) {
    for (const std::string call : {"await Tools.search()", "Tools.wait()"}) {
      Start("try { " + call + " } catch { return 'caught' }");
      Run();
      Answer(1, reply);
      ASSERT_EQ(Run(), RunState::kFailed);
      EXPECT_EQ(execution_->failure().code, code);
      EXPECT_THAT(execution_->failure().message, HasSubstr("reply to call 1"));
    }
  }
}

TEST_F(ExecutionTest, ATooLongReplyFromInsideOnCallNeverReachesTheProgram) {
  struct EagerHost : TestEmbedder {
    void OnCall(const HostCall& call) override {
      EXPECT_TRUE(execution->Answer({.call_id = call.id, .text = std::string(call.args_json)}));
    }
    Execution* execution = nullptr;
  } host;
  options_.quotas.reply_bytes = 10;
  Start("console.log(Tools.wait(1)); console.log(Tools.wait('much too long'))");
  host.execution = &*execution_;
  EXPECT_EQ(execution_->Run(pools_, host), RunState::kFailed);
  EXPECT_THAT(host.logs, ElementsAre("[ 1 ]"));
}

TEST_F(ExecutionTest, EachQuotaEndsTheRunUncaught) {
  options_.quotas = {.fuel = 3'000'000,
                     .memory_bytes = 1 << 20,
                     .calls = 5000,
                     .calls_in_flight = 1,
                     .result_bytes = 10'000,
                     .log_bytes = 100};
  const std::pair<std::string, std::string> cases[] = {
      {"for (;;);", "fuel"},
      {"setInterval(() => {}, 1000);", "fuel"},
      {"for (;;) setTimeout(() => {}, 1);", "memory"},
      {"const s = 'x'.repeat(9000); for (;;) Tools.search(s);", "memory"},
      {"const s = 'x'.repeat(9000); const f = () => Tools.wait(s, { toJSON: f }); f();", "memory"},
      {"for (;;) Tools.wait();", "limit"},
      {"for (;;) console.log('');", "limit"},
      {"Tools.wait('x'.repeat(10001));", "limit"},
      {"return 'x'.repeat(10001);", "limit"},
  };
  for (const auto& [body, code] : cases) {
    EXPECT_THAT(Outcome("try { " + body + " } catch { return 'caught' }"),
                testing::StartsWith(code))
        << body;
  }
}

TEST_F(ExecutionTest, CancellingRunsNoFinallyAndTellsWhereItStood) {
  for (const std::string work : {"for (;;);", "[1, 2].sort(() => Tools.wait());"}) {
    Start("try {\n" + work + "\n} finally { console.log('finally'); }");
    Run(1000);
    execution_->Cancel(pools_, ErrorCode::kDeadline, "Too late.");
    EXPECT_EQ(Run(), RunState::kFailed);
    EXPECT_THAT(FormatFailure(execution_->failure()), testing::StartsWith("deadline 2:"));
    EXPECT_THAT(host_.logs, IsEmpty());
  }
}

TEST_F(ExecutionTest, AStackIsHeldOnlyInsideACall) {
  StackBudget budget(4);
  Pools pools(&budget);
  const auto start = [&](const std::string& source) {
    Execution execution(CompileForTest(source), options_);
    execution.Run(pools, host_);
    return execution;
  };
  std::vector<Execution> executions;
  for (int i = 0; i < 10; ++i) executions.push_back(start("await Tools.search()"));
  EXPECT_EQ(budget.in_use(), 1);
  for (int i = 0; i < 3; ++i) executions.push_back(start("Tools.wait()"));
  EXPECT_EQ(executions.back().state(), RunState::kWaiting);
  EXPECT_EQ(start("1").failure().code, ErrorCode::kOverloaded);
  ASSERT_TRUE(executions.front().Answer({.call_id = 1}));
  EXPECT_EQ(executions.front().Run(pools, host_), RunState::kDone);
  executions.clear();
  EXPECT_EQ(budget.in_use(), 1);
}

TEST_F(ExecutionTest, TimersRunByDueTimeThenCreation) {
  Outcome(
      "const log = (text) => () => console.log(text);"
      "setTimeout(log('b'), 20); setTimeout(log('c'), 20); setTimeout(console.log, 10, 'a', 1);"
      "clearTimeout(setTimeout(log('never'), 5));"
      "let n = 0; const id = setInterval(() => { log('tick')(); if (++n == 2) clearInterval(id); "
      "}, 15);"
      "queueMicrotask(log('job'));");
  EXPECT_THAT(host_.logs, ElementsAre("job", "a 1", "tick", "b", "c", "tick"));
}

TEST_F(ExecutionTest, TheClockJumpsAfterTheResultButCallsKeepRealTime) {
  Start(
      "const start = Date.now();"
      "setTimeout(() => { console.log(Date.now() - start); Tools.search(); }, 60000); return 1;");
  EXPECT_EQ(Run(), RunState::kWaiting);
  EXPECT_THAT(host_.logs, ElementsAre("60000"));
  EXPECT_THAT(host_.calls, IsEmpty());
  EXPECT_EQ(execution_->wake_time_ms(), host_.now_ms + 60000);
  host_.now_ms += 60000;
  Run();
  Answer(1, "");
  EXPECT_EQ(Run(), RunState::kDone);
}

TEST_F(ExecutionTest, AnIntervalDoesNotMakeUpForALongPause) {
  Start("const id = setInterval(() => console.log('tick'), 1000); await Tools.search();");
  Run();
  host_.now_ms += 3'600'000;
  Run();
  EXPECT_THAT(host_.logs, ElementsAre("tick"));
  EXPECT_EQ(execution_->wake_time_ms(), host_.now_ms + 1000);
}

TEST_F(ExecutionTest, FailuresSayWhatToFix) {
  const std::pair<std::string, std::string> cases[] = {
      {"await Tools.serch(1)", "Did you mean Tools.search?"},
      {"await tools.search(1)", "Did you mean Tools?"},
      {"await search(1)", "Did you mean Tools.search?"},
      {"await Tools.frobnicate(1)", "are Tools.search, Tools.wait."},
      {"Tools.search(1).map(x => x)", "`await`"},
      {"Tools.search(1).items.length", "`await`"},
      {"JSON.parse(Tools.search(1))", "`await`"},
      {"'a'.toUppercase()", "is not a function. Did you mean toUpperCase?"},
      {"Object.entires({})", "Did you mean entries?"},
      {"({ items: [], next: 1 }).map(String)", "on an object with the keys items, next."},
      {"for (const item of { items: [] });", "is an object with the keys items."},
      {"new Set().map(String)", "It was called on a Set."},
      {"[7, 8].length()", "It is 2."},
      {"const o = { größe: 5 }; o.größe()", "It is 5."},
      {"[1].then(String)", "not a promise"},
      {"await sleep(5)", "setTimeout"},
      {"new Set<string>([])", "TypeScript"},
      {"throw new Error('a', { cause: new RangeError('b') })", "a. Caused by: RangeError: b"},
      {"await Promise.any([Promise.reject('x'), Promise.reject('y')])", "by: [ 'x', 'y' ]"},
      {"throw { code: 7 }", "Uncaught { code: 7 }"},
      {"Promise.reject(new RangeError('lost')); 1", "Unhandled rejection: RangeError: lost"},
      {"setTimeout(() => { throw new Error('late') }, 5)", "Error: late"},
      {"await new Promise(() => {})", "never settle"},
  };
  for (const auto& [source, mentions] : cases) {
    EXPECT_THAT(Outcome(source), AllOf(testing::StartsWith("runtime"), HasSubstr(mentions)));
  }
}

TEST_F(ExecutionTest, AFailureHasItsPlaceItsStackAndTheCallsMade) {
  Start(
      "await Crm.find('é'.repeat(500));\n"
      "function send() {\n"
      "  return Mail.send({ to: 1 });\n"
      "}\n"
      "await Promise.all([send(), Tools.search()]);");
  Run();
  Answer(1, "[1]");
  Run();
  ASSERT_TRUE(execution_->Answer({.call_id = 2, .is_error = true, .text = "denied"}));
  ASSERT_EQ(Run(), RunState::kFailed);
  const Failure& failure = execution_->failure();
  EXPECT_EQ(failure.message, "Error: denied");
  EXPECT_EQ(failure.source_line, "  return Mail.send({ to: 1 });");
  ASSERT_EQ(failure.stack.size(), 2);
  EXPECT_EQ(failure.stack[0].function, "send");
  EXPECT_EQ(failure.stack[1].location.line, 5);

  const std::vector<CallRecord> calls = execution_->CallsMade();
  ASSERT_EQ(calls.size(), 3);
  EXPECT_THAT(calls[0].args_json, testing::EndsWith("é…"));
  EXPECT_EQ(calls[0].reply, "[1]");
  EXPECT_EQ(calls[1].outcome, CallRecord::Outcome::kError);
  EXPECT_EQ(calls[2].outcome, CallRecord::Outcome::kUnanswered);
}

TEST_F(ExecutionTest, AThrownValueKeepsItsOriginThroughCleanups) {
  const std::string prelude = R"(function fail() { throw 'first' }
      function other() { try { throw 'second' } catch {} }
      function* items() { try { yield } finally { other() } })";
  for (const char* source : {
           "for (const item of [1]) fail()",
           "for (const item of items()) fail()",
           "for await (const item of items()) fail()",
           "const [item = fail()] = items()",
           "Array.from(items(), fail)",
           "try { fail() } finally {}",
           "try { fail() } finally { other(); await 0 }",
       }) {
    EXPECT_THAT(Outcome(prelude + "\n" + source),
                AllOf(testing::StartsWith("runtime 1:19: Uncaught first\n  at fail 1:19"),
                      HasSubstr(" 4:")))
        << source;
  }
}

TEST_F(ExecutionTest, SlowOperatorsCostMoreFuel) {
  const auto fuel_of = [&](const std::string& expression) {
    Outcome("const [huge, tiny, half] = [2 ** 1000, 2 ** -1000, 0.5];" + expression + "; return");
    return execution_->usage().fuel;
  };
  const uint64_t usual = fuel_of("huge * tiny");
  EXPECT_EQ(fuel_of("huge % tiny"), usual + 2000 / 32);
  EXPECT_EQ(fuel_of("7 % half"), usual);
  EXPECT_EQ(fuel_of("huge ** half"), usual + 3);
  EXPECT_EQ(fuel_of("half ** 2"), usual);
}

TEST_F(ExecutionTest, StackStopsCountingAsMemoryBetweenEvents) {
  options_.quotas.memory_bytes = 2'000'000;
  const std::string dive = "function dive(n) { return n ? dive(n - 1) + 1 : 0 } dive(9000);";
  const std::string allocate = "return new Uint8Array(1500000).length";
  EXPECT_THAT(Outcome(dive + allocate), testing::StartsWith("memory"));
  for (const std::string delay : {"0", "1"}) {
    const std::string wait = "await new Promise((wake) => setTimeout(wake, " + delay + "));";
    EXPECT_EQ(Outcome(dive + wait + allocate), "1500000");
  }
}

TEST_F(ExecutionTest, AFailureQuotesLittleOfALongSource) {
  const std::string word(100'000, 'x');
  for (const std::string& source : {
           "'a." + word + "'()",
           "(function " + word + "() { null.x })()",
           "class A extends function () { return args } { #" + word + "() {} } new A, new A",
       }) {
    const std::string outcome = Outcome(source);
    EXPECT_THAT(outcome, HasSubstr("TypeError"));
    EXPECT_LT(outcome.size(), 5000);
  }
}

TEST_F(ExecutionTest, EachCallInAStackHasItsOwnPlace) {
  EXPECT_EQ(Outcome("function b() { a() } function a() { c() }\r\n"
                    "function c() { throw 'é' } b()"),
            "runtime 2:16: Uncaught é\n  at c 2:16\n  at a 1:37\n  at b 1:16\n  at  2:28");
}

TEST_F(ExecutionTest, AMalformedRequestIsRefusedBeforeItRuns) {
  for (const std::string name : {"", "a..b", "a.", "a b", "Tools"}) {
    options_.host_functions = {{"Tools.search"}, {name}};
    EXPECT_THAT(Outcome("1"), testing::StartsWith("argument")) << name;
  }
  options_ = {.args_json = "{oops"};
  EXPECT_THAT(Outcome("1"), HasSubstr("arguments are not JSON"));
  options_ = {.host_functions = kFunctions, .refuse_warnings = true};
  EXPECT_THAT(Outcome("await Mail.send(); Tools.serch()"), HasSubstr("Tools.search"));
  EXPECT_THAT(host_.calls, IsEmpty());
}

TEST_F(ExecutionTest, BindingOneMethodOfABuiltInKeepsTheOthers) {
  options_.host_functions = {{"console.log"}, {"Math.clamp"}};
  EXPECT_EQ(Outcome("console.warn('w'); return [console.log(1), Math.clamp(Math.abs(-2))]"),
            "[[1],[2]]");
  EXPECT_THAT(host_.logs, ElementsAre("w"));
}

TEST_F(ExecutionTest, AToolThatAnyPolicyForbidsRefusesTheProgramBeforeItsFirstEffect) {
  AddPolicy({});
  AddPolicy({.allowed_tools = {{"Tools.*", "Crm.find"}}});
  EXPECT_EQ(Outcome("return Crm.find(1)"), "[1]");
  EXPECT_THAT(Outcome("await Crm.find(1); await Mail.send(2)"), testing::StartsWith("policy"));
  EXPECT_THAT(host_.calls, IsEmpty());
}

TEST_F(ExecutionTest, ASinkClosesOnceItsForbiddenSourceIsSeen) {
  AddPolicy({.forbidden_flows = {{"tool:Crm.*", "tool:Mail.send"},
                                 {"env:timestamp", "return"},
                                 {"param:token", "tool:Tools.*"}}});
  EXPECT_EQ(Outcome("const p = Crm.find(1); await Mail.send(2); return p"), "[1]");
  EXPECT_THAT(Outcome("await Crm.find(1); try { await Mail.send(2) } catch {}"),
              AllOf(testing::StartsWith("policy"), HasSubstr("tool:Crm.find -> tool:Mail.send")));
  EXPECT_EQ(host_.calls.size(), 1);
  EXPECT_THAT(Outcome("Date.now()"), HasSubstr("env:timestamp -> return"));
  EXPECT_EQ(Outcome("Tools.wait()"), "[]");
  options_.args_json = R"({"token":"t"})";
  EXPECT_THAT(Outcome("Tools.wait()"), HasSubstr("param:token -> tool:Tools.wait"));
}

TEST_F(ExecutionTest, ArgumentsOfAnyShapeAreASource) {
  AddPolicy({.forbidden_flows = {{"param:*", "return"}}});
  for (const char* json : {R"("text")", "42", "false", "[1]", R"({"a":1})"}) {
    options_.args_json = json;
    EXPECT_THAT(Outcome("args"), testing::StartsWith("policy")) << json;
  }
  for (const char* json : {"{}", "null"}) {
    options_.args_json = json;
    EXPECT_EQ(Outcome("args"), json);
  }
}

TEST_F(ExecutionTest, AFlowRuleKeepsOnlyTheStartOfALongKey) {
  AddPolicy({.forbidden_flows = std::vector<ForbiddenFlow>(5000, {"*", "return"})});
  options_.args_json = "{\"" + std::string(150'000, 'k') + "\":1}";
  EXPECT_THAT(Outcome("1"), HasSubstr("param:" + std::string(294, 'k') + "… -> return"));
}

TEST_F(ExecutionTest, FlowRulesPayForTheBytesThatTheySearch) {
  AddPolicy({.forbidden_flows = std::vector<ForbiddenFlow>(100, {"*ab*", "return"})});
  options_.args_json = "{\"" + std::string(10'000, 'a') + "\":1}";
  EXPECT_EQ(Outcome("1"), "1");
  EXPECT_GT(execution_->usage().fuel, 500'000);
  options_.args_json = "{\"" + std::string(100'000, 'a') + "\":1}";
  EXPECT_THAT(Outcome("1"), AllOf(testing::StartsWith("limit"), HasSubstr("Checking the policy")));
}

TEST_F(ExecutionTest, CheckingToolsHasOneBudgetForAllFunctionsAndPolicies) {
  options_.host_functions.clear();
  for (int i = 0; i < 100; ++i) {
    options_.host_functions.push_back({std::string(250, 'a') + std::to_string(i)});
  }
  std::vector<std::string> patterns(60, "*ab*");
  patterns.emplace_back("*");
  AddPolicy({.allowed_tools = patterns});
  EXPECT_EQ(Outcome("1"), "1");
  AddPolicy({.allowed_tools = patterns});
  EXPECT_THAT(Outcome("1"), AllOf(testing::StartsWith("limit"), HasSubstr("Checking the policy")));
}

TEST_F(ExecutionTest, SecretsStayOutOfLogsAndFailures) {
  options_.args_json = R"({"key":"s3\"cret","login":{"pin":90210},"user":"ann"})";
  AddPolicy({.secrets = {{"key"}, {"login"}}});
  const std::string failure = Outcome(
      "console.log(args.user, args.key, JSON.stringify(args.key), args.login);"
      "await Tools.search(btoa(args.key)); throw new TypeError('bad ' + btoa(args.key));");
  EXPECT_THAT(host_.logs, ElementsAre(R"(ann [redacted] "[redacted]" { pin: [redacted] })"));
  EXPECT_THAT(failure, AllOf(HasSubstr("TypeError: [redacted]"), Not(HasSubstr("czMiY3JldA"))));
  EXPECT_EQ(host_.calls[0].args_json, R"(["czMiY3JldA=="])");
  EXPECT_EQ(execution_->CallsMade()[0].args_json, "[redacted]");
  EXPECT_EQ(execution_->CallsMade()[0].reply, "[redacted]");
  EXPECT_THAT(Outcome("throw new Error('no such user')"), HasSubstr("Error: no such user"));

  options_.args_json = R"({"key":"it's\u001b\"\n`"})";
  Outcome("console.log([args.key])");
  EXPECT_THAT(host_.logs, ElementsAre("[ '[redacted]' ]"));
  options_.args_json = R"({"key":"hunter2" oops})";
  EXPECT_THAT(Outcome("1"), AllOf(HasSubstr("not JSON"), Not(HasSubstr("ter2"))));
}

TEST_F(ExecutionTest, ASecretWithNothingToSearchForStillHidesWhatDerivesFromIt) {
  AddPolicy({.secrets = {{"token", {"a.example"}}}});
  options_.args_json = R"({"token":{"pin42":true}})";
  EXPECT_EQ(Outcome("await Crm.find(args.token); throw Object.keys(args.token)[0] + '!'"),
            "runtime 1:29: Uncaught [redacted] (it may derive from a secret)\n  at  1:29");
  EXPECT_EQ(execution_->CallsMade().at(0).args_json, "[redacted]");

  options_.args_json = R"({"token":true})";
  Start(R"(main = (token: boolean) => {
             return httpRequest({ host: "a.example", method: "POST", body: jsonStringify({ value: token }).text }) })",
        Language::kSafescript);
  ASSERT_EQ(Run(), RunState::kWaiting) << FormatFailure(execution_->failure());
  EXPECT_EQ(execution_->CallsMade().at(0).args_json, "[redacted]");
}

TEST_F(ExecutionTest, OnlyTheLongKeysOfASecretAreRedacted) {
  AddPolicy({.secrets = {{"token"}}});
  options_.args_json = R"({"token":{"sk-live-ABCDEF12":true,"fifteen_letters":null}})";
  Outcome("console.log(args.token)");
  EXPECT_THAT(host_.logs, ElementsAre("{ '[redacted]': true, fifteen_letters: null }"));
}

TEST_F(ExecutionTest, ASecretIsRedactedBeforeItIsEscapedOrCut) {
  AddPolicy({.secrets = {{"token"}}});
  const auto logged = [&](const std::string& token_json, const std::string& values) {
    options_.args_json = R"({"token":")" + token_json + R"("})";
    Outcome("const token = args.token; console.log(" + values + ")");
    return host_.logs.at(0);
  };
  EXPECT_EQ(logged(R"(it's\\a-secret)", "{ a: '\"`' + token }"), "{ a: '\"`[redacted]' }");
  EXPECT_EQ(logged(R"(it's\\a-secret)", "{ [token]: 1 }"), "{ '[redacted]': 1 }");
  EXPECT_EQ(logged(std::string(9996, 'k'), "{ a: 'Bearer ' + token }"),
            "{ a: 'Bearer [redacted]' }");
  EXPECT_EQ(logged(R"(BEGIN\nkey)", "{ body: JSON.stringify({ key: token }) }"),
            R"({ body: '{"key":"[redacted]"}' })");
  EXPECT_EQ(logged(R"(BEGIN\nkey)", "'%j', JSON.stringify(token)"), R"("\"[redacted]\"")");
  EXPECT_EQ(logged("50%%of%sit", "token, 1"), "[redacted] 1");
  EXPECT_EQ(logged("act", "[token]"), "[ '[redacted]' ]");
  EXPECT_EQ(logged("s", "'%s: %d', 'cart', 3"), "cart: 3");
}

TEST_F(ExecutionTest, TheSpellingsOfASecretDoNotCountTowardsItsSize) {
  AddPolicy({.secrets = {{"lines"}}});
  std::string lines = R"("line\n0")";
  for (int i = 1; i < 1000; ++i) lines += R"(,"line\n)" + std::to_string(i) + '"';
  options_.args_json = R"({"lines":[)" + lines + "]}";
  EXPECT_EQ(Outcome("args.lines.length"), "1000");
}

TEST_F(ExecutionTest, ThePreviewOfAReplyIsNotCutInsideASecret) {
  AddPolicy({.secrets = {{"key"}}});
  options_.args_json = R"({"key":"hunter2-hunter3"})";
  const auto preview_after = [&](const std::string& start) {
    Start(R"(main = (key: string) => { return httpRequest({ host: "a.example", path: "/" }) })",
          Language::kSafescript);
    Run();
    Answer(1, start + R"(hunter2-hunter3 and more"})");
    Run();
    return execution_->CallsMade().at(0).reply;
  };
  std::string start = R"({"status":200,"body":")";
  start.resize(185, '.');
  EXPECT_EQ(preview_after(start), start + "[redacted]…");
  start += '.';
  EXPECT_EQ(preview_after(start), start + "…");
}

TEST_F(ExecutionTest, RefusalsQuoteDataOnlyInARunWithoutSecrets) {
  const auto expect_hidden = [&](const std::string& source, Language language) {
    options_ = {.args_json = R"({"key":"HUNTER2"})"};
    EXPECT_THAT(Outcome(source, language), HasSubstr("hunter2"));
    AddPolicy({.secrets = {{"key"}}});
    EXPECT_THAT(Outcome(source, language),
                AllOf(HasSubstr("may derive"), Not(HasSubstr("hunter2"))));
    EXPECT_NE(execution_->failure().code, ErrorCode::kRuntime) << source;
  };
  for (const std::string use :
       {"(1).toLocaleString(lower)", "(1).toLocaleString('en', { numberingSystem: '\"' + lower })",
        "new Date(0).toLocaleString('en', { timeZone: lower })", "new TextDecoder(lower)",
        "new RegExp(lower + '(?i:a)')", "new RegExp(lower + '('.repeat(300))"}) {
    expect_hidden("const lower = args.key.toLowerCase(); " + use, Language::kSandScript);
  }
  expect_hidden(R"js(main = (key: string) => {
    return stringRegex({ text: "", pattern: stringLower(key).result + "(?i:a)" }) })js",
                Language::kSafescript);
  EXPECT_THAT(Outcome("new URL('file:///a')"), HasSubstr("work on the path as a string"));
}

TEST_F(ExecutionTest, SafescriptIsCheckedBeforeAnyEffect) {
  const std::string source = R"(
    main = (key: string) => {
      reply = httpRequest({ host: "api.example.com", method: "POST", path: "/", body: key })
      return 1
    }
    fresh = () => { return randomBytes({ length: 8 }) })";
  options_ = {.args_json = R"({"key":1})"};
  EXPECT_THAT(Outcome(source, Language::kSafescript), testing::StartsWith("argument"));
  options_ = {.journal = true, .function = "fresh"};
  EXPECT_THAT(Outcome(source, Language::kSafescript), HasSubstr("cannot have a journal"));
  options_ = {.args_json = R"({"key":"k"})"};
  Start(source, Language::kSafescript);
  Run();
  EXPECT_EQ(host_.calls.at(0).name, "httpRequest");
  Answer(1, R"({"status":200,"body":""})");
  EXPECT_EQ(Run(), RunState::kDone);
  AddPolicy({.secrets = {{"key", {"other.example.com"}}}});
  EXPECT_THAT(Outcome(source, Language::kSafescript), testing::StartsWith("policy"));
  EXPECT_THAT(host_.calls, IsEmpty());
}

TEST_F(ExecutionTest, SafescriptHidesOnlyWhatDerivesFromASecret) {
  options_ = {.args_json = R"({"key":"hunter2"})"};
  AddPolicy({.secrets = {{"key", {"*.example"}}}});
  const auto fail_with = [&](const std::string& statement) {
    Start(R"(main = (key: string) => {
               code = base64urlEncode({ text: key }).encoded
               httpRequest({ host: "open.example", path: "/status" })
               token = httpRequest({ host: "auth.example", method: "POST", body: code })
               httpRequest({ host: "api.example", subdomain: "eu", method: "POST", body: token.body })
               )" +
              statement + "\n return 1 }",
          Language::kSafescript);
    RunToEnd(*execution_, host_,
             [](const SeenCall&) { return Reply{.text = R"({"status":200,"body":"t"})"}; });
    return execution_->state() == RunState::kFailed ? execution_->failure().message : "done";
  };
  EXPECT_THAT(fail_with("assert({ condition: false, message: code })"), HasSubstr("[redacted]"));
  EXPECT_THAT(fail_with("x = jsonParse({ text: code })"), HasSubstr("[redacted]"));
  EXPECT_THAT(fail_with("x = -token.body"), HasSubstr("a number"));
  EXPECT_EQ(fail_with(R"(assert({ condition: false, message: "no luck" }))"), "no luck");
  const std::vector<CallRecord> calls = execution_->CallsMade();
  EXPECT_THAT(calls.at(0).args_json, HasSubstr("/status"));
  EXPECT_EQ(calls.at(1).args_json, "[redacted]");
  EXPECT_EQ(calls.at(1).reply, "[redacted]");
  EXPECT_EQ(calls.at(2).args_json, "[redacted]");
}

TEST(Program, ItsIdCoversEverythingThatWasSent) {
  const ProgramSource sources[] = {
      {.text = "1"},
      {.text = "1 "},
      {.text = "1", .typescript = true},
      {.language = Language::kSafescript, .text = "1"},
      {.language = Language::kSafescript, .text = "1", .modules = {{"a", "bc"}}},
      {.language = Language::kSafescript, .text = "1", .modules = {{"ab", "c"}}},
      {.language = Language::kSafescript, .text = "1", .ops = {{"op", {"x"}, {}}}},
      {.language = Language::kSafescript, .text = "1", .ops = {{"op", {}, {"x"}}}},
  };
  std::set<std::string> ids;
  for (const ProgramSource& source : sources) ids.insert(ProgramId(source));
  EXPECT_EQ(ids.size(), std::size(sources));
}

TEST(Program, CosmeticVariantsShareCodeButKeepTheirOwnNames) {
  struct Cache : CodeCache {
    std::shared_ptr<const Module> Find(const std::string& key) override { return modules[key]; }
    void Insert(const std::string& key, std::shared_ptr<const Module> module, size_t) override {
      modules[key] = std::move(module);
    }
    std::map<std::string, std::shared_ptr<const Module>> modules;
  } cache;
  const auto compile = [&](std::string text) {
    return *Program::Compile({.language = Language::kSafescript, .text = std::move(text)}, &cache);
  };
  const auto first = compile("main = (a: number, b: number) => { return a - b }");
  const auto second = compile("// swapped\nmain = (b: number, a: number) => {\n return b - a\n}");
  EXPECT_EQ(&first->module(), &second->module());
  Execution execution(second, {.args_json = R"({"a":1,"b":10})"});
  TestEmbedder host;
  ASSERT_EQ(RunToEnd(execution, host), RunState::kDone);
  EXPECT_EQ(execution.result_json(), "9");
}

}  // namespace
}  // namespace sandglass
