// Gives a session each kind of command at each point where its fiber can be suspended.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/session/session.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

constexpr int kMaxRuns = 10'000;
// Enough to outgrow the lists of chunks and functions more than once.
constexpr int kAdditions = 20;

// The comment costs more fuel to load than a pause is put off for, so the load is suspended too.
std::string Sample() {
  return "/*" + std::string(1'000'000, '-') + R"(*/
    function* count(n) { for (let i = 0; i < n; i++) yield { i }; }
    const sorted = [...count(2)].sort((a, b) => Crm.db.block(b.i - a.i));
    const [got] = await Promise.all([Crm.db.get('x'.repeat(3))]);
    console.log(got);
    var outcome = [sorted.map((each) => each.i), got];)";
}

// Runs the sample in the smallest steps that there are: one unit of fuel, or one allocation.
class SteppedSession {
 public:
  SteppedSession()
      : session({.host_functions = {{"Crm.db.block"}, {"Crm.db.get", true}},
                 .journal = true,
                 .collect_at_every_allocation = true}) {
    EXPECT_TRUE(session.Parse(Sample()).ok());
  }

  // Returns whether there is more to run. A call is answered with its argument.
  bool Step(uint64_t fuel) {
    const SessionRunResult result = session.Run(pools_, host_, fuel);
    if (result.error) ADD_FAILURE() << FormatFailure(*result.error);
    if (result.request) {
      const std::string& arguments = result.request->args_json;
      EXPECT_TRUE(session.ResumeWithFfiResult(arguments.substr(1, arguments.size() - 2)));
    }
    return result.status == SessionStatus::kRunning || result.status == SessionStatus::kFfi;
  }

  // False if the sample ends sooner.
  bool PauseAfter(int steps) {
    for (int i = 0; i < steps; ++i) {
      if (!Step(1)) return false;
    }
    return true;
  }

  std::string Finish() {
    for (int i = 0; i < kMaxRuns && Step(kWholeRun); ++i) {
    }
    return session.Get("outcome").value_or(InspectedValue()).json;
  }

  Session session;

 private:
  Pools pools_;
  TestEmbedder host_;
};

void ParseMore(Session& session) {
  for (int i = 0; i < kAdditions; ++i) EXPECT_TRUE(session.Parse(";").ok());
}

void BindMore(Session& session) {
  for (int i = 0; i < kAdditions; ++i) {
    EXPECT_FALSE(session.BindFfi({"More.f" + std::to_string(i)}));
  }
}

void Look(Session& session) {
  const SessionState state = session.State();
  EXPECT_LE(state.instruction, state.instruction_count);
  session.Get("sorted");
  session.Gc();
  EXPECT_TRUE(session.Instruction(0));
  EXPECT_THAT(session.InstructionsForRange(0, UINT32_MAX), testing::Not(testing::IsEmpty()));
}

void SetBreakpoints(Session& session) {
  session.SetBreakpoints({{.chunk = 0, .line = 2}, {.chunk = 0, .line = 5}});
}

void Jump(Session& session) {
  EXPECT_FALSE(session.SetInstruction(0));
}

void Reset(Session& session) {
  session.Reset();
}

void ResetCode(Session& session) {
  session.ResetCode();
  EXPECT_TRUE(session.Parse(Sample()).ok());
}

struct Command {
  const char* name;
  void (*give)(Session& session);
};

constexpr Command kCommands[] = {{"Parse", &ParseMore},    {"Bind", &BindMore},
                                 {"Look", &Look},          {"SetBreakpoints", &SetBreakpoints},
                                 {"Jump", &Jump},          {"Reset", &Reset},
                                 {"ResetCode", &ResetCode}};

class AtEveryPause : public testing::TestWithParam<Command> {};

TEST_P(AtEveryPause, TheSampleStillGivesItsResult) {
  int steps = 0;
  for (; steps < kMaxRuns && !HasFailure(); ++steps) {
    SteppedSession stepped;
    if (!stepped.PauseAfter(steps)) break;
    GetParam().give(stepped.session);
    EXPECT_EQ(stepped.Finish(), R"([[1,0],"xxx"])") << "after step " << steps;
  }
  EXPECT_THAT(steps, testing::AllOf(testing::Gt(50), testing::Lt(kMaxRuns)));
}

INSTANTIATE_TEST_SUITE_P(Session, AtEveryPause, testing::ValuesIn(kCommands),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace sandglass
