// Sequences of session commands, and journals that have been tampered with.

#include <utility>

#include "core/session/session.h"
#include "tests/fuzz/targets/checked_run.h"
#include "tests/fuzz/targets/grammar.h"
#include "tests/fuzz/targets/targets.h"

namespace sandglass::fuzz {
namespace {

constexpr int kMaxCommands = 60;
constexpr int kMaxReplayRuns = 500;
// Loading this much source takes enough fuel to suspend a session.
constexpr size_t kLongCommentBytes = 700'000;
constexpr size_t kMaxRepeats = 40;

// Gives a session commands at random.
class Debugger {
 public:
  Debugger(RunOptions options, Choices& choices)
      : session_(std::move(options)), choices_(choices) {}

  void Parse(std::string_view rule) {
    const std::string chunk = SandScriptGrammar().Expand(rule, choices_);
    const std::string comment =
        choices_.OneIn(16) ? "/*" + std::string(kLongCommentBytes, ' ') + "*/" : "";
    const Result<ParseResult> parsed = session_.Parse(comment + chunk);
    if (!parsed.ok()) return CheckFailure(parsed.failure(), chunk);
    instructions_ = parsed->start_index + parsed->instructions;
  }

  void Run(uint64_t fuel, StepMode step = StepMode::kNone) {
    const SessionRunResult result = session_.Run(SharedPools(), embedder_, fuel, step);
    if (result.error) CheckFailure(*result.error, {});
    if (result.wake_time_ms) embedder_.now_ms = *result.wake_time_ms;
  }

  void CatchUp() {
    for (int i = 0; i < kMaxReplayRuns && session_.replaying() && !session_.ended(); ++i) Run(1000);
  }

  void GiveCommands() {
    for (int i = 0; i < kMaxCommands && !choices_.exhausted(); ++i) {
      switch (choices_.Below(8)) {
        case 0:
        case 1:
          Parse("chunk");
          break;
        case 2:
          choices_.OneIn(2) ? RunInSmallestSteps() : Run(choices_.Number());
          break;
        case 3:
          Run(kWholeRun, static_cast<StepMode>(choices_.Below(4)));
          break;
        case 4:
          Answer();
          break;
        case 5:
        case 6:
          Inspect();
          break;
        default:
          Steer();
      }
    }
  }

  Replay Record() {
    session_.FlushJournal(embedder_);
    return {embedder_.journal, replies_};
  }

 private:
  uint32_t AnyInstruction() { return choices_.Below(instructions_ + 2); }

  void RunInSmallestSteps() {
    for (size_t left = choices_.Below(kMaxRepeats) + 1; left > 0; --left) Run(1);
  }

  void BindMany() {
    for (size_t left = choices_.Below(kMaxRepeats); left > 0; --left) {
      session_.BindFfi({"Many.f" + std::to_string(bindings_++)});
    }
  }

  void Answer() {
    if (embedder_.calls.empty()) return;
    Reply reply = ReplyTo(choices_.Among(embedder_.calls));
    if (choices_.OneIn(8)) reply.text = choices_.Bytes(8);
    if (session_.Answer(reply)) replies_.push_back(reply);
  }

  void Inspect() {
    const auto number = [&] { return static_cast<uint32_t>(choices_.Number()); };
    switch (choices_.Below(5)) {
      case 0:
        session_.State();
        break;
      case 1:
        session_.Get(SandScriptGrammar().Expand("variable", choices_));
        break;
      case 2:
        session_.Gc();
        break;
      case 3:
        session_.Instruction(AnyInstruction());
        break;
      default:
        const uint32_t range[] = {number(), number(), number()};
        session_.InstructionsForRange(range[0], range[1], range[2]);
    }
  }

  void Steer() {
    switch (choices_.Below(8)) {
      case 0:
        session_.Reset();
        break;
      case 1:
        session_.ResetCode();
        Parse("prelude");
        break;
      case 2:
        session_.BindFfi({SandScriptGrammar().Expand("binding", choices_), choices_.OneIn(2)});
        break;
      case 3:
        session_.SetBreakpoints({{static_cast<uint32_t>(choices_.Below(6)), 1}});
        break;
      case 4:
        BindMany();
        break;
      default:
        for (uint32_t index = AnyInstruction(); index < instructions_; ++index) {
          if (!session_.SetInstruction(index)) break;
        }
    }
  }

  Session session_;
  Choices& choices_;
  TestEmbedder embedder_;
  std::vector<Reply> replies_;
  uint32_t instructions_ = 0;
  uint32_t bindings_ = 0;
};

void Tamper(Replay& replay, Choices& choices) {
  std::vector<JournalEntry>& journal = replay.journal;
  if (journal.empty()) return;
  const auto entry = journal.begin() + static_cast<ptrdiff_t>(choices.Below(journal.size()));
  switch (choices.Below(8)) {
    case 0:
      journal.erase(entry, journal.end());
      break;
    case 1:
      journal.erase(entry);
      break;
    case 2:
      journal.insert(entry, choices.Among(journal));
      break;
    case 3:
      entry->kind = static_cast<JournalKind>(choices.Below(14));
      break;
    case 4:
      entry->subject = choices.Number();
      break;
    case 5:
      entry->value = choices.Number();
      break;
    case 6:
      entry->text = std::to_string(choices.Number()) + ":";
      entry->text += std::to_string(choices.Number());
      break;
    default:
      replay.replies.push_back({choices.Number(), choices.OneIn(2), std::string(choices.Bytes(4))});
  }
}

RunOptions JournalledRun() {
  RunOptions options = SmallRun();
  options.journal = true;
  return options;
}

}  // namespace

void FuzzSession(std::string_view input) {
  Choices choices(input.substr(0, input.size() * 3 / 4));
  RunOptions options = JournalledRun();
  options.quotas.memory_bytes = choices.OneIn(4) ? choices.Below(256) << 10 : 4 << 20;
  options.collect_at_every_allocation = choices.OneIn(16);
  Debugger first(options, choices);
  first.Parse("prelude");
  first.GiveCommands();

  Choices later(input.substr(input.size() * 3 / 4));
  Replay replay = first.Record();
  while (later.OneIn(2)) Tamper(replay, later);
  options.replay = std::move(replay);
  Debugger resumed(options, later);
  resumed.CatchUp();
  resumed.GiveCommands();
}

// A whole journal must give the run's result again. A forged one may do anything a program can.
void FuzzJournal(std::string_view input) {
  Choices choices(input.substr(0, input.size() / 2));
  const std::string text = SandScriptGrammar().Expand("effectful_program", choices);
  const auto program = Program::Compile({.text = text});
  if (!program.ok()) return CheckFailure(program.failure(), text);
  RunOptions options = JournalledRun();
  const Outcome original = RunToOutcome(*program, options);
  options.replay = original.record;
  const Outcome replayed = RunToOutcome(*program, options);
  if (original.failure != ErrorCode::kMemory && replayed.failure != ErrorCode::kMemory) {
    Require(original.text == replayed.text, "a replay differs: " + replayed.text, text);
    Require(replayed.logs.empty(), "a replay logs again", text);
  }

  Choices forger(input.substr(input.size() / 2));
  do {
    Tamper(*options.replay, forger);
  } while (forger.OneIn(2));
  RunToOutcome(*program, options);
}

}  // namespace sandglass::fuzz
