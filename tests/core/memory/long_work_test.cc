// Work on large values is split, so that others get a turn, and is right across the splits.

#include <gtest/gtest.h>

#include <string>

#include "core/session/session.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

struct Example {
  std::string setup;
  std::string expression;
  std::string json;
};

const std::string kTexts = R"(
    const narrow = "é".repeat(1.5e6), wide = (narrow + "€").slice(0, -1), pairs = "a" + "😀".repeat(7e5);
    const later = narrow.slice(1) + "ê", keyed = { [narrow]: 1 };
    later[0], pairs[0];)";

const std::string kCounting = "const list = Array.from({ length: 1200001 }, (_, i) => i)";

const Example kExamples[] = {
    {"", "new Array(1e6).length", "1000000"},
    {"const list = new Array(1e6).fill(1); list[131072] = 7", "list.slice().indexOf(7)", "131072"},
    {"const o = {}; for (let i = 0; i < 65536; i++) o[i] = i", "(o.k = 1) + o[65535]", "65536"},
    {"const list = new Array(1e6).fill(1)", "(list.length = 3) && list", "[1,1,1]"},
    {kCounting, "[list.reverse()[0], list[599999], list[600000], list.at(-1)]",
     "[1200000,600001,600000,0]"},
    {kCounting, "list.copyWithin(1, 0).every((item, i) => item === Math.max(0, i - 1))", "true"},
    {kCounting, "list.copyWithin(0, 1).every((item, i) => item === Math.min(1.2e6, i + 1))",
     "true"},
    {kCounting, "[list.fill(7, 1)[0], list.lastIndexOf(7)]", "[0,1200000]"},
    {"const o = {}; for (let i = 0; i < 5e4; i++) o['k' + i] = i", "Object.assign(o, o).k49999",
     "49999"},
    {"const parts = new Array(4000).fill('a'.repeat(1000))", "parts.join('').length", "4000000"},
    {"let deep = []; for (let i = 0; i < 1e4; i++) deep = [deep]",
     "await (async () => deep.join())().catch((error) => error.name)", R"("RangeError")"},
    {"const o = {}; for (let i = 0; i < 70001; i++) o[(i * 7919) % 70001] = 1",
     "Object.keys(o).every((key, i) => key == i)", "true"},
    {"let go, next = 0; const p = new Promise((resolve) => (go = resolve));"
     "for (let i = 0; i < 2e4; i++) p.then(() => (next += next == i))",
     "(go(), await p, next)", "20000"},
    {kTexts, "narrow === wide", "true"},
    {kTexts, "wide === later", "false"},
    {kTexts, "[wide < later, later < wide, wide < wide + 'a']", "[true,false,true]"},
    {kTexts, "[later, wide].sort()[1].at(-1)", R"("ê")"},
    {kTexts, "later.startsWith(wide.slice(1))", "true"},
    {kTexts, "keyed[wide]", "1"},
    {kTexts, "new Set([narrow, wide, later]).size", "2"},
    {kTexts, "console.log(pairs) ?? 0", "0"},
};

// The slice is so large that only giving way can end it.
int CountPauses(Execution& execution, Pools& pools, TestEmbedder& embedder) {
  int pauses = 0;
  while (execution.Run(pools, embedder, Quotas().fuel) == RunState::kRunnable) ++pauses;
  return pauses;
}

TEST(LongWork, GivesWayAndGivesTheRightResult) {
  for (const Example& example : kExamples) {
    SCOPED_TRACE(example.expression);
    Execution execution(CompileForTest(example.setup + "; mark(); const result = " +
                                       example.expression + "; mark(); return result"),
                        {.host_functions = {{"mark", false}}});
    Pools pools;
    TestEmbedder embedder;
    ASSERT_EQ(execution.Run(pools, embedder), RunState::kWaiting);
    ASSERT_TRUE(execution.Answer({.call_id = 1}));
    EXPECT_GE(CountPauses(execution, pools, embedder), 4);
    ASSERT_TRUE(execution.Answer({.call_id = 2}));
    ASSERT_EQ(execution.Run(pools, embedder), RunState::kDone);
    EXPECT_EQ(execution.result_json(), example.json);
    for (const std::string& line : embedder.logs) EXPECT_EQ(line.size(), 1 + 4 * 700'000);
  }
}

TEST(LongWork, NamesShapesAndTimersSurviveCollectionsThatPause) {
  Execution execution(CompileForTest(R"(
      const kept = [];
      let fired = 0;
      for (let i = 0; i < 1e5; i++) {
        const object = { ["k" + i]: i };
        if (i % 3 == 0) kept.push(object), setTimeout((step) => (fired += step), 1, 1);
      }
      await new Promise((resolve) => setTimeout(resolve, 1));
      return [fired, kept.every((object, i) => object["k" + 3 * i] === 3 * i)];)"),
                      {});
  Pools pools;
  TestEmbedder embedder;
  EXPECT_GE(CountPauses(execution, pools, embedder), 20);
  ++embedder.now_ms;
  CountPauses(execution, pools, embedder);
  EXPECT_EQ(execution.result_json(), "[33334,true]");
}

TEST(LongWork, ALargeHeapIsGivenBackOverSeveralSlices) {
  Execution execution(
      CompileForTest("const held = new Uint8Array(5e7); mark(); later(); throw held.length"),
      {.host_functions = {{"mark", false}, {"later", true}}});
  Pools pools;
  TestEmbedder embedder;
  ASSERT_EQ(execution.Run(pools, embedder), RunState::kWaiting);
  ASSERT_TRUE(execution.Answer({.call_id = 1}));
  ASSERT_EQ(execution.Run(pools, embedder, 1000), RunState::kRunnable);
  EXPECT_TRUE(execution.Answer({.call_id = 2}));
  EXPECT_GE(CountPauses(execution, pools, embedder), 5);
  EXPECT_EQ(execution.failure().message, "Uncaught 50000000");
  EXPECT_EQ(execution.usage().memory_bytes, 0);
}

TEST(LongWork, CancellingARunThatIsGivingBackItsHeapKeepsItsResult) {
  Execution execution(
      CompileForTest("const held = new Uint8Array(5e7); mark(); return held.length"),
      {.host_functions = {{"mark", false}}});
  Pools pools;
  TestEmbedder embedder;
  ASSERT_EQ(execution.Run(pools, embedder), RunState::kWaiting);
  ASSERT_TRUE(execution.Answer({.call_id = 1}));
  for (int i = 0; i < 3; ++i) ASSERT_EQ(execution.Run(pools, embedder, 1000), RunState::kRunnable);
  execution.Cancel(pools, ErrorCode::kCancelled, "");
  EXPECT_EQ(execution.state(), RunState::kDone);
  EXPECT_EQ(execution.result_json(), "50000000");
}

TEST(LongWork, CancellingDeepInsideBuiltInsEndsTheRunAtOnce) {
  Execution execution(CompileForTest(R"(
      let bound = () => { for (;;); };
      for (let i = 0; i < 2000; i++) bound = bound.bind(0);
      bound();)"),
                      {});
  Pools pools;
  TestEmbedder embedder;
  while (execution.usage().fuel < 1'000'000) execution.Run(pools, embedder, 100'000);
  execution.Cancel(pools, ErrorCode::kDeadline, "");
  EXPECT_EQ(execution.failure().code, ErrorCode::kDeadline);
}

TEST(LongWork, TheJournalOfLongTextsIsTheSameInSlices) {
  const auto program = CompileForTest(R"(return (await echo("a".repeat(1.5e6))).length)");
  for (const bool returns_promise : {false, true}) {
    RunOptions options = {.host_functions = {{"echo", returns_promise}}};
    const Reply reply = {.call_id = 1, .text = '"' + std::string(1'500'000, 'b') + '"'};
    const auto run_in_slices = [&](TestEmbedder& embedder) {
      Execution execution(program, options);
      Pools pools;
      int pauses = CountPauses(execution, pools, embedder);
      EXPECT_TRUE(execution.Answer(reply));
      pauses += CountPauses(execution, pools, embedder);
      EXPECT_EQ(execution.result_json(), "1500000");
      return pauses;
    };
    TestEmbedder unjournalled;
    TestEmbedder sliced;
    TestEmbedder whole;
    const int other_pauses = run_in_slices(unjournalled);
    options.journal = true;
    EXPECT_GE(run_in_slices(sliced), other_pauses + 10);
    Execution execution(program, options);
    RunToEnd(execution, whole, [&](const SeenCall& /*call*/) { return Reply(reply); });
    EXPECT_EQ(sliced.journal, whole.journal);
  }
}

TEST(LongWork, ASecretIsHiddenWhereverItLiesInALongLine) {
  const Policy policy = {.secrets = {{.parameter = "token"}}};
  for (size_t before = 65'529; before <= 65'537; ++before) {
    Execution execution(
        CompileForTest("console.log(('a'.repeat(args.before) + args.token).repeat(3))"),
        {.args_json = R"({"token":"s3cret","before":)" + std::to_string(before) + "}",
         .policies = {std::make_shared<const Policy>(policy)}});
    Pools pools;
    TestEmbedder embedder;
    EXPECT_GE(CountPauses(execution, pools, embedder), 4);
    const std::string third = std::string(before, 'a') + "[redacted]";
    EXPECT_TRUE(embedder.logs.at(0) == third + third + third) << before;
  }
}

TEST(LongWork, TextThatLeavesTheHeapCountsAsMemory) {
  Execution execution(CompileForTest(R"(console.log("€".repeat(7e5)))"),
                      {.quotas = {.memory_bytes = 3 << 20}});
  TestEmbedder embedder;
  ASSERT_EQ(RunToEnd(execution, embedder), RunState::kFailed);
  EXPECT_EQ(execution.failure().code, ErrorCode::kMemory);
}

TEST(LongWork, ASessionGivesWayAndCanBeInspectedMeanwhile) {
  Session session({});
  ASSERT_TRUE(session.Parse("let held = [1]; new Array(1e6).length").ok());
  Pools pools;
  TestEmbedder embedder;
  int pauses = 0;
  SessionRunResult result;
  while ((result = session.Run(pools, embedder, Quotas().fuel)).pause == Pause::kFuel) {
    ++pauses;
    session.Gc();
    EXPECT_EQ(session.State().scope.at(0).value.type, "array");
  }
  EXPECT_GE(pauses, 4);
  EXPECT_EQ(result.value, "1000000");
}

}  // namespace
}  // namespace sandglass
