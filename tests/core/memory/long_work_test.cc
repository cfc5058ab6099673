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

const Example kExamples[] = {
    {"", "new Array(1e6).length", "1000000"},
    {"const list = new Array(1e6).fill(1); list[131072] = 7", "list.slice().indexOf(7)", "131072"},
    {"const o = {}; for (let i = 0; i < 65536; i++) o[i] = i", "(o.k = 1) + o[65535]", "65536"},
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
TEST(LongWork, GivesWayAndGivesTheRightResult) {
  for (const Example& example : kExamples) {
    SCOPED_TRACE(example.expression);
    Execution execution(CompileForTest(example.setup + "; mark(); return " + example.expression),
                        {.host_functions = {{"mark", false}}});
    Pools pools;
    TestEmbedder embedder;
    ASSERT_EQ(execution.Run(pools, embedder), RunState::kWaiting);
    ASSERT_TRUE(execution.Answer({.call_id = 1}));
    int pauses = 0;
    while (execution.Run(pools, embedder, Quotas().fuel) == RunState::kRunnable) ++pauses;
    EXPECT_GE(pauses, 4);
    EXPECT_EQ(execution.result_json(), example.json);
    for (const std::string& line : embedder.logs) EXPECT_EQ(line.size(), 1 + 4 * 700'000);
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
