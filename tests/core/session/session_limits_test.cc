// What bounds a session's reports, its memory and the work of its commands.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/session/call_history.h"
#include "core/session/report_text.h"
#include "core/session/secrets.h"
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
  const Secrets secrets;
  CallHistory history(secrets);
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

TEST_F(SessionLimits, CodeCountsWhetherOrNotItHasRun) {
  // The table of lines takes four bytes for each.
  ASSERT_TRUE(session_.Parse(std::string(100'000, '\n')).ok());
  const uint64_t parsed_bytes = session_.usage().memory_bytes;
  EXPECT_GT(parsed_bytes, 500'000);
  EXPECT_EQ(session_.source_bytes_to_compile(), 100'000);
  session_.Run(pools_, host_, kWholeRun);
  EXPECT_EQ(session_.source_bytes_to_compile(), 0);

  const uint64_t running_bytes = session_.usage().memory_bytes;
  ASSERT_TRUE(session_.Parse(std::string(100'000, ' ')).ok());
  EXPECT_GT(session_.usage().memory_bytes, running_bytes + 100'000);
  session_.Reset();
  EXPECT_GT(session_.usage().memory_bytes, parsed_bytes + 100'000);
  EXPECT_EQ(session_.source_bytes_to_compile(), 200'000);
  session_.ResetCode();
  EXPECT_LT(session_.usage().memory_bytes, 1000);
  EXPECT_GT(session_.usage().peak_memory_bytes, running_bytes + 100'000);
}

TEST_F(SessionLimits, HostFunctionsCount) {
  for (int i = 0; i < 100; ++i) {
    ASSERT_FALSE(session_.BindFfi({std::string(200, 'f') + std::to_string(i)}));
  }
  EXPECT_GT(session_.usage().memory_bytes, 20'000);
}

TEST_F(SessionLimits, BreakpointsAreBoundedAndCount) {
  std::vector<Breakpoint> breakpoints;
  for (uint32_t line = 10'000; line > 0; --line) breakpoints.push_back({0, line});
  ASSERT_FALSE(session_.SetBreakpoints(breakpoints));
  EXPECT_GE(session_.usage().memory_bytes, 80'000);
  const Failure refusal = session_.SetBreakpoints(std::vector<Breakpoint>(10'001)).value();
  EXPECT_EQ(refusal.code, ErrorCode::kLimit);
  EXPECT_THAT(refusal.message, HasSubstr("10000 breakpoints"));
  EXPECT_EQ(Run("1").pause, Pause::kBreakpoint);
}

TEST_F(SessionLimits, EachReplayedCommandEndsTheSlice) {
  constexpr int kCommands = 10;
  const JournalEntry commands[] = {{.kind = JournalKind::kStop},
                                   {.kind = JournalKind::kReset},
                                   {.kind = JournalKind::kResetCode},
                                   {.kind = JournalKind::kBind, .text = "f"},
                                   {.kind = JournalKind::kSetInstruction, .text = "0:3"}};
  for (const JournalEntry& command : commands) {
    Replay replay = {{{JournalKind::kSeed}, {.kind = JournalKind::kParse, .text = "1; 2"}}};
    replay.journal.insert(replay.journal.end(), kCommands, command);
    Session session({.replay = replay});
    int slices = 0;
    for (; session.replaying(); ++slices) session.Run(pools_, host_, kWholeRun);
    EXPECT_FALSE(session.ended());
    EXPECT_EQ(slices, 1 + kCommands) << static_cast<int>(command.kind);
  }
}

}  // namespace
}  // namespace sandglass
