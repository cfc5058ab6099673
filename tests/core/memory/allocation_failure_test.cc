// Memory runs out at each allocation in turn. Under the sanitizers, this also shows that nothing
// leaks or is touched afterwards.

#include <gtest/gtest.h>

#include <string>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

struct Example {
  const char* name;
  Language language;
  const char* source;
};

constexpr Example kExamples[] = {
    {"Objects", Language::kSandScript, R"(
      class A { #p = {}; static s = [1]; get p() { return this.#p; } }
      class B extends A { x = 1; constructor(...rest) { super(); this.rest = rest; } }
      const wide = {};
      for (let i = 0; i < 70; i++) wide["k" + i] = () => i;
      const { k1, ...others } = wide;
      delete others.k2;
      return [new B(1, 2).p, Object.entries(Object.freeze(others)).length, k1.bind(0)()];)"},
    {"Collections", Language::kSandScript, R"(
      const list = Array.from({ length: 70 }, (_, i) => `n${70 - i}`).sort();
      const map = new Map(list.map((key) => [key, [key]]));
      const bytes = Uint8Array.from(list, (key) => key.length).toSorted((a, b) => b - a);
      const cycle = [list.splice(0, 3)];
      cycle.push(cycle);
      return [structuredClone(map).size, new Set(list).union(new Set([1])).size, bytes.join(),
              cycle.join(), map.keys().drop(60).flatMap((key) => [key]).toArray()];)"},
    {"Text", Language::kSandScript, R"(
      let text = "é".repeat(70);
      for (let i = 0; i < 12; i++) text += "Σ word" + i;
      const url = new URL("https://bücher.example/a b?q=1");
      url.searchParams.append("r", text);
      console.log("%s", { text, list: [new Error("e")] });
      return [text.replace(/(?<w>\p{L}+)(\d)/gu, (...m) => m[2]).toUpperCase().normalize("NFD"),
              [...text.matchAll(/d(1)/dg)].length, text.split(" ").sort((a, b) => a.localeCompare(b)),
              url.href, atob(btoa("abc")), new TextDecoder().decode(new TextEncoder().encode(text))];)"},
    {"Data", Language::kSandScript, R"(
      const value = JSON.parse('{"a":[1,{"b":"\\u20ac"}],"c":2.5}', (key, item) => item);
      return [JSON.stringify(value, (key, item) => item, 2), String(7n ** 200n / 3n ** 90n),
              (1234.5).toLocaleString("en-US", { notation: "compact" }), (0.1).toFixed(20),
              new Date(0).toLocaleDateString("en-US", { month: "long" })];)"},
    {"Suspension", Language::kSandScript, R"(
      function* count() { try { yield* [1, 2]; } finally { console.log("closed"); } }
      async function* fetchAll() { for (const n of count()) yield await T.get({ n }); }
      const seen = [];
      for await (const item of fetchAll()) seen.push(item, T.block([item]));
      await new Promise((resolve) => setTimeout(resolve, 5));
      try { null.x; } catch (error) { seen.push(error.stack); }
      return [seen, await Promise.allSettled([T.get(1), Promise.reject(2)])];)"},
    {"Ops", Language::kSafescript, R"(
      get = (path) => { return jsonParse(httpRequest({ host: "a.example", path }).body).value }
      main = () => {
        parts = stringSplit({ text: "/a,/b", delimiter: "," }).parts
        key = sha256("k").hash
        sealed = aesEncrypt({ plaintext: "text", key })
        found = stringRegex({ text: "k=1", pattern: "(\\w)=\\d" })
        return merge({ a: { got: map(get, parts), found }, b: aesDecrypt({ ciphertext: sealed, key }) })
      })"},
};

Reply Respond(const SeenCall& call) {
  return {.call_id = call.id, .text = R"({"status":200,"body":"[1]"})"};
}

class AllocationFailure : public testing::TestWithParam<Example> {
 protected:
  Execution Start(uint64_t memory_bytes, bool pause_at_allocations) {
    embedder_ = {};
    answered_ = 0;
    return {program_,
            {.host_functions = {{"T.get", true}, {"T.block", false}},
             .quotas = {.memory_bytes = memory_bytes},
             .collect_at_every_allocation = pause_at_allocations}};
  }

  // Runs to the next pause, which only an allocation can cause, or to the end.
  RunState Advance(Execution& execution) {
    while (execution.Run(pools_, embedder_, Quotas().fuel) == RunState::kWaiting) {
      if (answered_ == embedder_.calls.size()) {
        embedder_.now_ms = execution.wake_time_ms().value_or(0);
      } else {
        EXPECT_TRUE(execution.Answer(Respond(embedder_.calls[answered_++])));
      }
    }
    return execution.state();
  }

  std::string UsualResult() {
    Execution execution = Start(Quotas().memory_bytes, /*pause_at_allocations=*/false);
    EXPECT_EQ(Advance(execution), RunState::kDone) << FormatFailure(execution.failure());
    return execution.result_json();
  }

  const std::shared_ptr<const Program> program_ =
      CompileForTest(GetParam().source, GetParam().language);
  Pools pools_;
  TestEmbedder embedder_;
  size_t answered_ = 0;
};

// Cancelling a run that has paused in the allocator throws from there just what the quota throws.
TEST_P(AllocationFailure, EndsTheRunCleanlyAtEachAllocation) {
  const std::string expected = UsualResult();
  for (int allowed = 0;; ++allowed) {
    Execution execution = Start(Quotas().memory_bytes, /*pause_at_allocations=*/true);
    for (int i = 0; i <= allowed && Advance(execution) == RunState::kRunnable; ++i) {
    }
    if (execution.state() == RunState::kDone) {
      EXPECT_GT(allowed, 20);
      EXPECT_EQ(execution.result_json(), expected);
      return;
    }
    const size_t effects = embedder_.calls.size() + embedder_.logs.size();
    execution.Cancel(pools_, ErrorCode::kMemory, "no memory");
    ASSERT_EQ(execution.failure().code, ErrorCode::kMemory) << FormatFailure(execution.failure());
    ASSERT_EQ(execution.usage().memory_bytes, 0);
    ASSERT_EQ(embedder_.calls.size() + embedder_.logs.size(), effects);
  }
}

TEST_P(AllocationFailure, AnyQuotaGivesTheResultOrAMemoryFailure) {
  const std::string expected = UsualResult();
  for (uint64_t quota = 0;; quota += 256) {
    Execution execution = Start(quota, /*pause_at_allocations=*/false);
    const RunState state = Advance(execution);
    ASSERT_LE(execution.usage().peak_memory_bytes, quota);
    if (state == RunState::kDone) {
      EXPECT_EQ(execution.result_json(), expected);
      return;
    }
    ASSERT_EQ(execution.failure().code, ErrorCode::kMemory) << FormatFailure(execution.failure());
  }
}

INSTANTIATE_TEST_SUITE_P(All, AllocationFailure, testing::ValuesIn(kExamples),
                         [](const auto& info) { return std::string(info.param.name); });

}  // namespace
}  // namespace sandglass
