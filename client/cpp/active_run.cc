#include "client/cpp/active_run.h"

#include <algorithm>
#include <utility>

#include "client/cpp/failures.h"

namespace sandglass::client {
namespace {

// The server ends a stream that carries a message over 32 MiB, with all the runs on it.
constexpr size_t kMaxFrameBytes = 31 << 20;
constexpr uint32_t kFirstRetryMs = 20;
constexpr uint32_t kLongestRetryMs = 1000;

v1::CommandResult ResultOf(const v1::Failure& failure) {
  v1::CommandResult result;
  *result.mutable_failure() = failure;
  return result;
}

}  // namespace

ActiveRun::ActiveRun(StreamPool& pool, RunSpec spec, EndHandler on_end)
    : pool_(pool), spec_(std::move(spec)), on_end_(std::move(on_end)) {
  if (spec_.resume) {
    record_ = std::move(*spec_.resume);
    caller_record_ = CallerRecordKeeper(record_);
    return;
  }
  record_.set_version(kSnapshotVersion);
  v1::Start& start = *record_.mutable_start() = std::move(spec_.start);
  for (const Tool& tool : spec_.tools) {
    v1::HostFunction& function = *start.add_host_functions();
    function.set_name(tool.name);
    function.set_returns_promise(tool.returns_promise);
  }
  if (spec_.on_record) {
    start.set_journal(true);
    unstored_ = record_;
  }
}

template <typename Action>
void ActiveRun::AfterStoring(Action action) {
  if (!spec_.on_record) return action();
  // Storing is slow, so all that is ready now shares one write.
  if (waiting_for_store_.empty()) {
    pool_.loop()->Post([self = shared_from_this()] { self->Store(); });
  }
  waiting_for_store_.push_back(std::move(action));
}

void ActiveRun::Begin() {
  pool_.Adopt(shared_from_this());
  if (auto failure = CheckText(record_.start())) return Fail(*failure);
  Attempt();
}

void ActiveRun::Attempt() {
  if (ended_) return;
  seat_ = pool_.Join(*this);
  Send(OpeningFrame());
  if (breakpoints_) SendCommand(*breakpoints_);
  for (size_t i = 0; seat_ && i < commands_.size(); ++i) SendCommand(commands_[i].command);
}

v1::ClientFrame ActiveRun::OpeningFrame() {
  v1::ClientFrame frame;
  if (record_.journal_size() > 0 || record_.version() != kSnapshotVersion) {
    *frame.mutable_resume() = record_;
    RemoveCallerRecord(*frame.mutable_resume());
    return frame;
  }
  v1::Start& start = *frame.mutable_start() = record_.start();
  if (!start.has_program() || !start.program().id().empty()) return frame;
  program_key_ = start.program().SerializeAsString();
  const std::string* id = must_send_source_ ? nullptr : pool_.FindProgramId(program_key_);
  sent_by_id_ = id != nullptr;
  if (id) {
    start.clear_program();
    start.mutable_program()->set_id(*id);
  }
  return frame;
}

void ActiveRun::Send(v1::ClientFrame frame) {
  if (!seat_) return;
  if (frame.ByteSizeLong() <= kMaxFrameBytes) return seat_->Send(std::move(frame));
  Fail(MakeFailure(ErrorCode::kLimit, "a request, reply or snapshot is over 31 MiB"));
}

void ActiveRun::LeaveStream() {
  if (seat_) pool_.Leave(*std::exchange(seat_, std::nullopt));
  for (auto& [id, call] : calls_) call.awaited = false;
}

void ActiveRun::OnFrame(v1::ServerFrame& frame) {
  if (!frame.has_failed()) retries_ = 0;
  switch (frame.kind_case()) {
    case v1::ServerFrame::kCall:
      return OnCall(std::move(*frame.mutable_call()));
    case v1::ServerFrame::kLog:
      if (spec_.on_log) AfterStoring([this, log = frame.log()] { spec_.on_log(log); });
      return;
    case v1::ServerFrame::kJournal: {
      v1::Snapshot addition;
      addition.mutable_journal()->Swap(frame.mutable_journal()->mutable_entries());
      addition.mutable_replies()->Swap(frame.mutable_journal()->mutable_replies());
      return Record(addition);
    }
    case v1::ServerFrame::kPaused:
      if (spec_.on_paused) {
        AfterStoring([this, usage = frame.paused().usage()] { spec_.on_paused(usage, handle()); });
      }
      return;
    case v1::ServerFrame::kDone:
      RememberProgramId(frame.done().program_id());
      LeaveStream();
      return End({.result_json = std::move(*frame.mutable_done()->mutable_result_json()),
                  .usage = frame.done().usage()});
    case v1::ServerFrame::kFailed:
      return OnFailed(*frame.mutable_failed());
    case v1::ServerFrame::kDraining:
      return Resume(MakeFailure(ErrorCode::kUnavailable, "the server is shutting down"));
    case v1::ServerFrame::kCommandResult:
      return OnCommandResult(std::move(*frame.mutable_command_result()));
    case v1::ServerFrame::KIND_NOT_SET:  // A kind that a later release added.
      return;
  }
}

void ActiveRun::OnFailed(v1::Failed& failed) {
  const v1::Failure& failure = failed.failure();
  RememberProgramId(failed.program_id());
  LeaveStream();
  if (!stop_reason_ && HasCode(failure, ErrorCode::kUnknownProgram) && sent_by_id_) {
    must_send_source_ = true;
    return Attempt();
  }
  if (failure.retryable() &&
      (pool_.options().retry_overloaded || !HasCode(failure, ErrorCode::kOverloaded))) {
    return Retry(failure);
  }
  const bool stopped = stop_reason_ && HasCode(failure, ErrorCode::kCancelled);
  End({.failure = stopped ? *stop_reason_ : failure,
       .usage = failed.usage(),
       .calls = {failed.calls().begin(), failed.calls().end()}});
}

void ActiveRun::OnStreamEnd(const v1::Failure& reason, uint64_t frames_sent) {
  const bool reached =
      frames_sent > seat_->earlier_frames && seat_->execution_id <= seat_->lane->highest_id_run;
  LeaveStream();
  if (!HasCode(reason, ErrorCode::kUnavailable)) return Fail(reason);
  if (!reached || reason.retryable()) return Retry(reason);
  if (!journalled() || ++losses_ > pool_.options().max_resumes) return Fail(reason);
  Resume(reason);
}

void ActiveRun::Retry(v1::Failure refusal) {
  if (stop_reason_) return Fail(*stop_reason_);
  // Only this attempt is known to have had no effect.
  refusal.set_retryable(record_.journal_size() == 0);
  if (retries_ >= pool_.max_retries()) return Fail(refusal);
  const uint32_t backoff_ms = std::min(kFirstRetryMs << std::min(retries_++, 10U), kLongestRetryMs);
  pool_.loop()->PostAfter(std::chrono::milliseconds(std::max(backoff_ms, refusal.retry_after_ms())),
                          [self = shared_from_this()] { self->Attempt(); });
}

void ActiveRun::Resume(const v1::Failure& reason) {
  LeaveStream();
  if (stop_reason_) return Fail(*stop_reason_);
  // Whether they were carried out is unknown, so they cannot be sent again.
  FailCommands(reason);
  ++resumes_;
  Attempt();
}

void ActiveRun::RememberProgramId(const std::string& id) {
  if (!id.empty() && !program_key_.empty()) pool_.RememberProgramId(std::move(program_key_), id);
  program_key_.clear();
}

void ActiveRun::OnCall(v1::Call call) {
  const auto [state, is_new] = calls_.try_emplace(call.call_id());
  state->second.awaited = true;
  if (!is_new) return AfterStoring([this, id = call.call_id()] { SendReplyIfAwaited(id); });
  if (const auto note = caller_record_.NoteCall(call)) Record(*note);
  AfterStoring([this, call = std::move(call)] { CallTool(call); });
}

void ActiveRun::CallTool(const v1::Call& call) {
  if (stop_reason_ || ended_) return;
  const auto tool = std::find_if(spec_.tools.begin(), spec_.tools.end(),
                                 [&](const Tool& tool) { return tool.name == call.name(); });
  if (tool != spec_.tools.end()) return tool->handler(call, handle());
  if (spec_.on_other_call) return spec_.on_other_call(call, handle());
  // A session's driver may answer by a command instead.
  if (!record_.start().session()) handle().Throw(call.call_id(), "no tool answers " + call.name());
}

void ActiveRun::Answer(v1::Reply reply) {
  if (ended_) return;
  const uint64_t id = reply.call_id();
  const auto call = calls_.find(id);
  if (call == calls_.end() || call->second.answered) {
    return Stop(MakeFailure(ErrorCode::kArgument,
                            "call " + std::to_string(id) + " is not waiting for a reply"));
  }
  // Reflection is slow, so it is used only to word the failure.
  if (!IsUtf8(reply.value_json()) || !IsUtf8(reply.error())) return Stop(*CheckText(reply));
  RecordReply(reply);
  call->second.answered = true;
  call->second.reply = std::move(reply);
  AfterStoring([this, id] { SendReplyIfAwaited(id); });
}

// After a resume, a reply waits until the replay has come to its call.
void ActiveRun::SendReplyIfAwaited(uint64_t call_id) {
  CallState& call = calls_.at(call_id);
  if (!call.awaited || !call.reply || stop_reason_) return;
  call.awaited = false;
  v1::ClientFrame frame;
  *frame.mutable_reply() = journalled() ? *call.reply : *std::exchange(call.reply, std::nullopt);
  Send(std::move(frame));
}

void ActiveRun::AddFuel(uint64_t fuel) {
  v1::ClientFrame frame;
  frame.set_more_fuel(fuel);
  Send(std::move(frame));
}

void ActiveRun::Command(v1::Command command, ResultHandler on_result) {
  if (ended_) return on_result(ResultOf(*stop_reason_));
  if (auto failure = CheckText(command)) return on_result(ResultOf(*failure));
  if (command.has_set_breakpoints()) breakpoints_ = command;
  command.set_command_id(++last_command_id_);
  commands_.push_back({command, std::move(on_result)});
  SendCommand(command);
}

void ActiveRun::SendCommand(const v1::Command& command) {
  v1::ClientFrame frame;
  *frame.mutable_command() = command;
  Send(std::move(frame));
}

void ActiveRun::OnCommandResult(v1::CommandResult result) {
  if (commands_.empty() || commands_.front().command.command_id() != result.command_id()) return;
  PendingCommand pending = std::move(commands_.front());
  commands_.erase(commands_.begin());
  if (pending.command.has_answer() && !result.has_failure()) RecordReply(pending.command.answer());
  AfterStoring([this, on_result = std::move(pending.on_result), result = std::move(result)] {
    on_result(store_failure_ ? ResultOf(*store_failure_) : result);
  });
}

void ActiveRun::FailCommands(const v1::Failure& failure) {
  for (PendingCommand& pending : std::exchange(commands_, {})) pending.on_result(ResultOf(failure));
}

void ActiveRun::Stop(v1::Failure failure) {
  if (stop_reason_ || ended_) return;
  if (!seat_) return Fail(std::move(failure));
  stop_reason_ = std::move(failure);
  v1::ClientFrame frame;
  frame.mutable_cancel();
  Send(std::move(frame));
}

void ActiveRun::Fail(v1::Failure failure) {
  if (seat_) Stop(failure);
  LeaveStream();
  End({.failure = std::move(failure)});
}

void ActiveRun::End(Outcome outcome) {
  if (std::exchange(ended_, true)) return;
  Store();
  if (store_failure_ && outcome.ok()) outcome = {.failure = store_failure_, .usage = outcome.usage};
  stop_reason_ = outcome.failure.value_or(MakeFailure(ErrorCode::kCancelled, "the run has ended"));
  FailCommands(*stop_reason_);
  if (outcome.failure && journalled()) outcome.snapshot = std::move(record_);
  outcome.resumes = resumes_;
  pool_.Release(shared_from_this());
  if (on_end_) on_end_(std::move(outcome));
}

void ActiveRun::Record(const v1::Snapshot& addition) {
  record_.MergeFrom(addition);
  if (!spec_.on_record) return;
  unstored_.MergeFrom(addition);
  AfterStoring([] {});
}

void ActiveRun::RecordReply(const v1::Reply& reply) {
  if (!journalled()) return;
  v1::Snapshot addition = caller_record_.NoteReply(reply).value_or(v1::Snapshot());
  *addition.add_replies() = reply;
  Record(addition);
}

void ActiveRun::Store() {
  // A run that was refused before it began leaves nothing stored.
  if (record_.journal_size() > 0 && unstored_.ByteSizeLong() > 0 && !store_failure_) {
    if (const auto failure = spec_.on_record(std::exchange(unstored_, {}))) {
      store_failure_ = MakeFailure(failure->code, failure->message);
      Stop(*store_failure_);
    }
  }
  for (const auto& action : std::exchange(waiting_for_store_, {})) action();
}

}  // namespace sandglass::client
