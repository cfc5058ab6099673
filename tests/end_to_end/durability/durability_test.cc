// Journalled runs, moved between real server processes.

#include <gmock/gmock.h>

#include <future>
#include <map>
#include <random>
#include <set>

#include "client/cpp/client.h"
#include "client/cpp/grpc_channel.h"
#include "client/cpp/snapshot_file.h"
#include "tests/end_to_end/durability/server_process.h"

namespace sandglass::client {
namespace {

RunSpec Journalled(const std::string& source) {
  RunSpec spec;
  spec.start.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
  spec.start.mutable_program()->set_source(source);
  spec.start.set_journal(true);
  return spec;
}

// Each changes `x`. A reply's effect does not depend on when it arrives, which the test cannot fix,
// but on the seed and the clock readings that the journal holds.
constexpr const char* kSteps[] = {
    "x = await later(x)",
    "x = now(x) % 97",
    "x = (await Promise.all([later(x), later(x + 1), later(x + 2)])).reduce((a, b) => a + b)",
    R"(x += await Promise.race([later(x), new Promise((r) => { t = setTimeout(r, 1e7); })]);
       clearTimeout(t))",
    "await new Promise((r) => setTimeout(r, 1)); x++",
    "x += Math.floor(Math.random() * 100)",
    "x += began % 1000 + (Date.now() >= began)",
    "for (let i = 0; i < 300; i++) x = (x * 31 + i) % 1009",
    "x += [3, 1, 2].sort((a, b) => now(a) - now(b))[0]",
    "try { await fail(x); } catch (e) { x += e.message.length; }",
    "console.log(x)",
};

std::string RandomProgram(std::mt19937& random) {
  std::string source = "const began = Date.now(); let t, x = now(0);\n";
  for (int i = 0; i < 12; ++i) source += kSteps[random() % std::size(kSteps)] + std::string(";\n");
  return source + "x";
}

// All that the outside sees of a run, over however many attempts.
struct Trace {
  std::map<uint64_t, std::string> calls;
  std::vector<std::string> logs;

  void Answer(const v1::Call& call, const RunHandle& run) {
    const std::string& args = call.args_json();
    EXPECT_TRUE(calls.emplace(call.call_id(), call.name() + args).second) << "answered twice";
    if (call.name() == "fail") return run.Throw(call.call_id(), args);
    run.Return(call.call_id(), std::to_string(std::stoi(args.substr(1)) * 2 % 1000 + 1));
  }
};

TEST(Durability, APausedRunEndsInAnotherProcessAsIfUnbroken) {
  ServerProcess servers[2];
  Client clients[] = {Client(Connect({.address = servers[0].address()})),
                      Client(Connect({.address = servers[1].address()}))};
  int pauses_for_fuel = 0;
  for (uint32_t seed = 1; seed <= 25; ++seed) {
    std::mt19937 random(seed);
    RunSpec spec = Journalled(RandomProgram(random));
    SCOPED_TRACE(spec.start.program().source());

    // The broken run starts from the unbroken one's first call, to share its seed and clock.
    Trace unbroken;
    v1::Snapshot snapshot;
    const auto answer = [&](auto& call, auto& run) { unbroken.Answer(call, run); };
    spec.tools = {{"now", answer, false}, {"later", answer}, {"fail", answer}};
    spec.on_log = [&](const v1::Log& log) { unbroken.logs.push_back(log.text()); };
    spec.on_record = [&](const v1::Snapshot& addition) {
      if (unbroken.calls.empty()) snapshot.MergeFrom(addition);
      return std::nullopt;
    };
    const Outcome expected = clients[0].Run(spec);
    ASSERT_TRUE(expected.ok()) << expected.failure->message();

    Trace broken;
    std::set<uint64_t> paused_at;
    RunSpec resumed;
    resumed.on_log = [&](const v1::Log& log) { broken.logs.push_back(log.text()); };
    resumed.on_paused = [&](const v1::Usage&, const RunHandle& run) {
      ++pauses_for_fuel;
      run.Cancel();
    };
    resumed.on_other_call = [&](const v1::Call& call, const RunHandle& run) {
      paused_at.insert(call.call_id()).second ? run.Cancel() : broken.Answer(call, run);
    };
    Outcome outcome{.snapshot = snapshot};
    for (int attempt = 1; outcome.snapshot; ++attempt) {
      resumed.resume = *Unseal(Seal(*outcome.snapshot));
      resumed.resume->mutable_start()->set_pause_after_fuel(outcome.usage.fuel() + 1 +
                                                            random() % 200);
      outcome = clients[attempt % 2].Run(resumed);
      ASSERT_TRUE(outcome.ok() || outcome.failure->code() == "cancelled")
          << outcome.failure->message();
    }
    EXPECT_EQ(broken.calls, unbroken.calls);
    EXPECT_EQ(broken.logs, unbroken.logs);
    EXPECT_EQ(outcome.result_json, expected.result_json);
    EXPECT_EQ(outcome.usage.fuel(), expected.usage.fuel());
  }
  EXPECT_GT(pauses_for_fuel, 25);
}

class LosingAServer : public testing::TestWithParam<int> {};

TEST_P(LosingAServer, LosesNoRunAndRepeatsNoTool) {
  constexpr int kRuns = 200;
  constexpr int kCallsPerRun = 20;
  ServerProcess doomed;
  ServerProcess survivor;
  std::map<std::string, int> executions;
  std::vector<std::function<void()>> first_replies;
  std::vector<std::promise<Outcome>> outcomes(kRuns);
  Client client(Connect({.address = doomed.address() + "," + survivor.address()}));

  // Every run is in flight before any is answered, and the signal comes with a quarter of the calls
  // made, while replies and journals are on the wire.
  const auto write = [&](const v1::Call& call, const RunHandle& run) {
    ++executions[call.args_json()];
    const auto reply = [run, id = call.call_id()] { run.Return(id, std::to_string(id)); };
    if (executions.size() == kRuns * kCallsPerRun / 4) doomed.Signal(GetParam());
    if (first_replies.size() == kRuns) return reply();
    first_replies.push_back(reply);
    if (first_replies.size() < kRuns) return;
    for (const auto& held : first_replies) held();
  };
  RunSpec spec =
      Journalled("let sum = 0; for (let i = 0; i < 20; i++) sum += await write(args.run, i); sum");
  spec.tools = {{"write", write}};
  for (int run = 0; run < kRuns; ++run) {
    spec.start.set_args_json(JsonObjectWriter().Number("run", run).Finish());
    client.Start(spec, [&, run](Outcome outcome) { outcomes[run].set_value(std::move(outcome)); });
  }

  uint32_t resumes = 0;
  for (std::promise<Outcome>& promise : outcomes) {
    const Outcome outcome = promise.get_future().get();
    ASSERT_TRUE(outcome.ok()) << outcome.failure->message();
    EXPECT_EQ(outcome.result_json, "210");
    resumes += outcome.resumes;
  }
  EXPECT_GT(resumes, 0);
  EXPECT_EQ(executions.size(), kRuns * kCallsPerRun);
  EXPECT_THAT(executions, testing::Each(testing::Pair(testing::_, 1)));
}

INSTANTIATE_TEST_SUITE_P(KilledOrDrained, LosingAServer, testing::Values(SIGKILL, SIGTERM));

TEST(Durability, ASessionOutlivesItsServer) {
  auto doomed = std::make_unique<ServerProcess>();
  ServerProcess survivor;
  Client client(Connect({.address = doomed->address() + "," + survivor.address()}));
  RunSpec spec;
  spec.start.set_journal(true);
  Session session = client.OpenSession(spec);
  session.Parse("const drawn = Math.random()");
  ASSERT_EQ(session.Run().run().status(), v1::SESSION_STATUS_DONE);
  const std::string drawn = session.Get("drawn").value().json();
  ASSERT_FALSE(drawn.empty());

  doomed.reset();
  session.State();  // Fails if it is sent before the loss is noticed.
  EXPECT_EQ(session.Get("drawn").value().json(), drawn);
}

}  // namespace
}  // namespace sandglass::client
