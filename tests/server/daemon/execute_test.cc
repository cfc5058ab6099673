// Compile, Run and Execute, for one tenant.

#include <google/protobuf/descriptor.pb.h>
#include <gtest/gtest.h>

#include <map>
#include <thread>

#include "server/embedded/embedded_service.h"
#include "tests/server/daemon/harness.h"
#include "tests/server/daemon/requests.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

constexpr char kEndlessFuel[] = "[tenants.a]\nanonymous = true\nrun.fuel = 'unlimited'\n";

class Server : public testing::Test {
 protected:
  // Nothing but cached programs may be left, and the server must still work.
  void TearDown() override {
    EXPECT_TRUE(Eventually([&] {
      return server_.Metric("active_runs") == 0 && server_.Metric("open_streams") == 0 &&
             server_.Metric("memory_bytes") <= server_.Metric("cache_bytes");
    }));
    EXPECT_EQ(client_.Run(Script("1+2")).result_json(), "3");
  }

  TestServer server_;
  TestClient client_ = server_.Client();
};

TEST_F(Server, RunGivesTheResultTheLogsAndAnId) {
  const v1::RunResponse response = client_.Run(
      Script("console.warn('é', args.n); ({b: args.n, a: 1})") + "args_json: '{\"n\":2}'");
  EXPECT_THAT(response, Has(R"(result_json: '{"b":2,"a":1}'
                               logs { text: 'é 2' level: LOG_LEVEL_WARN })"));
  EXPECT_GT(response.usage().fuel(), 0);
  EXPECT_THAT(client_.Run("program { id: '" + response.program_id() + "' } args_json: '{\"n\":5}'"),
              Has(R"(result_json: '{"b":5,"a":1}')"));
  EXPECT_EQ(server_.Metric("cache_hits_total", "exact"), 1);
  EXPECT_EQ(server_.Metric("runs_total", "\"ok\""), 2);
  EXPECT_TRUE(client_.IsServing());
}

TEST(Reflection, ServesJsonNames) {
  google::protobuf::DescriptorProto served;
  v1::RunResponse::descriptor()->CopyTo(&served);
  EXPECT_EQ(served.field(0).json_name(), "resultJson");
}

TEST_F(Server, BadRequestsGetTheirCodes) {
  const std::pair<std::string, std::string> cases[] = {
      {Script("let = ;"), "syntax"},
      {Script("throw new Error('no')"), "runtime"},
      {Script("1") + "args_json: '{'", "argument"},
      {Script("while (true) {}") + "quotas { fuel: 100000 }", "fuel"},
      {Script("const a = []; for (;;) a.push([a.length])") + "quotas { memory_bytes: 1000000 }",
       "memory"},
      {Script("await new Promise(r => setTimeout(r, 1e6))") + "quotas { deadline_ms: 20 }",
       "deadline"},
      {Script("1 + 1") + "quotas { source_bytes: 4 }", "limit"},
      {Script("'x'.repeat(100)") + "quotas { result_bytes: 50 }", "limit"},
      {Script("Tools.serch()") + "refuse_warnings: true", "check"},
      {Script("1") + "policy { forbidden_flows { source: 'Crm.*' sink: 'tool:x' } }", "argument"},
      {Script("1") + "policy { forbidden_flows { source: 'env:time' sink: '*' } }", "argument"},
      {Script("1") + "policy { secrets { parameter: '*oken' } }", "argument"},
      {"program { source: '1' }", "argument"},
      {"", "argument"},
      {"program { id: 'unheard of' }", "unknown_program"},
      {Safescript("main = (n: number) => { return n }") + R"(args_json: '{"n":"x"}')", "argument"},
      {Safescript("main = () => { return 1 }") + "function: 'other'", "argument"},
      {Safescript(kFetch) + R"(args_json: '{"path":"/"}' policy { hosts {} })", "policy"},
      {Safescript(kFetch) + R"(args_json: '{"path":"/"}')", "cancelled"},
  };
  for (const auto& [request, code] : cases) {
    const v1::Failure failure = client_.Run(request).failure();
    EXPECT_EQ(failure.code(), code) << request << failure.message();
    EXPECT_FALSE(failure.retryable());
  }
}

TEST_F(Server, AFailureHasItsPlaceAndTheCallsMade) {
  TestStream stream = client_.Execute();
  stream.Send(1, Start("Tools.block(1);\nTools.get(2);\nnull.x"));
  EXPECT_THAT(stream.Next(), Has("call { call_id: 1 name: 'Tools.block' blocking: true }"));
  stream.Send(1, "reply { call_id: 1 value_json: '7' }");
  EXPECT_THAT(stream.Next(), Has("call { call_id: 2 args_json: '[2]' }"));
  EXPECT_THAT(stream.Next(), Has(R"(failed {
    failure { code: 'runtime' location { line: 3 } source_line: 'null.x' }
    calls { call_id: 1 outcome: CALL_OUTCOME_RETURNED reply_preview: '7' }
    calls { call_id: 2 outcome: CALL_OUTCOME_UNANSWERED } })"));
}

TEST_F(Server, RepliesComeInAnyOrderAndErrorsThrow) {
  TestStream stream = client_.Execute();
  stream.Send(7, Start("Promise.all([Tools.get(1), Tools.get(2).catch(e => e.message)])"));
  EXPECT_THAT(stream.Next(), Has("execution_id: 7 call { call_id: 1 args_json: '[1]' }"));
  EXPECT_THAT(stream.Next(), Has("execution_id: 7 call { call_id: 2 args_json: '[2]' }"));
  stream.Send(7, "reply { call_id: 2 error: 'denied' }");
  stream.Send(7, "reply { call_id: 1 value_json: '9007199254740993' }");
  stream.CloseInput();
  EXPECT_THAT(stream.Next(), Has(R"(done { result_json: '[9007199254740993,"denied"]' })"));
  EXPECT_EQ(stream.Status(), kStatusOk);
}

TEST_F(Server, OneStreamCarriesManyExecutions) {
  constexpr int kRuns = 2000;
  TestStream stream = client_.Execute();
  v1::ExecuteRequest starts;
  const auto start = FromText<v1::ClientFrame>(Start("(await Tools.get()) + 1"));
  for (int id = 1; id <= kRuns; ++id) (*starts.add_frames() = start).set_execution_id(id);
  stream.Send(starts);

  v1::ExecuteRequest replies;
  for (int i = 0; i < kRuns; ++i) {
    const v1::ServerFrame call = stream.Next();
    ASSERT_THAT(call, Has("call { call_id: 1 }"));
    v1::ClientFrame& reply = *replies.add_frames();
    reply.set_execution_id(call.execution_id());
    reply.mutable_reply()->set_call_id(1);
    reply.mutable_reply()->set_value_json(std::to_string(call.execution_id()));
  }
  EXPECT_EQ(server_.Metric("active_runs"), kRuns);
  EXPECT_EQ(server_.Metric("cache_misses_total"), 1);
  stream.Send(replies);
  for (int i = 0; i < kRuns; ++i) {
    const v1::ServerFrame done = stream.Next();
    ASSERT_EQ(done.done().result_json(), std::to_string(done.execution_id() + 1));
  }
}

TEST_F(Server, ABadFrameEndsOnlyItsExecution) {
  TestStream stream = client_.Execute();
  stream.Send(1, Start("await Tools.get()"));
  ASSERT_THAT(stream.Next(), Has("call {}"));
  const std::pair<std::string, std::string> cases[] = {
      {"reply { call_id: 99 }", "argument"},
      {"reply { call_id: 1 value_json: '{' }", "argument"},
      {"more_fuel: 5", "argument"},
      {"command { gc {} }", "argument"},
      {"cancel {}", "cancelled"},
  };
  for (const auto& [frame, code] : cases) {
    stream.Send(2, Start("await Tools.get()"));
    ASSERT_THAT(stream.Next(), Has("call {}"));
    stream.Send(2, frame);
    EXPECT_THAT(stream.Next(), Has("execution_id: 2 " + FailedWith(code))) << frame;
  }
  stream.Send(2, "reply { call_id: 1 }");
  stream.Send(1, "reply { call_id: 1 value_json: '1' }");
  EXPECT_THAT(stream.Next(), Has("execution_id: 1 done { result_json: '1' }"));
}

TEST_F(Server, AMalformedMessageEndsItsStream) {
  const std::string start = FromText<v1::ExecuteRequest>("frames { execution_id: 1 " +
                                                         Start("await Tools.get('a')") + "}")
                                .SerializeAsString();
  std::string not_utf8 = start;
  not_utf8[not_utf8.find("'a'")] = '\xFF';
  std::string too_many_parts;
  for (int i = 0; i <= 1'000'000; ++i)
    too_many_parts += "\x0A\x04\x08\x02\x20\x01";  // `more_fuel`.
  const std::pair<std::string, int> cases[] = {
      {too_many_parts, kStatusInvalidArgument},
      {"\xFF\xFF", kStatusInvalidArgument},
      {not_utf8, kStatusInvalidArgument},
      {std::string("\x0A\x00", 2), kStatusInvalidArgument},  // An empty frame.
      {start, kStatusInvalidArgument},                       // Its id is in use.
      {std::string(33 << 20, 'x'), kStatusResourceExhausted},
  };
  for (const auto& [bytes, status] : cases) {
    TestStream stream = client_.Execute();
    stream.SendBytes(start);
    stream.SendBytes(bytes);
    EXPECT_EQ(stream.Status(), status);
  }
}

TEST_F(Server, ACallerThatVanishesLeavesNothingBehind) {
  TestStream stream = client_.Execute();
  stream.Send(1, Start("await Tools.get()"));
  stream.Send(2, Start("[2, 1].sort((a, b) => Tools.block())"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  EXPECT_GT(server_.Metric("memory_bytes"), server_.Metric("cache_bytes"));
}

TEST_F(Server, ClosingTheInputFailsOnlyRunsThatNeedIt) {
  TestStream stream = client_.Execute();
  stream.Send(1, Start("await Tools.get()"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  stream.Send(2, Start("await new Promise(r => setTimeout(r, 30)); 'late'"));
  stream.CloseInput();
  std::map<uint64_t, v1::ServerFrame> ends;
  for (const v1::ServerFrame& frame : {stream.Next(), stream.Next()}) {
    ends[frame.execution_id()] = frame;
  }
  EXPECT_THAT(ends[1], Has(FailedWith("cancelled")));
  EXPECT_THAT(ends[2], Has(R"(done { result_json: '"late"' })"));
  EXPECT_EQ(stream.Status(), kStatusOk);
}

TEST_F(Server, AReplyThatNeverComesEndsTheRun) {
  TestStream stream = client_.Execute();
  stream.Send(1, Start("try { await Tools.get() } catch {}", "quotas { reply_wait_ms: 20 }"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  EXPECT_THAT(stream.Next(), Has(FailedWith("deadline")));
}

TEST_F(Server, GrantedFuelPausesWithoutChangingTheTotal) {
  const std::string source = "let n = 0; for (let i = 0; i < 30000; i++) n += i; n";
  const v1::RunResponse whole = client_.Run(Script(source));
  TestStream stream = client_.Execute();
  stream.Send(1, Start(source, "pause_after_fuel: 100"));
  int pauses = 0;
  v1::ServerFrame frame;
  while ((frame = stream.Next()).has_paused()) {
    EXPECT_GE(frame.paused().usage().fuel(), 100 + pauses++ * 15'000);
    stream.Send(1, "more_fuel: 15000");
  }
  EXPECT_GE(pauses, 2);
  EXPECT_EQ(frame.done().result_json(), whole.result_json());
  EXPECT_EQ(frame.done().usage().fuel(), whole.usage().fuel());
}

TEST(Slices, EndlessLoopsDelayNobodyAndCanBeStopped) {
  TestServer server(kEndlessFuel);
  TestClient client = server.Client();
  TestStream stream = client.Execute();
  for (int id = 1; id <= 8; ++id) stream.Send(id, Start("while (true) {}"));
  stream.Send(9, Start("'quick'"));
  EXPECT_THAT(stream.Next(), Has("execution_id: 9 done {}"));
  stream.Send(1, "cancel {}");
  EXPECT_THAT(stream.Next(), Has("execution_id: 1 " + FailedWith("cancelled")));
  stream.Send(1, Start("for (;;) await null", "quotas { deadline_ms: 20 }"));
  EXPECT_THAT(stream.Next(), Has("execution_id: 1 " + FailedWith("deadline")));
}

constexpr char kLogsForEver[] = "const line = 'x'.repeat(10000); for (;;) console.log(line)";

TestServer ServerForEndlessLogs(Duration stall_timeout) {
  DaemonOptions options = TestServer::Options();
  options.node.stall_timeout = stall_timeout;
  return TestServer(std::string(kEndlessFuel) + "run.log_bytes = 'unlimited'", options);
}

TEST(Streams, ASilentOrStalledCallerIsCutOff) {
  TestServer server = ServerForEndlessLogs(500ms);
  TestClient client = server.Client();
  TestStream silent = client.Execute();
  TestStream stalled = client.Execute();
  stalled.Send(1, Start(kLogsForEver));

  EXPECT_EQ(silent.Status(), kStatusDeadlineExceeded);
  EXPECT_TRUE(Eventually([&] {
    EXPECT_LT(server.Metric("memory_bytes"), 8 << 20);
    return server.Metric("grpc_calls_total", "stalled") == 1;
  }));
  EXPECT_EQ(server.Metric("active_runs"), 0);
}

TEST(Streams, ACallerThatKeepsStartingWithoutReadingIsCutOff) {
  TestServer server = ServerForEndlessLogs(1h);
  TestClient client = server.Client();
  TestStream stream = client.Execute();
  stream.Send(1, Start(kLogsForEver));
  ASSERT_TRUE(Eventually([&] { return server.Metric("memory_bytes") > 4 << 20; }));

  uint64_t id = 1;
  for (int batch = 0; batch < 300; ++batch) {
    v1::ExecuteRequest request;
    for (int i = 0; i < 1000; ++i) {
      v1::ClientFrame& frame = *request.add_frames();
      frame.set_execution_id(++id);
      frame.mutable_start();
    }
    if (!stream.Send(request)) break;
  }
  EXPECT_GT(id, 100'000);
  EXPECT_TRUE(Eventually([&] { return server.Metric("grpc_calls_total", "stalled") == 1; }));
}

TEST_F(Server, LargeValuesCrossWhole) {
  TestStream stream = client_.Execute();
  stream.Send(1, Start("(await Tools.get()).length"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  stream.Send(1, "reply { call_id: 1 value_json: '\"" + std::string(5'000'000, 'x') + "\"' }");
  EXPECT_THAT(stream.Next(), Has("done { result_json: '5000000' }"));
}

TEST_F(Server, ASlowReaderLosesNothing) {
  TestStream stream = client_.Execute();
  for (int id = 1; id <= 12; ++id) stream.Send(id, Start("'x'.repeat(1e6)"));
  for (int i = 0; i < 12; ++i) EXPECT_EQ(stream.Next().done().result_json().size(), 1'000'002);
}

TEST_F(Server, CompileDescribesSandScript) {
  const v1::CompileResponse response =
      client_.Compile(Script("Tools.get(Date.now()); Tools.gte()") + kTools);
  EXPECT_THAT(response, Has(R"(sandscript { host_functions: 'Tools.get' reads_clock: true
                                            warnings { code: 'check' } })"));
  EXPECT_FALSE(response.has_policy_refusal());
  EXPECT_THAT(client_.Compile(Script("Tools.get()") + kTools + "policy { tools {} }"),
              Has("policy_refusal { code: 'policy' }"));
  EXPECT_THAT(client_.Compile(Script("\n(")),
              Has("failure { code: 'syntax' location { line: 2 } }"));
}

TEST_F(Server, CompileDescribesSafescript) {
  const v1::CompileResponse response = client_.Compile(
      Safescript(kFetch) + R"(all_functions: true renderings: [RENDERING_PYTHON, RENDERING_DOT]
                              policy { secrets { parameter: 'path' hosts: 'other.com' } })");
  EXPECT_THAT(response, Has(R"(
    safescript { name: 'main' params { name: 'path' type_json: '"string"' }
                 hosts: 'api.example.com'
                 data_flow { sink: 'host:api.example.com' sources: 'param:path' }
                 data_flow { sink: 'return' sources: 'host:api.example.com' } }
    functions { name: 'main' } policy_refusal { code: 'policy' })"));
  EXPECT_THAT(response.normalized_hash(), testing::StartsWith("sha256:"));
  EXPECT_THAT(response.renderings(),
              testing::ElementsAre(HasSubstr("async def main"), HasSubstr("digraph")));
}

TEST_F(Server, CosmeticVariantsShareCodeButKeepTheirNames) {
  const auto first = client_.Compile(Safescript("main = (a: number) => { return a + 1 }"));
  const std::string variant =
      Safescript("// One more.\nmain = (b: number) => {\n  return b + 1;\n}");
  const auto second = client_.Compile(variant);
  EXPECT_THAT(second, Has("cached: true safescript { params { name: 'b' } }"));
  EXPECT_EQ(first.normalized_hash(), second.normalized_hash());
  EXPECT_NE(first.program_id(), second.program_id());
  EXPECT_EQ(server_.Metric("cache_hits_total", "normalized"), 1);
  EXPECT_EQ(client_.Run(variant + R"(args_json: '{"b":2}')").result_json(), "3");
}

TEST_F(Server, ModulesAndCustomOpsComeWithTheProgram) {
  const std::string program = Safescript(
      "import { twice } from \"./lib.ss\"\nmain = () => { return lookUp({ id: twice({ n: 2 }) }) }",
      R"(modules { name: 'lib.ss' source: 'twice = (n: number) => { return n * 2 }' }
         custom_ops { name: 'lookUp' fields: 'id' runtime_ms: 5 })");
  EXPECT_THAT(client_.Compile(program), Has("safescript { tools: 'lookUp' }"));
  TestStream stream = client_.Execute();
  stream.Send(1, "start {" + program + "}");
  EXPECT_THAT(stream.Next(), Has(R"(call { name: 'lookUp' args_json: '[{"id":4}]' })"));
  stream.Send(1, "reply { call_id: 1 value_json: '8' }");
  EXPECT_THAT(stream.Next(), Has("done { result_json: '8' }"));
}

TEST_F(Server, ConcurrentRequestsShareOneCompile) {
  std::string source = "let n = 0;";
  for (int i = 0; i < 20'000; ++i) source += "n++;";
  DaemonOptions options = TestServer::Options();
  options.node.threads = 8;
  TestServer wide("", options);
  std::vector<std::jthread> callers;
  for (int i = 0; i < 4; ++i) {
    callers.emplace_back(
        [&] { EXPECT_EQ(wide.Client().Run(Script(source + "n")).result_json(), "20000"); });
    callers.emplace_back(
        [&] { EXPECT_TRUE(wide.Client().Compile(Script(source + "n")).has_sandscript()); });
  }
  callers.clear();
  EXPECT_EQ(wide.Metric("cache_misses_total"), 1);
  EXPECT_EQ(wide.Metric("cache_hits_total"), 7);
}

TEST_F(Server, AnIdIsHeldToTheQuotaOnItsSource) {
  const std::string id = client_.Run(Script("1 + 1\n\n")).program_id();
  const auto run_within = [&](const std::string& bytes) {
    return client_.Run("program { id: '" + id + "' } quotas { source_bytes: " + bytes + " }");
  };
  EXPECT_EQ(run_within("7").result_json(), "2");
  EXPECT_EQ(run_within("6").failure().code(), "limit");

  ASSERT_EQ(client_.Run(Script("1 + 1")).program_id(), id);
  EXPECT_EQ(run_within("5").result_json(), "2");
  EXPECT_EQ(run_within("4").failure().code(), "limit");
}

TEST(Cache, EvictsTheLeastRecentlyUsed) {
  TestServer server("[tenants.a]\nanonymous = true\nlimits.cache_bytes = '64KiB'");
  TestClient client = server.Client();
  const std::string idle = "program { id: '" + client.Run(Script("'idle'")).program_id() + "' }";
  const std::string busy = "program { id: '" + client.Run(Script("'busy'")).program_id() + "' }";
  for (int i = 0; i < 250; ++i) {
    client.Run(Script(std::to_string(i)));
    ASSERT_EQ(client.Run(busy).result_json(), "\"busy\"");
  }
  EXPECT_EQ(client.Run(idle).failure().code(), "unknown_program");
  EXPECT_LE(server.Metric("memory_bytes"), 64 << 10);
}

TEST_F(Server, LogsNameTheRunAndHoldNoneOfItsData) {
  const std::string trace = "4bf92f3577b34da6a3ce929d0e0e4736";
  TestStream stream = client_.Execute();
  stream.Send(41,
              Start("Tools.block('hush', args); throw new Error('hush')",
                    "args_json: '[\"hush\"]' traceparent: '00-" + trace + "-00f067aa0ba902b7-01'"));
  EXPECT_THAT(stream.Next(), Has("call {}"));
  stream.Send(41, "reply { call_id: 1 value_json: '\"hush\"' }");
  const std::string program_id = stream.Next().failed().program_id();

  ASSERT_TRUE(Eventually([&] {
    return server_.usage_log().ends_with('\n') && server_.log().ends_with('\n') &&
           server_.log().find(trace) != std::string::npos;
  }));
  const std::string line = server_.usage_log();
  const Result<JsonMembers> record = JsonMembers::Of(line);
  ASSERT_TRUE(record.ok()) << line;
  EXPECT_EQ(record->FindString("tenant"), "default");
  EXPECT_EQ(record->Find("execution_id"), "41");
  EXPECT_EQ(record->FindString("trace_id"), trace);
  EXPECT_EQ(record->FindString("program_id"), program_id);
  EXPECT_EQ(record->FindString("outcome"), "runtime");
  EXPECT_EQ(record->FindString("policy"), "allowed");
  EXPECT_EQ(record->Find("calls"), R"({"Tools.block":1})");
  EXPECT_THAT(line + server_.log(), Not(HasSubstr("hush")));
}

TEST(Embedded, SpeaksTheSameProtocolAndLetsQuotasRise) {
  EmbeddedService service;
  const std::string large = Script("console.log('x'.repeat(5e6))");
  EXPECT_EQ(service.Run(FromText<v1::RunRequest>(large)).failure().code(), "limit");
  EXPECT_EQ(
      service.Run(FromText<v1::RunRequest>(large + "quotas { log_bytes: 6000000 }")).logs_size(),
      1);
  EXPECT_TRUE(service.Compile(FromText<v1::CompileRequest>(Safescript(kFetch))).has_safescript());

  const std::unique_ptr<EmbeddedStream> stream = service.Execute();
  stream->Write(
      FromText<v1::ExecuteRequest>("frames { execution_id: 1 " + Start("Tools.block()") + "}"));
  v1::ExecuteResponse response;
  ASSERT_TRUE(stream->Read(&response));
  EXPECT_THAT(response, Has("frames { call { call_id: 1 } }"));
  stream->Write(FromText<v1::ExecuteRequest>(
      "frames { execution_id: 1 reply { call_id: 1 value_json: '2' } }"));
  stream->WritesDone();
  ASSERT_TRUE(stream->Read(&response));
  EXPECT_THAT(response, Has("frames { done { result_json: '2' } }"));
  EXPECT_FALSE(stream->Read(&response));
  EXPECT_EQ(stream->error(), "");

  // A stream may be dropped with a run in progress and a frame unread.
  service.Execute()->Write(
      FromText<v1::ExecuteRequest>("frames { execution_id: 1 " + Start("Tools.block()") + "}"));
}

}  // namespace
}  // namespace sandglass::server
