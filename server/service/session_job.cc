#include "server/service/session_job.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/session/report_text.h"
#include "server/service/from_wire.h"
#include "server/service/program_loader.h"
#include "server/service/to_wire.h"

namespace sandglass::server {
namespace {

constexpr uint32_t kMaxInstructions = 10'000;
constexpr uint64_t kCommandOverheadBytes = 128;
// Inspecting or collecting a session costs no fuel and cannot pause, but is quick up to this size.
constexpr uint64_t kQuickSessionBytes = 256 << 10;

uint64_t BytesOf(const v1::Command& command) {
  // A breakpoint takes far more room here than on the wire.
  return kCommandOverheadBytes + command.ByteSizeLong() +
         command.set_breakpoints().breakpoints_size() * sizeof(v1::Breakpoint);
}

bool AddsOrRunsCode(const v1::Command& command) {
  return command.has_parse() || command.has_bind() || command.has_run();
}

bool HaveSameRules(const Policy* a, const Policy* b) {
  if (a != nullptr && b != nullptr) return *a == *b;
  return (a == nullptr || a->AllowsEverything()) && (b == nullptr || b->AllowsEverything());
}

StepMode StepModeOf(v1::StepMode mode) {
  switch (mode) {
    case v1::STEP_MODE_INTO:
      return StepMode::kInto;
    case v1::STEP_MODE_OVER:
      return StepMode::kOver;
    case v1::STEP_MODE_OUT:
      return StepMode::kOut;
    default:
      return StepMode::kNone;
  }
}

std::vector<Breakpoint> BreakpointsOf(const v1::Breakpoints& wire) {
  std::vector<Breakpoint> breakpoints;
  for (const v1::Breakpoint& breakpoint : wire.breakpoints()) {
    breakpoints.push_back({breakpoint.chunk(), breakpoint.line()});
  }
  return breakpoints;
}

std::vector<uint32_t> IndicesOf(const v1::InstructionRange& range) {
  std::vector<uint32_t> indices(std::min(range.count(), kMaxInstructions));
  std::iota(indices.begin(), indices.end(), range.start());
  return indices;
}

}  // namespace

void SessionJob::Begin(v1::Start& start, RunOptions options) {
  if (start.has_program() || start.has_pause_after_fuel()) {
    return Fail(ErrorCode::kArgument,
                "A session takes no `program` or `pause_after_fuel`: send `parse` and `run` "
                "commands.");
  }
  if (options.replay) {
    for (const JournalEntry& entry : options.replay->journal) {
      longest_replayed_bytes_ = std::max(longest_replayed_bytes_, entry.text.size());
    }
  }
  session_.emplace(std::move(options));
  NoteProgram("", /*caller_knows_id=*/true);
}

bool SessionJob::Receive(v1::ClientFrame& frame) {
  if (!frame.has_command()) return false;
  const uint64_t size_bytes = BytesOf(frame.command());
  queued_bytes_ += size_bytes;
  commands_.push_back({std::move(*frame.mutable_command()), size_bytes});
  return true;
}

std::optional<Lane> SessionJob::Advance() {
  while (session_->replaying() || !commands_.empty()) {
    if (!MayRun()) return std::nullopt;
    if (const Lane needed = LaneForNextStep(); !Allows(slice().lane, needed)) return needed;
    if (session_->replaying()) {
      RunWithoutCommand();
    } else {
      WorkOnCommand();
    }
    if (ended()) return std::nullopt;
    if (!SliceHasRoom()) return Lane::kPreempted;
  }
  if (ShouldMove()) {
    MoveAway();
  } else if (input_ended()) {
    Fail(ErrorCode::kCancelled, "The caller closed the stream.");
  }
  return std::nullopt;
}

bool SessionJob::TenantPolicyHasChanged() {
  std::shared_ptr<const Policy> current = tenant().settings()->policy;
  if (current == confirmed_policy_) return false;
  if (!HaveSameRules(current.get(), confirmed_policy_.get())) return true;
  confirmed_policy_ = std::move(current);
  return false;
}

Lane SessionJob::LaneForNextStep() const {
  // A replay compiles the chunks again.
  if (session_->replaying())
    return std::max(Lane::kUnbroken, LaneToCompile(longest_replayed_bytes_));
  const QueuedCommand& next = commands_.front();
  if (next.command.has_run()) return LaneToCompile(session_->source_bytes_to_compile());
  const bool is_long =
      next.size_bytes > kQuickSourceBytes || usage().memory_bytes > kQuickSessionBytes;
  return std::max(is_long ? Lane::kUnbroken : Lane::kWoken,
                  LaneToCompile(next.command.parse().size()));
}

void SessionJob::RunWithoutCommand() {
  SessionRunResult result = session_->Run(pools(), *this, kStepFuel);
  if (session_->ended() && result.error) Fail(std::move(*result.error));
}

void SessionJob::WorkOnCommand() {
  v1::Command& command = commands_.front().command;
  if (AddsOrRunsCode(command) && TenantPolicyHasChanged()) {
    return Fail(ErrorCode::kPolicy,
                "The tenant's policy has changed since this session was opened. Open or resume it "
                "again, to go on under the new policy.");
  }
  v1::CommandResult result;
  if (command.has_run()) {
    if (!RunStep(*command.mutable_run(), result)) return;
  } else if (std::optional<Failure> failure = CarryOut(command, result)) {
    ConcealIfInternal(*failure, slice().worker, node().observer);
    Write(*failure, result.mutable_failure());
  }
  result.set_command_id(command.command_id());
  queued_bytes_ -= commands_.front().size_bytes;
  commands_.pop_front();

  session_->FlushJournal(*this);
  *frames().Add().mutable_command_result() = std::move(result);
  // An ended session only repeats its error.
  if (session_->ended()) RunWithoutCommand();
}

bool SessionJob::RunStep(v1::RunCommand& command, v1::CommandResult& result) {
  const uint64_t fuel = command.has_fuel() ? command.fuel() : kUnlimited;
  const uint64_t step = std::min(fuel, kStepFuel);
  SessionRunResult run = session_->Run(pools(), *this, step, StepModeOf(command.step()));
  run.fuel_remaining += fuel - step;
  if (command.has_fuel()) command.set_fuel(run.fuel_remaining);
  if (run.pause == Pause::kFuel && run.fuel_remaining > 0) return false;

  if (!command.has_fuel()) run.fuel_remaining = 0;
  if (run.error) ConcealIfInternal(*run.error, slice().worker, node().observer);
  Write(run, NowMs(), result.mutable_run());
  return true;
}

std::optional<Failure> SessionJob::CarryOut(v1::Command& command, v1::CommandResult& result) {
  switch (command.kind_case()) {
    case v1::Command::kParse: {
      if (auto failure = CheckSourceSize(command.parse().size(), quotas())) return failure;
      const Result<ParseResult> parsed = session_->Parse(command.parse());
      if (!parsed.ok()) return parsed.failure();
      Write(*parsed, result.mutable_parse());
      break;
    }
    case v1::Command::kGet:
      if (const auto value = session_->Get(command.get())) Write(*value, result.mutable_value());
      break;
    case v1::Command::kState:
      Write(session_->State(), result.mutable_state());
      break;
    case v1::Command::kReset:
      session_->Reset();
      break;
    case v1::Command::kResetCode:
      session_->ResetCode();
      break;
    case v1::Command::kGc:
      Write(session_->Gc(), result.mutable_gc());
      break;
    case v1::Command::kBind:
      return session_->BindFfi({command.bind().name(), command.bind().returns_promise()});
    case v1::Command::kAnswer:
      if (Answer(TakeReply(*command.mutable_answer()))) break;
      return Failure{.code = ErrorCode::kArgument, .message = "No such call awaits an answer."};
    case v1::Command::kInstructions:
      Describe(IndicesOf(command.instructions()), *result.mutable_instructions());
      break;
    case v1::Command::kInstructionsForRange: {
      const v1::SourceRange& range = command.instructions_for_range();
      Describe(session_->InstructionsForRange(range.start(), range.end(), range.chunk()),
               *result.mutable_instructions());
      break;
    }
    case v1::Command::kSetInstruction:
      return session_->SetInstruction(command.set_instruction());
    case v1::Command::kSetBreakpoints:
      return session_->SetBreakpoints(BreakpointsOf(command.set_breakpoints()));
    default:
      return Failure{.code = ErrorCode::kArgument, .message = "The command has no known kind."};
  }
  return std::nullopt;
}

void SessionJob::Describe(const std::vector<uint32_t>& indices, v1::Instructions& out) {
  size_t bytes = 0;
  for (const uint32_t index : indices) {
    if (out.instructions_size() == kMaxInstructions || bytes >= kMaxReportBytes) return;
    const std::optional<InstructionInfo> instruction = session_->Instruction(index);
    if (!instruction) return;
    v1::Instruction* described = out.add_instructions();
    Write(index, *instruction, described);
    bytes += described->ByteSizeLong() + described->operands_size() * sizeof(std::string);
  }
}

void SessionJob::Halt(Failure& failure) {
  if (session_) session_->Cancel(pools(), failure.code, failure.message);
}

void SessionJob::Release() {
  session_.reset();
  commands_.clear();
}

std::vector<CallRecord> SessionJob::CallsMade() const {
  return session_ ? session_->CallsMade() : std::vector<CallRecord>();
}

}  // namespace sandglass::server
