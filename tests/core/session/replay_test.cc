#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>
#include <set>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using testing::HasSubstr;

const std::vector<HostFunction> kFunctions = {{"T.get", true}, {"T.block", false}};

// Programs are sequences of these, in which N stands for a small number.
constexpr std::string_view kSteps[] = {
    "out.push(await get(N));",
    "out.push(block(Math.random()));",
    "out.push(await Promise.all([N, 2, 3, 4, 5].map(get)));",
    "out.push(await Promise.race([get(N), get(out.length), sleep(N * 9).then(() => 'late')]));",
    "await sleep(N); out.push(Date.now());",
    "get(Date.now()).then((value) => console.log('unawaited', value, Date.now()));",
    "setTimeout(() => get(['from a timer', Date.now()]), N * 40);",
    "{ let n = 0; const id = setInterval(() => ++n > 2 ? clearInterval(id) : console.log(n), N); }",
    "out.push([3, 1, 2].sort((a, b) => (block([a, b]), a - b)));",
    "for (let i = 0; i < N * 30; i++) out[0] += Math.random();",
    "console.log(out.length, Math.random());",
};

std::string GenerateProgram(std::mt19937& random) {
  std::string source =
      "const out = [0];"
      "const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));"
      "const get = (x) => T.get(x).catch((e) => e.message);"
      "const block = (x) => { try { return T.block(x); } catch (e) { return e.message; } };\n";
  for (int i = 0; i < 8; ++i) {
    for (const char c : kSteps[random() % std::size(kSteps)]) {
      source += c == 'N' ? std::to_string(random() % 9 + 1) : std::string(1, c);
    }
    source += '\n';
  }
  return source + "return out;";
}

// The world outside a run, which outlasts any one execution. What it does depends only on its seed
// and on what it has been asked.
class World : public TestEmbedder {
 public:
  explicit World(uint32_t seed) : random_(seed) {}

  void OnCall(const HostCall& call) override {
    const std::string text = std::string(call.name) + std::string(call.args_json);
    const auto [known, is_new] = effects.emplace(call.id, text);
    EXPECT_EQ(known->second, text);
    EXPECT_TRUE(is_new || (call.repeated && open_.contains(call.id))) << "call " << call.id;
    open_.insert(call.id);
  }

  // Answers some call, or lets time pass.
  void Act(Execution& execution) {
    const std::optional<int64_t> wake_ms = execution.wake_time_ms();
    if (open_.empty() || (wake_ms && random_() % 3 == 0)) {
      now_ms = std::max(now_ms, wake_ms.value());
      return;
    }
    now_ms += static_cast<int64_t>(random_() % 20);
    const uint64_t id = open_.extract(std::next(open_.begin(), random_() % open_.size())).value();
    replies.push_back({id, random_() % 5 == 0, std::to_string(random_() % 1000)});
    ASSERT_TRUE(execution.Answer(replies.back()));
  }

  std::map<uint64_t, std::string> effects;
  std::vector<Reply> replies;

 private:
  std::mt19937 random_;
  std::set<uint64_t> open_;
};

// Runs in random slices, and starts again from the snapshot after a slice whenever `dies`.
Execution RunInWorld(const std::string& source, World& world, const std::function<bool()>& dies,
                     std::mt19937& random) {
  for (uint64_t seed = 7;; ++seed) {
    Pools pools;
    Execution execution(CompileForTest(source), {.host_functions = kFunctions,
                                                 .quotas = {.calls_in_flight = 3},
                                                 .random_seed = seed,
                                                 .journal = true,
                                                 .replay = Replay{world.journal, world.replies}});
    do {
      const RunState state = execution.Run(pools, world, 1 + random() % 200);
      if (state == RunState::kDone || state == RunState::kFailed) return execution;
      if (state == RunState::kWaiting) world.Act(execution);
    } while (!dies());
  }
}

TEST(Replay, ARunThatIsResumedAnywhereIsTheSameAsAnUnbrokenOne) {
  int resumes = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const std::string source = GenerateProgram(random);
    SCOPED_TRACE(source);
    World whole(seed);
    Execution unbroken = RunInWorld(
        source, whole, [] { return false; }, random);
    ASSERT_EQ(unbroken.state(), RunState::kDone) << FormatFailure(unbroken.failure());

    // Half of the runs die after each reply, and half at random fuel.
    World broken(seed);
    size_t replies = 0;
    int lives = 10;
    const auto dies = [&] {
      const bool dead = seed % 2
                            ? std::exchange(replies, broken.replies.size()) != broken.replies.size()
                            : random() % 12 == 0 && lives-- > 0;
      resumes += dead;
      return dead;
    };
    Execution resumed = RunInWorld(source, broken, dies, random);
    ASSERT_EQ(resumed.state(), RunState::kDone) << FormatFailure(resumed.failure());
    EXPECT_EQ(resumed.result_json(), unbroken.result_json());
    EXPECT_EQ(resumed.usage().fuel, unbroken.usage().fuel);
    EXPECT_EQ(broken.effects, whole.effects);
    EXPECT_EQ(broken.logs, whole.logs);
  }
  EXPECT_GT(resumes, 300);
}

TEST(Replay, ASleepDoesNotStartAgain) {
  const auto program = CompileForTest(
      "Date.now(); T.block(); await new Promise((resolve) => setTimeout(resolve, 60000));");
  Pools pools;
  TestEmbedder host;
  Execution first(program, {.host_functions = kFunctions, .journal = true});
  first.Run(pools, host);
  ASSERT_TRUE(first.Answer({.call_id = 1}));
  first.Run(pools, host);

  host.now_ms += 59000;
  Execution second(program, {.host_functions = kFunctions, .replay = Replay{host.journal, {{1}}}});
  EXPECT_EQ(second.Run(pools, host), RunState::kWaiting);
  EXPECT_EQ(second.wake_time_ms(), host.now_ms + 1000);
}

class DamagedReplay : public testing::Test {
 protected:
  DamagedReplay() {
    Execution execution(CompileForTest(source_), {.host_functions = kFunctions, .journal = true});
    TestEmbedder host;
    RunToEnd(execution, host, [&](const SeenCall& call) {
      return replay_.replies.emplace_back(Reply{.call_id = call.id, .text = "5"});
    });
    replay_.journal = host.journal;
  }

  std::string Resume(const std::string& source, Replay replay, Quotas quotas = {}) {
    Execution execution(
        CompileForTest(source),
        {.host_functions = kFunctions, .quotas = quotas, .replay = std::move(replay)});
    Pools pools;
    TestEmbedder host;
    const RunState state = execution.Run(pools, host);
    EXPECT_THAT(host.calls, testing::IsEmpty());
    EXPECT_THAT(host.logs, testing::IsEmpty());
    if (state == RunState::kFailed) return FormatFailure(execution.failure());
    return state == RunState::kDone ? execution.result_json() : "waiting";
  }

  const std::string source_ =
      "const a = await T.get(1); console.log(a);"
      "await new Promise((r) => setTimeout(r, 5)); return T.block(a) + 1;";
  Replay replay_;
};

TEST_F(DamagedReplay, AWholeOneGivesTheResultAgainWithNoEffect) {
  EXPECT_EQ(Resume(source_, replay_), "6");
}

TEST_F(DamagedReplay, QuotasStillApply) {
  EXPECT_THAT(Resume(source_, replay_, {.reply_bytes = 0}), testing::StartsWith("limit"));
  EXPECT_THAT(Resume(source_, replay_, {.fuel = 30}), testing::StartsWith("fuel"));
}

TEST_F(DamagedReplay, AnotherProgramIsRefusedBeforeAnyEffect) {
  for (const char* source : {"await T.get(2)", "T.block(1)", "1", "throw 1", "console.log(1)",
                             "await T.get(1); await T.get(1)"}) {
    EXPECT_THAT(Resume(source, replay_), testing::StartsWith("snapshot")) << source;
  }
}

TEST_F(DamagedReplay, AMissingChangedOrExtraReplyIsNamed) {
  Replay replay = replay_;
  replay.replies[0].text = "6";
  EXPECT_THAT(Resume(source_, replay), HasSubstr("a different reply"));
  replay.replies.erase(replay.replies.begin());
  EXPECT_THAT(Resume(source_, replay), HasSubstr("lacks that reply"));
  replay.replies.push_back({.call_id = 3});
  EXPECT_THAT(Resume(source_, replay), HasSubstr("not in its journal"));
}

TEST_F(DamagedReplay, AJournalWithAnEntryDroppedOrRepeatedIsRefused) {
  for (size_t i = 0; i + 1 < replay_.journal.size(); ++i) {
    Replay repeated = replay_;
    repeated.journal.insert(repeated.journal.begin() + i, replay_.journal[i]);
    EXPECT_THAT(Resume(source_, repeated), testing::StartsWith("snapshot")) << i;
    if (replay_.journal[i].kind == JournalKind::kClock) continue;  // That is only another time.
    Replay dropped = replay_;
    dropped.journal.erase(dropped.journal.begin() + i);
    EXPECT_THAT(Resume(source_, dropped), testing::StartsWith("snapshot")) << i;
  }
}

}  // namespace
}  // namespace sandglass
