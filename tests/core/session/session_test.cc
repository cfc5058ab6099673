#include "core/session/session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/base/json_text.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Show(const std::vector<Variable>& variables) {
  std::string text;
  for (const Variable& variable : variables) {
    text += (text.empty() ? "" : " ") + variable.name + "=" + variable.value.text;
  }
  return text;
}

class SessionTest : public testing::Test {
 protected:
  ParseResult Parse(std::string_view source) {
    const Result<ParseResult> result = session_.Parse(source);
    if (!result.ok()) throw std::runtime_error(FormatFailure(result.failure()));
    return *result;
  }
  SessionRunResult Run(uint64_t fuel = 1000, StepMode step = StepMode::kNone) {
    return session_.Run(pools_, host_, fuel, step);
  }
  // The chunk's value, or its failure.
  std::string Evaluate(std::string_view source) {
    Parse(source);
    const SessionRunResult result = Run(kWholeRun);
    EXPECT_TRUE(result.error || result.status == SessionStatus::kDone) << source;
    return result.error ? FormatFailure(*result.error) : result.value;
  }
  std::string Json(std::string_view name) { return session_.Get(name).value().json; }
  uint32_t Line() { return session_.State().frames.at(0).location.line; }
  // The first statement on a line of a chunk.
  uint32_t JumpTarget(uint32_t chunk, uint32_t line) {
    for (uint32_t i = 0;; ++i) {
      const InstructionInfo info = session_.Instruction(i).value();
      if (info.opcode == "Statement" && info.chunk == chunk && info.line == line) return i;
    }
  }

  Pools pools_;
  TestEmbedder host_;
  Session session_{{.quotas = {.memory_bytes = 1 << 20}}};
};

TEST_F(SessionTest, QuickStart) {
  Parse("let x = 1 + 2");
  const SessionRunResult result = Run(1000);
  EXPECT_EQ(result.status, SessionStatus::kDone);
  EXPECT_EQ(result.fuel_remaining, 1000 - session_.usage().fuel);
  EXPECT_EQ(result.instruction, session_.State().instruction_count);
  EXPECT_EQ(Show(session_.State().scope), "x=3");
}

TEST_F(SessionTest, LocatesEachFrameWhateverTheOrderOfTheSource) {
  Parse(
      "function spin() { for (;;); }\nfunction outer() { inner() }\n"
      "function inner() { spin() }\nouter()");
  Run();
  std::vector<uint32_t> lines;
  for (const auto& frame : session_.State().frames) lines.push_back(frame.location.line);
  EXPECT_THAT(lines, ElementsAre(1, 3, 2, 4));
}

TEST_F(SessionTest, ParseAppendsAndABadChunkChangesNothing) {
  const ParseResult first = Parse("let x = 10");
  EXPECT_EQ(first.start_index, 0);
  EXPECT_EQ(session_.Parse("x = 0; let y = ;").failure().code, ErrorCode::kSyntax);
  const ParseResult second = Parse("const twice = () => x * 2; let greeting = 'hello'");
  EXPECT_EQ(second.chunk, 1);
  EXPECT_EQ(second.start_index, first.instructions);
  EXPECT_EQ(Evaluate("x++; twice()"), "22");
  EXPECT_EQ(Json("greeting"), "\"hello\"");
  EXPECT_FALSE(session_.Get("y"));
}

TEST_F(SessionTest, ALaterChunkDeclaresANameAgainWithVar) {
  Evaluate("const fixed = 1, kept = 2; let unset = null.x");
  EXPECT_EQ(Evaluate("var fixed = 3, kept, unset = 4; fixed + kept + unset"), "9");
  Evaluate("const fixed = 5");
  EXPECT_THAT(Evaluate("fixed = 6"), HasSubstr("Assignment to constant variable"));
}

TEST_F(SessionTest, ChunksSharePropertyNamesWithTheHeap) {
  Evaluate("const o = JSON.parse('{\"madeAtRunTime\":1}'); o.inFirstChunk = 2");
  EXPECT_EQ(Evaluate("o.madeAtRunTime + o.inFirstChunk"), "3");
}

TEST_F(SessionTest, RunningOutOfFuelPausesAndAQuotaKills) {
  session_ = Session({.quotas = {.fuel = 5000}});
  Parse("let n = 0; while (true) n++");
  const SessionRunResult result = Run(100);
  EXPECT_EQ(result.status, SessionStatus::kRunning);
  EXPECT_EQ(result.pause, Pause::kFuel);
  EXPECT_EQ(result.fuel_remaining, 0);
  EXPECT_EQ(session_.State().call_stack_depth, 1);
  const int before = std::stoi(Json("n"));
  Run(100);
  EXPECT_GT(std::stoi(Json("n")), before);
  EXPECT_LT(std::stoi(Json("n")), 200);
  EXPECT_EQ(Run(kWholeRun).error.value().code, ErrorCode::kFuel);
  EXPECT_TRUE(session_.ended());
  EXPECT_FALSE(session_.Parse("1").ok());
  EXPECT_EQ(Run().status, SessionStatus::kError);
}

TEST_F(SessionTest, AThrowOrARefusalEndsOnlyItsChunk) {
  EXPECT_THAT(Evaluate("let a = 1;\nnull.x; a = 2"), HasSubstr("runtime 2:"));
  EXPECT_EQ(session_.State().status, SessionStatus::kError);
  EXPECT_THAT(Evaluate("[1].map(() => fetch('/'))"), HasSubstr("unsupported"));
  EXPECT_THAT(Evaluate("Promise.reject(1); 0"), HasSubstr("Unhandled"));
  EXPECT_THAT(Evaluate("let go; await new Promise((r) => (go = r)); a = 3"), HasSubstr("never"));
  EXPECT_EQ(Evaluate("go(); await null; await null; a"), "1");
}

TEST_F(SessionTest, ARefusalDeepInAGeneratorFinishesIt) {
  session_ = Session({});
  Evaluate("function dive(n) { if (n) dive(n - 1); else eval('1'); return 1; }");
  Evaluate("function* steps() { dive(5000); yield 1; } const walk = steps();");
  EXPECT_THAT(Evaluate("walk.next()"), HasSubstr("unsupported"));
  EXPECT_EQ(Evaluate("walk.next().done"), "true");
}

TEST_F(SessionTest, ARefusalLeavesNoFrameOnAStackThatThePoolHasNoRoomFor) {
  std::vector<Session> sessions;
  for (int i = 0; i < 100; ++i) {
    Session& session = sessions.emplace_back(RunOptions());
    ASSERT_TRUE(session.Parse("function f() {\neval('1') }\nf()").ok());
    session.SetBreakpoints({{.chunk = 0, .line = 2}});
    ASSERT_EQ(session.Run(pools_, host_, kWholeRun).pause, Pause::kBreakpoint);
  }
  for (Session& session : sessions) {
    EXPECT_EQ(session.Run(pools_, host_, kWholeRun).error.value().code, ErrorCode::kUnsupported);
    EXPECT_THAT(session.State().frames, IsEmpty());
  }
}

TEST_F(SessionTest, LookingRunsNoScriptAndUsesNoFuel) {
  Evaluate(
      "let runs = 0; const trap = { get x() { return ++runs } };"
      "const odd = { toJSON: () => ++runs }, ring = [], plain = { a: [1, 'b', null] }, half = 0.5;"
      "ring.push(ring); let huge = [0]; for (let i = 0; i < 40; i++) huge = [huge, huge];");
  const uint64_t fuel = session_.usage().fuel;
  for (const char* name : {"trap", "odd", "ring", "huge"}) EXPECT_EQ(Json(name), "") << name;
  EXPECT_EQ(Json("plain"), R"({"a":[1,"b",null]})");
  EXPECT_EQ(session_.Get("half")->type, "number");
  EXPECT_EQ(session_.State().scope.size(), 7);
  EXPECT_EQ(session_.Get("runs")->type, "integer");
  EXPECT_EQ(Json("runs"), "0");
  EXPECT_EQ(session_.usage().fuel, fuel);
}

TEST_F(SessionTest, LookingAtAUrlChangesNothing) {
  for (const int pairs : {2, 20'000}) {
    const auto fuel_to_read_it = [&](bool looks) {
      session_ = Session({});
      Evaluate("const url = new URL('http://a.test/'); for (let i = 0; i < " +
               std::to_string(pairs) + "; i++) url.searchParams.append('a', 'b')");
      if (looks) session_.State();
      EXPECT_EQ(Evaluate("url.search.length"), std::to_string(4 * pairs));
      return session_.usage().fuel;
    };
    EXPECT_EQ(fuel_to_read_it(true), fuel_to_read_it(false));
  }
}

TEST_F(SessionTest, LookingShowsOnlySoMuch) {
  session_ = Session({});
  Evaluate(
      "const nest = (n) => n ? [nest(n - 1)] : 0, shallow = nest(200), deep = nest(202);"
      "const short = 'x'.repeat(1e6), long = 'x'.repeat(1 << 20);");
  for (const char* name : {"shallow", "short"}) EXPECT_NE(Json(name), "") << name;
  for (const char* name : {"deep", "long"}) EXPECT_EQ(Json(name), "") << name;

  ASSERT_FALSE(session_.BindFfi({"wait"}));
  Parse("const dive = (n) => n ? dive(n - 1) + 1 : wait(); dive(150)");
  ASSERT_EQ(Run(kWholeRun).status, SessionStatus::kFfi);
  EXPECT_GT(session_.State().call_stack_depth, 150);
  EXPECT_EQ(session_.State().frames.size(), 100);
}

TEST_F(SessionTest, ResetKeepsTheCodeAndResetCodeDoesNot) {
  Evaluate("let n = 1");
  Evaluate("console.log(++n)");
  session_.Reset();
  EXPECT_THAT(session_.State().scope, IsEmpty());
  EXPECT_EQ(session_.State().instruction, 0);
  EXPECT_EQ(Run().status, SessionStatus::kDone);
  EXPECT_THAT(host_.logs, ElementsAre("2", "2"));
  session_.ResetCode();
  EXPECT_EQ(session_.State().instruction_count, 0);
  EXPECT_EQ(Evaluate("typeof n"), "'undefined'");
}

TEST_F(SessionTest, GcReportsWhatItFreed) {
  Evaluate("let rows = Array.from({ length: 2000 }, (_, i) => ({ i })), kept = rows[7]");
  Evaluate("rows = null");
  const GcStats stats = session_.Gc();
  EXPECT_GT(stats.bytes_before, stats.bytes_after + 40'000);
  EXPECT_EQ(Json("kept"), R"({"i":7})");
}

TEST_F(SessionTest, ABoundImplementationAnswersInProcess) {
  ASSERT_FALSE(session_.BindFfi({"Math2.clamp"}, [](std::string_view args_json) {
    const std::vector<std::string_view> args = *JsonElements(args_json);
    const auto at = [&](size_t i) { return std::stoi(std::string(args.at(i))); };
    return Reply{.text = std::to_string(std::clamp(at(0), at(1), at(2)))};
  }));
  EXPECT_EQ(Evaluate("[-5, 5, 50].map((n) => Math2.clamp(n, 0, 10))"), "[ 0, 5, 10 ]");
  EXPECT_THAT(host_.calls, IsEmpty());
  EXPECT_TRUE(session_.BindFfi({"Math2"}));
}

TEST_F(SessionTest, AnFfiCallReturnsControl) {
  session_ = Session({.host_functions = {{"Timer.now"}, {"Files.read", true}}});
  Parse("let t = 40 + Timer.now(1, 'two'); let e = await Files.read().catch((e) => e.message)");
  EXPECT_FALSE(session_.ResumeWithFfiResult("0"));
  const FfiRequest request = Run().request.value();
  EXPECT_EQ(request.name_space(), "Timer");
  EXPECT_EQ(request.method(), "now");
  EXPECT_EQ(request.args_json, R"([1,"two"])");
  EXPECT_EQ(session_.State().status, SessionStatus::kFfi);
  EXPECT_THAT(session_.State().pending, Contains(testing::Field(&InspectedValue::text, "'two'")));
  EXPECT_EQ(Run().request.value().id, request.id);
  EXPECT_TRUE(session_.ResumeWithFfiResult("2"));
  EXPECT_EQ(Run().request.value().name, "Files.read");
  EXPECT_TRUE(session_.ResumeWithFfiError("denied"));
  EXPECT_EQ(Run().status, SessionStatus::kDone);
  EXPECT_EQ(Show(session_.State().scope), "t=42 e='denied'");
  EXPECT_EQ(host_.calls.size(), 2);
}

TEST_F(SessionTest, TimersWaitForRealTimeWhileLaterChunksRun) {
  Parse("let ticks = 0; const id = setInterval(() => ticks++, 50)");
  const SessionRunResult result = Run();
  EXPECT_EQ(result.pause, Pause::kTimer);
  host_.now_ms = result.wake_time_ms.value();
  Run();
  EXPECT_EQ(Evaluate("clearInterval(id); ticks"), "1");
}

TEST_F(SessionTest, InstructionsAreLinkedToTheirSource) {
  const std::string source = "let x = 10;\nlet y = x * 4;";
  const ParseResult parsed = Parse(source);
  EXPECT_FALSE(session_.Instruction(parsed.instructions));
  const std::vector<uint32_t> second_line = session_.InstructionsForRange(12, source.size());
  std::vector<std::string> opcodes;
  for (const uint32_t index : second_line) {
    EXPECT_EQ(session_.Instruction(index)->line, 2);
    opcodes.push_back(session_.Instruction(index)->opcode);
  }
  EXPECT_THAT(opcodes, Contains(HasSubstr("Multiply")));
  EXPECT_THAT(session_.InstructionsForRange(0, 100, 1), IsEmpty());
}

TEST_F(SessionTest, SetInstructionKeepsVariablesAndAcceptsOnlyTopLevelStatements) {
  Evaluate("let n = 1;\nn *= 2;\nif (n) {\n  console.log(n);\n}");
  EXPECT_FALSE(session_.SetInstruction(JumpTarget(0, 2)));
  EXPECT_EQ(session_.State().instruction, JumpTarget(0, 2));
  EXPECT_EQ(Run().status, SessionStatus::kDone);
  EXPECT_FALSE(session_.SetInstruction(0));
  Run();
  EXPECT_THAT(host_.logs, ElementsAre("2", "4", "2"));
  for (const uint32_t index : {JumpTarget(0, 2) + 1, JumpTarget(0, 4), 100'000U}) {
    EXPECT_EQ(session_.SetInstruction(index).value().code, ErrorCode::kArgument);
  }
}

TEST_F(SessionTest, SetInstructionAbandonsABlockedCallWithoutItsFinally) {
  session_.BindFfi({"T.wait"});
  Parse("try { [1].map(() => T.wait()) } finally { console.log('finally') }\nconsole.log('next')");
  EXPECT_EQ(Run().status, SessionStatus::kFfi);
  EXPECT_FALSE(session_.SetInstruction(JumpTarget(0, 2)));
  EXPECT_EQ(Run().status, SessionStatus::kDone);
  EXPECT_THAT(host_.logs, ElementsAre("next"));
}

TEST_F(SessionTest, BreakpointsStepsAndLocals) {
  Parse(
      "function area(w, h) {\r\n"
      "  const product = w * h;\r\n"
      "  return product;\r\n"
      "}\r\n"
      "area(2, 3);\r\n"
      "area(4, 5);\r\n"
      "area(6, 7);\r\n");
  session_.SetBreakpoints({{.chunk = 0, .line = 3}});
  EXPECT_EQ(Run().pause, Pause::kBreakpoint);
  const SessionState state = session_.State();
  ASSERT_EQ(state.frames.size(), 2);
  EXPECT_EQ(state.frames[0].function, "area");
  EXPECT_EQ(Show(state.frames[0].locals), "w=2 h=3 product=6");
  EXPECT_EQ(state.frames[1].location.line, 5);
  EXPECT_EQ(state.instruction, JumpTarget(0, 3));

  session_.SetBreakpoints({});
  const std::pair<StepMode, uint32_t> steps[] = {
      {StepMode::kOut, 6}, {StepMode::kOver, 7}, {StepMode::kInto, 2}, {StepMode::kOver, 3}};
  for (const auto& [step, line] : steps) {
    while (Run(1, step).pause == Pause::kFuel) {
    }
    EXPECT_EQ(Line(), line);
  }
  EXPECT_EQ(Run().value, "42");
}

TEST_F(SessionTest, SessionsInOneBufferStayInTheirSegments) {
  constexpr size_t kSegment = 256 << 10;
  constexpr std::byte kUntouched{0xA5};
  std::vector<std::byte> memory(4 * kSegment, kUntouched);
  const auto segment = [&](size_t index) {
    return std::span(memory).subspan(index * kSegment, kSegment);
  };
  Session first({.segment = segment(1)});
  ASSERT_TRUE(first.Parse("const mine = ['first'.repeat(3)]").ok());
  first.Run(pools_, host_, 1000);

  session_ = Session({.segment = segment(2)});
  EXPECT_EQ(Evaluate("let n = 0; for (let i = 0; i < 300; i++) n += 'x'.repeat(i * 40).length; n"),
            "1794000");
  EXPECT_THAT(Evaluate("const all = []; for (;;) all.push({ n })"), HasSubstr("memory"));
  EXPECT_EQ(first.Get("mine")->json, R"(["firstfirstfirst"])");
  for (const size_t index : {0, 1, 2, 3}) {
    const size_t untouched = std::count(segment(index).begin(), segment(index).end(), kUntouched);
    EXPECT_EQ(untouched == kSegment, index == 0 || index == 3) << index;
  }
  session_ = Session({});
}

constexpr std::string_view kChunks[] = {
    "var n = (n ?? 0) + 1;\nconsole.log(n, Math.random());",
    "var t = Date.now();\nvar list = [t, T.block(t)];",
    "var got = await Promise.all([T.get(1), T.get(2)]);\nconsole.log(got);",
    "function* count() { for (let i = 0; i < 9; i++) yield i; }\nvar all = [...count()];",
    "var sorted = [3, 1, 2].sort((a, b) => { T.block(a); return a - b; });",
    "setTimeout(() => { globalThis.late = Date.now(); console.log(late); }, 5);",
    "var text = 'ab'.repeat(4e4).replaceAll('a', '').length;",
    "var extra = typeof Extra;\nthrow new Error('on purpose');",
};

// Gives a session random commands, whatever its state, and keeps its snapshot.
class Monkey {
 public:
  explicit Monkey(uint32_t seed) : random_(seed), session_(Options(std::nullopt)) {}

  static RunOptions Options(std::optional<Replay> replay) {
    return {.host_functions = {{"T.get", true}, {"T.block"}},
            .journal = true,
            .replay = std::move(replay)};
  }

  void Command() {
    const SessionState state = session_.State();
    const uint32_t choice = random_() % 40;
    host_.now_ms += random_() % 3;
    if (choice < 8) {
      ASSERT_TRUE(session_.Parse(kChunks[random_() % std::size(kChunks)]).ok());
    } else if (choice < 16 && !state.requests.empty()) {
      replies_.push_back({state.requests[random_() % state.requests.size()].id, false, "7"});
      ASSERT_TRUE(session_.Answer(replies_.back()));
    } else if (choice == 16) {
      random_() % 2 ? session_.Reset() : session_.ResetCode();
    } else if (choice == 17) {
      session_.Gc();
    } else if (choice == 18) {
      ASSERT_FALSE(session_.BindFfi({"Extra.f", random_() % 2 == 0}));
    } else if (choice < 22) {
      for (uint32_t i = random_() % (state.instruction_count + 1); i < state.instruction_count;
           ++i) {
        if (!session_.SetInstruction(i)) break;
      }
    } else {
      session_.Run(pools_, host_, random_() % 60, static_cast<StepMode>(random_() % 4));
    }
    ASSERT_FALSE(session_.ended()) << FormatFailure(*session_.Run(pools_, host_, 0).error);
  }

  // Runs it until it rests, and expects the same of a session that is made from its snapshot.
  void ExpectSameAfterReplay() {
    while (session_.Run(pools_, host_, kWholeRun).error) {
    }
    Session resumed(Options(Replay{host_.journal, replies_}));
    TestEmbedder host;
    host.now_ms = host_.now_ms;
    while (resumed.replaying()) resumed.Run(pools_, host, 1 + random_() % 500);
    while (!resumed.ended() && resumed.Run(pools_, host, kWholeRun).error) {
    }
    ASSERT_FALSE(resumed.ended()) << FormatFailure(*resumed.Run(pools_, host, 0).error);
    const SessionState expected = session_.State();
    const SessionState actual = resumed.State();
    EXPECT_EQ(Show(actual.scope), Show(expected.scope));
    EXPECT_EQ(actual.status, expected.status);
    EXPECT_EQ(actual.instruction, expected.instruction);
    EXPECT_EQ(host.calls.size(), expected.requests.size());
    EXPECT_THAT(host.logs, IsEmpty());
  }

 private:
  std::mt19937 random_;
  Pools pools_;
  TestEmbedder host_;
  Session session_;
  std::vector<Reply> replies_;
};

TEST(SessionReplay, AnyCommandsInAnyStateAreSafeAndRepeatable) {
  for (uint32_t seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Monkey monkey(seed);
    for (int i = 0; i < 60 && !HasFailure(); ++i) monkey.Command();
    monkey.ExpectSameAfterReplay();
  }
}

TEST_F(SessionTest, AReplayStandsWhereTheJournalEnded) {
  session_ = Session({.journal = true});
  Parse("let n = 0;\nwhile (true) n++;");
  Run(50);
  session_.FlushJournal(host_);
  const SessionState paused = session_.State();

  session_ = Session({.replay = Replay{host_.journal}});
  EXPECT_FALSE(session_.Parse("1").ok());
  while (session_.replaying()) Run();
  EXPECT_EQ(Show(session_.State().scope), Show(paused.scope));
  EXPECT_EQ(session_.State().instruction, paused.instruction);
  EXPECT_EQ(session_.usage().fuel, paused.usage.fuel);
}

}  // namespace
}  // namespace sandglass
