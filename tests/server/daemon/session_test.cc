// Sessions, driven over Execute.

#include <gtest/gtest.h>

#include "tests/server/daemon/harness.h"

namespace sandglass::server {
namespace {

using testing::Contains;

const std::string kTenant = "[tenants.default]\nanonymous = true\n";

class Sessions : public testing::Test {
 protected:
  void Open(const std::string& other_fields = "") {
    stream_.Send(1, "start { session: true " + other_fields + " }");
  }

  // Returns the command's result, having put the frames before it into `seen_`.
  v1::CommandResult Do(const std::string& command) {
    stream_.Send(1, "command { command_id: " + std::to_string(++commands_) + " " + command + " }");
    v1::ServerFrame frame;
    while (!(frame = stream_.Next()).has_command_result()) {
      if (frame.has_failed() || frame.execution_id() == 0) {
        throw std::runtime_error("the session has ended: " + frame.ShortDebugString());
      }
      seen_.push_back(frame);
    }
    EXPECT_EQ(frame.command_result().command_id(), commands_);
    return frame.command_result();
  }

  v1::CommandResult Parse(const std::string& source) { return Do("parse: '" + source + "'"); }
  v1::RunResult Run(int fuel = 1000) {
    return Do("run { fuel: " + std::to_string(fuel) + " }").run();
  }
  std::string Get(const std::string& name) { return Do("get: '" + name + "'").value().json(); }

  TestServer server_{kTenant};
  TestStream stream_ = server_.Client().Execute();
  uint64_t commands_ = 0;
  std::vector<v1::ServerFrame> seen_;
};

TEST_F(Sessions, ParseRunAndState) {
  Open("quotas { memory_bytes: 1048576 }");
  const v1::ParseResult parsed = Parse("let x = 1 + 2").parse();
  EXPECT_EQ(parsed.start_index(), 0);
  EXPECT_GT(parsed.instructions(), 0);
  const v1::RunResult result = Run();
  EXPECT_EQ(result.status(), v1::SESSION_STATUS_DONE);
  EXPECT_THAT(result.fuel_remaining(), testing::AllOf(testing::Gt(900), testing::Lt(1000)));
  const v1::SessionState state = Do("state {}").state();
  EXPECT_THAT(state, Has("status: SESSION_STATUS_DONE scope { name: 'x' value { json: '3' } }"));
  EXPECT_EQ(state.instruction_count(), parsed.instructions());

  EXPECT_EQ(Parse("let greeting = `hello` + x").parse().start_index(), parsed.instructions());
  Run();
  EXPECT_EQ(Get("greeting"), "\"hello3\"");
  EXPECT_FALSE(Do("get: 'nothing'").has_value());
}

TEST_F(Sessions, AReloadThatKeepsThePolicyDisturbsNothing) {
  Open();
  Parse("let x = 1");
  ASSERT_FALSE(server_.Reconfigure(kTenant + "policy = {}"));
  EXPECT_EQ(Run().status(), v1::SESSION_STATUS_DONE);
  stream_.Send(1, "cancel {}");
  ASSERT_THAT(stream_.Next(), Has("failed { failure { code: 'cancelled' } }"));

  const std::string strict = kTenant + "policy.secrets = [{ parameter = 'token' }]\n";
  ASSERT_FALSE(server_.Reconfigure(strict));
  Open();
  for (const std::string& config : {strict, strict + "run.fuel = 1"}) {
    Parse("let y = 2");
    ASSERT_FALSE(server_.Reconfigure(config));
    EXPECT_EQ(Run().status(), v1::SESSION_STATUS_DONE);
  }
}

TEST_F(Sessions, NoCodeIsAddedOrRunUnderAPolicyThatHasChanged) {
  const std::pair<std::string, std::string> changes[] = {{"policy.tools = ['A.*']", "parse: '1'"},
                                                         {"policy.tools = ['B.*']", "run {}"},
                                                         {"", "bind { name: 'B.get' }"}};
  for (const auto& [policy, command] : changes) {
    Open();
    Parse("let x = 1");
    Run();
    ASSERT_FALSE(server_.Reconfigure(kTenant + policy));
    EXPECT_EQ(Get("x"), "1");
    stream_.Send(1, "command { " + command + " }");
    const v1::Failure failure = stream_.Next().failed().failure();
    ASSERT_EQ(failure.code(), "policy") << command;
    EXPECT_THAT(failure.message(), testing::HasSubstr("Open or resume it again"));
  }
}

TEST_F(Sessions, OneThatIsResumedGoesOnUnderTheNewPolicy) {
  const std::string fields = "journal: true host_functions { name: 'Mail.send' }";
  Open(fields);
  Parse("let x = 1");
  Run();
  ASSERT_FALSE(server_.Reconfigure(kTenant + "policy.tools = []"));
  stream_.Send(1, "command { run {} }");
  ASSERT_THAT(stream_.Next(), Has("failed { failure { code: 'policy' } }"));

  auto snapshot = FromText<v1::Snapshot>("version: 1 start { session: true " + fields + " }");
  for (const v1::ServerFrame& frame : seen_) {
    snapshot.mutable_journal()->MergeFrom(frame.journal().entries());
  }
  stream_.Send(1, "resume { " + snapshot.ShortDebugString() + " }");
  EXPECT_EQ(Get("x"), "1");
  Parse("Mail.send()");
  EXPECT_THAT(Run().error().message(), testing::HasSubstr("does not allow the tool Mail.send"));
}

TEST_F(Sessions, FuelPausesAcrossSlices) {
  Open();
  Parse("let n = 0; while (true) n++");
  EXPECT_THAT(Run(100), Has("status: SESSION_STATUS_RUNNING pause: PAUSE_REASON_FUEL"));
  Run(200'000);
  EXPECT_NEAR(Do("state {}").state().usage().fuel(), 200'100, 100);
  EXPECT_GT(std::stoi(Get("n")), 10'000);
}

TEST_F(Sessions, ABadChunkOrCommandChangesNothing) {
  Open("quotas { source_bytes: 20 }");
  Parse("let x = 1");
  EXPECT_THAT(Parse("let y = ("), Has("failure { code: 'syntax' }"));
  EXPECT_THAT(Parse("let y = 1 + 2 + 3 + 4 + 5"), Has("failure { code: 'limit' }"));
  for (const char* command : {"", "answer { call_id: 1 }", "set_instruction: 999", "bind {}"}) {
    EXPECT_THAT(Do(command), Has("failure { code: 'argument' }")) << command;
  }
  Parse("null.x");
  EXPECT_THAT(Run(), Has("status: SESSION_STATUS_ERROR error { code: 'runtime' }"));
  Parse("x += 1");
  EXPECT_EQ(Run().status(), v1::SESSION_STATUS_DONE);
  EXPECT_EQ(Get("x"), "2");
}

TEST_F(Sessions, ResetKeepsTheCodeAndResetCodeDropsIt) {
  Open();
  Parse("let x = 10");
  Run();
  Do("reset {}");
  EXPECT_EQ(Get("x"), "");
  Run();
  EXPECT_EQ(Get("x"), "10");
  Do("reset_code {}");
  EXPECT_EQ(Do("state {}").state().instruction_count(), 0);
  EXPECT_TRUE(Parse("let x = 11").has_parse());
}

TEST_F(Sessions, GcReportsWhatItFreed) {
  Open();
  Parse("let big = Array.from({length: 500}, (_, i) => ({i})); big = null");
  Run(100'000);
  const v1::GcStats stats = Do("gc {}").gc();
  EXPECT_LT(stats.bytes_after(), stats.bytes_before());
}

TEST_F(Sessions, FfiPausesForAResultOrAnError) {
  Open("host_functions { name: 'Timer.now' }");
  Do("bind { name: 'Math2.clamp' }");
  Parse(
      "let a = Math2.clamp(15, 0, 10), b; try { Timer.now() } catch (e) { b = e.message } "
      "Console.log(a)");
  EXPECT_THAT(Run(), Has(R"(status: SESSION_STATUS_FFI
                            request { call_id: 1 name: 'Math2.clamp' args_json: '[15,0,10]' })"));
  EXPECT_THAT(seen_, Contains(Has("call { call_id: 1 }")));
  Do("answer { call_id: 1 value_json: '10' }");
  EXPECT_THAT(Run(), Has("request { call_id: 2 name: 'Timer.now' }"));
  stream_.Send(1, "reply { call_id: 2 error: 'denied' }");
  EXPECT_EQ(Run().status(), v1::SESSION_STATUS_DONE);
  EXPECT_EQ(Get("b"), "\"denied\"");
  EXPECT_THAT(seen_, Contains(Has("log { text: '10' }")));
}

TEST_F(Sessions, InstructionsMapToSourceAndCanBeJumpedTo) {
  Open();
  const uint32_t count = Parse("let x = 10; x += 1").parse().instructions();
  const v1::Instructions all = Do("instructions { count: 4000000000 }").instructions();
  ASSERT_EQ(all.instructions_size(), count);
  EXPECT_NE(all.instructions(0).opcode(), "");
  Run();

  const v1::Instructions second = Do("instructions_for_range { start: 12 end: 18 }").instructions();
  const auto target = std::find_if(second.instructions().begin(), second.instructions().end(),
                                   [](const auto& one) { return one.is_jump_target(); });
  ASSERT_NE(target, second.instructions().end());
  EXPECT_FALSE(Do("set_instruction: " + std::to_string(target->index())).has_failure());
  Run();
  EXPECT_EQ(Get("x"), "12");
}

TEST_F(Sessions, AListOfLongInstructionsEndsEarly) {
  Open();
  std::string call = "a(a";
  for (int i = 0; i < 200; ++i) call += ",a";
  std::string source = "(function (a) {";
  for (int i = 0; i < 2000; ++i) source += call + ");";
  const uint32_t count = Parse(source + "})").parse().instructions();
  const v1::Instructions first = Do("instructions { count: 10000 }").instructions();
  EXPECT_GT(first.instructions_size(), 100);
  EXPECT_LT(first.instructions_size(), std::min(count, 10'000U));
}

TEST_F(Sessions, BreakpointsStepsAndLocals) {
  Open();
  Parse(R"(function f(a) {\n  const b = a * 2;\n  return b;\n}\nlet r = f(4);\nr++)");
  Do("set_breakpoints { breakpoints { line: 3 } }");
  EXPECT_EQ(Run().pause(), v1::PAUSE_REASON_BREAKPOINT);
  const v1::DebugFrame frame = Do("state {}").state().frames().at(0);
  EXPECT_THAT(frame, Has("function: 'f' location { line: 3 }"));
  EXPECT_THAT(frame.locals(), Contains(Has("name: 'b' value { json: '8' }")));
  EXPECT_EQ(Do("run { step: STEP_MODE_OUT }").run().pause(), v1::PAUSE_REASON_STEP);
  EXPECT_EQ(Get("r"), "8");
}

TEST_F(Sessions, TooManyBreakpointsAreRefused) {
  Open();
  std::string breakpoints;
  for (int i = 0; i < 10'001; ++i) breakpoints += "breakpoints { line: 1 } ";
  EXPECT_THAT(Do("set_breakpoints { " + breakpoints + "}"), Has("failure { code: 'limit' }"));
}

TEST_F(Sessions, CodeThatHasNotRunIsReportedAsMemory) {
  Open();
  Parse("/*" + std::string(100'000, ' ') + "*/");
  EXPECT_GT(Do("state {}").state().memory_bytes(), 100'000);
}

TEST_F(Sessions, AQuotaEndsTheSession) {
  Open("quotas { fuel: 50000 }");
  Parse("while (true) {}");
  EXPECT_THAT(Do("run {}").run(), Has("status: SESSION_STATUS_ERROR error { code: 'fuel' }"));
  EXPECT_THAT(stream_.Next(), Has("failed { failure { code: 'fuel' } }"));
}

TEST_F(Sessions, AJournalledSessionResumes) {
  Open("journal: true");
  Parse("let x = Math.random(); let n = 0; while (n < 1000) n++");
  Run(500);
  const std::string x = Get("x");
  const std::string n = Get("n");
  stream_.Send(1, "cancel {}");
  EXPECT_THAT(stream_.Next(), Has("failed { failure { code: 'cancelled' } }"));

  auto snapshot = FromText<v1::Snapshot>("version: 1 start { session: true journal: true }");
  for (const v1::ServerFrame& frame : seen_)
    snapshot.mutable_journal()->MergeFrom(frame.journal().entries());
  stream_.Send(1, "resume {" + snapshot.ShortDebugString() + "}");
  EXPECT_EQ(Get("x"), x);
  EXPECT_EQ(Get("n"), n);
  Run(100'000);
  EXPECT_EQ(Get("n"), "1000");
}

}  // namespace
}  // namespace sandglass::server
