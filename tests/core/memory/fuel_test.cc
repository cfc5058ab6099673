// No program does much more in a slice than the slice's fuel pays for.

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

constexpr uint64_t kSlice = 1000;

std::string Repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

// A line is logged for each thousand of these statements that run.
std::string Ticks(int count) {
  return Repeated("if (++ticks % 1000 == 0) console.log();", count);
}

void ExpectFewTicksInEachSlice(const std::string& source) {
  Execution execution(CompileForTest("let ticks = 0;" + source), {});
  Pools pools;
  TestEmbedder embedder;
  size_t most_lines = 0;
  for (RunState state = RunState::kRunnable; state == RunState::kRunnable;) {
    const size_t before = embedder.logs.size();
    state = execution.Run(pools, embedder, kSlice);
    most_lines = std::max(most_lines, embedder.logs.size() - before);
  }
  ASSERT_EQ(execution.state(), RunState::kDone) << FormatFailure(execution.failure());
  EXPECT_GE(embedder.logs.size(), 20);
  EXPECT_LE(most_lines, 3);
}

uint64_t FuelOf(const std::string& source) {
  Execution execution(CompileForTest(source), {});
  TestEmbedder embedder;
  RunToEnd(execution, embedder);
  return execution.usage().fuel;
}

// What a hundred more turns of a loop around `action` cost.
uint64_t FuelOfHundred(const std::string& setup, const std::string& action) {
  const auto loop = [&](const std::string& turns) {
    return FuelOf(setup + "; for (let i = 0; i < " + turns + "; i++) { " + action + " }");
  };
  return loop("200") - loop("100");
}

TEST(PrepaidCode, ALongStraightRunPauses) {
  ExpectFewTicksInEachSlice(Ticks(30'000));
}

TEST(PrepaidCode, ReturnsFromADeepStackPause) {
  for (const int count : {10, 200}) {
    ExpectFewTicksInEachSlice("function f(n) { if (n) f(n - 1);" + Ticks(count) + "} f(9000)");
  }
}

TEST(PrepaidCode, ReturnsFromImplicitCallsPause) {
  const std::string body = "{ if (depth--) NEXT;" + Ticks(12) + "return 1 } };";
  const auto with = [&](const std::string& head, const std::string& next) {
    return "let depth; const o = {" + head + std::string(body).replace(body.find("NEXT"), 4, next) +
           Repeated("depth = 700;" + next + ";", 3);
  };
  ExpectFewTicksInEachSlice(with("get x()", "o.x"));
  ExpectFewTicksInEachSlice(with("valueOf()", "+o"));
  ExpectFewTicksInEachSlice(with("async f()", "o.f()"));
}

TEST(PrepaidCode, SuspendedCoroutinesPayWhenTheyResume) {
  ExpectFewTicksInEachSlice("async function f() { await 0;" + Ticks(12) +
                            "} for (let i = 0; i < 5000; i++) f()");
  for (const std::string start : {"", "yield;"}) {
    ExpectFewTicksInEachSlice("function* f() {" + start + Ticks(200) +
                              "} const all = Array.from({ length: 500 }, f);" +
                              Repeated("for (const each of all) each.next();", 2));
  }
}

TEST(PrepaidCode, SplittingARunCostsNothing) {
  EXPECT_EQ(FuelOfHundred("let n = 0", Repeated("n++;", 1001)) - FuelOfHundred("let n = 0", "n++;"),
            100 * 1000);
}

TEST(PrepaidCode, AnExceptionForfeitsOnlyAShortRun) {
  const std::string setup = "let n = 0; function f() { throw 1 }";
  EXPECT_LT(FuelOfHundred(setup, "try { f();" + Repeated("n++;", 1000) + "} catch {}"), 100 * 100);
}

TEST(LookupFuel, InAndInstanceofCostAUnit) {
  const std::string setup = "let r, [o, k] = [{}, Map]";
  const uint64_t plain = FuelOfHundred(setup, "r = o === k");
  EXPECT_EQ(FuelOfHundred(setup, "r = 'a' in o"), plain + 100);
  EXPECT_EQ(FuelOfHundred(setup, "r = o instanceof k"), plain + 100);
  const std::string no_method = setup + "; k = Object.setPrototypeOf(class {}, null)";
  EXPECT_EQ(FuelOfHundred(no_method, "r = o instanceof k"), plain + 100);
}

TEST(LookupFuel, AComputedKeyPaysForALongerChain) {
  const std::string setup = "let r, [k] = ['a'], o = {};";
  const std::string inherit = "o = Object.create(o);";
  const uint64_t plain = FuelOfHundred(setup, "r = o[k]");
  EXPECT_EQ(FuelOfHundred(setup + Repeated(inherit, 2), "r = o[k]"), plain);
  EXPECT_EQ(FuelOfHundred(setup + Repeated(inherit, 3), "r = o[k]"), plain + 100);
}

TEST(LookupFuel, ATypedArrayPaysForANumberLikeKeyEveryTime) {
  const std::string setup = "let r, [k] = ['1.50'], o = new Uint8Array(0)";
  const uint64_t plain = FuelOfHundred(setup, "r = o.missing");
  EXPECT_EQ(FuelOfHundred(setup, "r = o[k]"), plain + 100 * 5);
  EXPECT_EQ(FuelOfHundred(setup, "r = o['1.50']"), plain + 100 * 5);
}

TEST(MarkFuel, ALongRunOfMarksCostsMoreThanShortOnes) {
  const std::string one_run = R"js(const text = "a".repeat(100) + "\u0f73".repeat(100))js";
  const std::string many_runs = R"js(const text = "a\u0f73".repeat(100))js";
  for (const std::string action : {"text.localeCompare('é')", "text.normalize()"}) {
    EXPECT_GT(FuelOfHundred(one_run, action), FuelOfHundred(many_runs, action) + 100 * 250);
  }
}

TEST(SparseArrayFuel, TruncatingPaysForEachElementBesidesListingIt) {
  const std::string setup =
      "const a = []; a.length = 4e9; for (let i = 0; i < 5000; i++) a[i * 4000] = 1;";
  EXPECT_GE(FuelOf(setup + "a.length = 0; 0") - FuelOf(setup + "0"), 2 * 5000);
}

TEST(FailureFuel, ReportingAnErrorPaysForItsPrototypeChain) {
  const std::string setup =
      "let o = null; for (let i = 0; i < 5000; i++) o = Object.create(o);"
      "const error = Object.setPrototypeOf(new Error(), o);";
  EXPECT_GE(FuelOf(setup + "throw error") - FuelOf(setup + "throw 1"), 9000);
}

}  // namespace
}  // namespace sandglass
