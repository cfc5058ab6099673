#include "server/service/execution_job.h"

#include <algorithm>
#include <utility>

#include "server/service/to_wire.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

// How long a run that found no free stack waits before it tries again.
constexpr Duration kStackRetry = 1ms;

bool DeclaresHttpRequest(const RunOptions& options) {
  return std::any_of(options.host_functions.begin(), options.host_functions.end(),
                     [](const HostFunction& function) { return function.name == "httpRequest"; });
}

}  // namespace

void ExecutionJob::Begin(v1::Start& start, RunOptions options) {
  if (start.has_pause_after_fuel()) fuel_granted_ = start.pause_after_fuel();
  if (!settings().egress.hosts.empty() && !DeclaresHttpRequest(options)) {
    requests_ = std::make_unique<OutgoingRequests>(node().https, settings().egress, quotas(),
                                                   weak_from_this());
  }
  preparation_.reset(
      new Preparation{ProgramLoader(*start.mutable_program(), quotas()), std::move(options)});
}

bool ExecutionJob::Receive(v1::ClientFrame& frame) {
  if (!frame.has_more_fuel() || !fuel_granted_) return false;
  // A run may pause a little after its grant is spent, which the next grant does not pay for.
  const uint64_t base = told_paused_ ? usage().fuel : *fuel_granted_;
  fuel_granted_ = base + std::min(frame.more_fuel(), kUnlimited - base);
  told_paused_ = false;
  return true;
}

bool ExecutionJob::Answer(Reply reply) {
  if (execution_) return Deliver(std::move(reply), /*from_server=*/false);
  // A caller that resumes may finish an earlier call before the program is even compiled.
  std::optional<Replay>& replay = preparation_->options.replay;
  if (!replay || replay->replies.size() >= replay->journal.size()) return false;
  preparation_->early_reply_bytes += reply.text.size();
  replay->replies.push_back(std::move(reply));
  return true;
}

bool ExecutionJob::Deliver(Reply reply, bool from_server) {
  const auto call = std::find_if(open_calls_.begin(), open_calls_.end(),
                                 [&](const OpenCall& open) { return open.id == reply.call_id; });
  if (call != open_calls_.end()) {
    if (call->sent_by_server != from_server) return false;
    tenant().observer().OnCallAnswered(slice().start - call->made_at);
    open_calls_.erase(call);
  }
  has_input_ = true;
  return execution_->Answer(std::move(reply));
}

std::optional<Lane> ExecutionJob::Advance() {
  if (requests_) TakeServerReplies();
  if (ended()) return std::nullopt;

  std::optional<Lane> next;
  if (ShouldMove()) {
    // Leaving a request of ours unanswered would make the run impossible to resume.
    if (!requests_ || requests_->idle()) MoveAway();
  } else {
    if (preparation_) next = Prepare();
    if (execution_ && WantsToRun() && MayRun()) next = RunProgram();
  }
  if (execution_ && requests_) SendServerRequests();
  if (execution_) Wait();
  return next;
}

std::optional<Lane> ExecutionJob::Prepare() {
  ProgramLoader& loader = preparation_->loader;
  const std::optional<Lane> next = loader.Advance(tenant(), slice(), *this);
  if (!loader.outcome()) return next;

  Result<ProgramPtr>& program = *loader.outcome();
  if (!program.ok()) {
    Fail(program.failure());
    return std::nullopt;
  }
  NoteProgram(std::move(loader.id()), !loader.sent_source());
  execution_.emplace(*std::move(program), std::move(preparation_->options));
  preparation_.reset();
  return std::nullopt;
}

bool ExecutionJob::WantsToRun() {
  if (!has_input_) {
    const std::optional<int64_t> timer_ms = execution_->wake_time_ms();
    has_input_ = timer_ms && *timer_ms <= NowMs();
  }
  if (!has_input_) return false;
  if (!fuel_granted_ || usage().fuel < *fuel_granted_) return true;
  if (!std::exchange(told_paused_, true)) {
    Write(usage(), frames().Add().mutable_paused()->mutable_usage());
  }
  return false;
}

std::optional<Lane> ExecutionJob::RunProgram() {
  while (true) {
    const uint64_t fuel_before = usage().fuel;
    const uint64_t step = std::min(kStepFuel, fuel_granted_.value_or(kUnlimited) - fuel_before);
    const RunState state = execution_->Run(pools(), *this, step);
    if (state == RunState::kDone) {
      Succeed(std::move(execution_->result_json()));
    } else if (state == RunState::kFailed) {
      Fail(execution_->failure());
    } else if (outcome_unknown_) {
      Fail(ErrorCode::kSnapshot,
           "Outcome unknown: the server may have sent this run's last request before it was "
           "interrupted, and only a GET is safe to send again.");
    } else if (state == RunState::kWaiting) {
      has_input_ = false;
    } else if (usage().fuel == fuel_before && node().stacks.in_use() >= node().stacks.limit()) {
      WakeBy(slice().start + kStackRetry);
    } else if (WantsToRun()) {
      if (SliceHasRoom()) continue;
      return Lane::kPreempted;
    }
    return std::nullopt;
  }
}

// Sets the alarms for what the run waits on, and ends it if that can no longer come.
void ExecutionJob::Wait() {
  if (!open_calls_.empty()) {
    const TimePoint reply_due = AfterMs(open_calls_.front().made_at, quotas().reply_wait_ms);
    if (slice().start >= reply_due && !(requests_ && requests_->has_ended())) {
      const uint64_t id = open_calls_.front().id;
      std::string call = "Call " + std::to_string(id);
      for (const CallRecord& record : CallsMade()) {
        if (record.id == id) call += ", to " + record.name + ",";
      }
      return Fail(ErrorCode::kDeadline,
                  call + " had no reply within " + std::to_string(quotas().reply_wait_ms) + " ms.");
    }
    WakeBy(reply_due);
  }
  if (input_ended()) {
    const auto for_caller = [](const OpenCall& call) { return !call.sent_by_server; };
    if (told_paused_ || std::any_of(open_calls_.begin(), open_calls_.end(), for_caller)) {
      return Fail(ErrorCode::kCancelled,
                  "The run needs an answer, but its caller has closed the stream, or used `Run` "
                  "rather than `Execute`.");
    }
  }
  if (has_input_) return;
  if (const std::optional<int64_t> timer_ms = execution_->wake_time_ms()) {
    const int64_t now_ms = NowMs();
    WakeBy(AfterMs(Clock::now(), std::max(*timer_ms, now_ms) - now_ms));
  }
}

void ExecutionJob::OnCall(const HostCall& call) {
  using Taken = OutgoingRequests::Taken;
  const Taken taken = requests_ ? requests_->Offer(call) : Taken::kNo;
  open_calls_.push_back({call.id, slice().start, call.blocking, taken != Taken::kNo});
  if (taken == Taken::kNo) return Job::OnCall(call);
  CountCall(call.name);
  requests_journalled_at_ = 0;
  if (taken == Taken::kOutcomeUnknown) outcome_unknown_ = true;
}

void ExecutionJob::SendServerRequests() {
  if (!requests_->has_held()) return;
  if (journalled()) {
    // The caller must learn of a request before the world does.
    Flush();
    if (requests_journalled_at_ == 0) requests_journalled_at_ = stream().queued();
    if (!AwaitWritten(requests_journalled_at_)) return;
  }
  requests_->Send();
}

void ExecutionJob::TakeServerReplies() {
  while (std::optional<Result<Reply>> ended = requests_->TakeEnded()) {
    Result<Reply>& reply = *ended;
    if (!reply.ok()) return Fail(reply.failure());
    if (journalled()) Write(*reply, frames().AddJournal().add_replies());
    Deliver(*std::move(reply), /*from_server=*/true);
    // A large body takes long to turn into JSON.
    if (Clock::now() >= slice().end) return Wake();
  }
}

void ExecutionJob::Halt(Failure& failure) {
  if (!execution_ || execution_->state() == RunState::kFailed) return;
  execution_->Cancel(pools(), failure.code, failure.message);
  if (execution_->state() == RunState::kFailed) failure = execution_->failure();
}

void ExecutionJob::Release() {
  requests_.reset();
  execution_.reset();
  preparation_.reset();
}

std::vector<CallRecord> ExecutionJob::CallsMade() const {
  return execution_ ? execution_->CallsMade() : std::vector<CallRecord>();
}

uint64_t ExecutionJob::ExtraBytes() const {
  return (preparation_ ? preparation_->early_reply_bytes : 0) +
         (requests_ ? requests_->bytes() : 0);
}

bool ExecutionJob::HoldsStack() const {
  return execution_ && ((execution_->state() == RunState::kRunnable && usage().fuel > 0) ||
                        (!open_calls_.empty() && open_calls_.back().blocking));
}

}  // namespace sandglass::server
