// What bounds a session's reports, its memory and the work of its commands.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/session/call_history.h"
#include "core/session/report_text.h"
#include "core/session/session.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

std::string Repeat(std::string_view text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

class SessionLimits : public testing::Test {
 protected:
  SessionRunResult Run(std::string_view source) {
    EXPECT_TRUE(session_.Parse(source).ok());
    return session_.Run(pools_, host_, kWholeRun);
  }

  Pools pools_;
  TestEmbedder host_;
  Session session_{{.host_functions = {{"wait"}}}};
};

TEST_F(SessionLimits, LongNamesAreCut) {
  const std::string name = Repeat("é", 5000);
  const std::string shown = Repeat("é", 128) + "…";
  Run("let " + name + " = 1; ({ '" + name + "'(" + name + ") { wait() } })['" + name + "'](2)");
  const SessionState state = session_.State();
  EXPECT_EQ(state.scope.at(0).name, shown);
  EXPECT_EQ(state.frames.at(0).function, shown);
  EXPECT_EQ(state.frames.at(0).locals.at(0).name, shown);
  EXPECT_EQ(session_.Instruction(state.instruction).value().function, shown);
  EXPECT_EQ(session_.Get(name).value().json, "1");
}

TEST(CallHistory, CutsALongName) {
  const HostFunction functions[] = {{std::string(256, 'a')}, {std::string(257, 'b')}};
  CallHistory history;
  for (const uint32_t function : {0, 1}) {
    history.AddCall(function, "[]");
    history.MarkSent(function + 1);
  }
  EXPECT_EQ(history.Records(functions).at(0).name, functions[0].name);
  EXPECT_EQ(history.Records(functions).at(1).name, std::string(256, 'b') + "…");
}

TEST_F(SessionLimits, AValuesTextIsCut) {
  const std::string value =
      Run("const rows = Array(2).fill(Array(80).fill('x'.repeat(9000))); rows").value;
  EXPECT_EQ(value.size(), kMaxShownValueBytes + kCutMark.size());
  EXPECT_THAT(value, EndsWith("…"));
  EXPECT_EQ(session_.Get("rows").value().text.size(), value.size());
}

TEST_F(SessionLimits, TheVariablesOfAStateEndAtTheLimit) {
  std::string locals = "let first";
  for (int i = 0; i < 2000; ++i) locals += ", v" + std::to_string(i);
  Run("function dive(n) { " + locals + "; n ? dive(n - 1) : wait(); } dive(100)");
  const SessionState state = session_.State();
  ASSERT_EQ(state.frames.size(), 100);
  EXPECT_GT(state.frames.front().locals.size(), 2000);
  ASSERT_EQ(state.frames.back().locals.size(), 1);
  EXPECT_EQ(state.frames.back().locals[0].name, "…");
}

TEST_F(SessionLimits, RepliesThatAreAheadOfTheReplayCountAsMemory) {
  Replay replay = {.journal = {{JournalKind::kSeed}}};
  for (uint64_t id = 1; id <= 20; ++id) replay.journal.push_back({JournalKind::kCall, id});
  Execution execution(CompileForTest("for (;;) {}"),
                      {.quotas = {.memory_bytes = 1'000'000}, .replay = replay});
  ASSERT_EQ(execution.Run(pools_, host_, 1), RunState::kRunnable);
  for (uint64_t id = 1; id <= 20; ++id) {
    ASSERT_TRUE(execution.Answer({.call_id = id, .text = std::string(300'000, '1')}));
  }
  EXPECT_GT(execution.usage().memory_bytes, 900'000);
  EXPECT_LT(execution.usage().memory_bytes, 1'000'000);
  ASSERT_EQ(execution.Run(pools_, host_, kWholeRun), RunState::kFailed);
  EXPECT_THAT(execution.failure().message, HasSubstr("does not fit in the memory quota"));
  EXPECT_EQ(execution.usage().memory_bytes, 0);
}

}  // namespace
}  // namespace sandglass
