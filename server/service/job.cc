#include "server/service/job.h"

#include <exception>
#include <utility>

#include "server/service/from_wire.h"
#include "server/service/to_wire.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

// What the server itself holds for a job or a frame, besides the caller's texts.
constexpr uint64_t kJobOverheadBytes = 4 << 10;
constexpr uint64_t kFrameOverheadBytes = 128;
constexpr size_t kSliceOutputBytes = 256 << 10;
// A budget may grow sooner than it promised, by a reload or by news from the fleet.
constexpr Duration kLongestThrottle = 250ms;

}  // namespace

Job::Job(JobOrigin origin, v1::ClientFrame opening)
    : Actor(origin.stream->tenant().node().scheduler),
      origin_(std::move(origin)),
      id_(opening.execution_id()),
      journalled_(StartOf(opening).journal()),
      quotas_(QuotasOf(StartOf(opening).quotas(), settings())),
      opening_bytes_(opening.ByteSizeLong()),
      opening_(std::make_unique<v1::ClientFrame>(std::move(opening))),
      footprint_(std::in_place, tenant(), kJobOverheadBytes + opening_bytes_),
      alarm_(node().alarms) {}

void Job::Post(v1::ClientFrame frame) {
  const uint64_t bytes = frame.ByteSizeLong() + kFrameOverheadBytes;
  const std::lock_guard lock(mutex_);
  if (interruption_) return;
  if (inbox_bytes_ > quotas_.memory_bytes ||
      (inbox_bytes_ > 0 && tenant().memory().used() > settings().limits.memory_bytes)) {
    interruption_ = {ErrorCode::kMemory, "Frames arrived faster than the run could take them."};
    return;
  }
  inbox_.push_back(std::move(frame));
  inbox_bytes_ += bytes;
  tenant().memory().Add(static_cast<int64_t>(bytes));
}

void Job::Abort(ErrorCode code, std::string_view message) {
  {
    const std::lock_guard lock(mutex_);
    if (interruption_) return;
    interruption_ = {code, message};
  }
  Wake();
}

std::optional<Lane> Job::Act(const Slice& slice) {
  if (ended()) return std::nullopt;
  if (slice.lane == Lane::kWoken) tenant().observer().OnQueueDelay(slice.queue_delay);
  Turn turn{slice, stream().input_ended()};
  turn_ = &turn;
  frames().set_execution_id(id_);

  std::optional<Lane> next;
  std::optional<Failure> fault;
  try {
    next = Step();
  } catch (const std::exception& error) {
    fault = Failure{.code = ErrorCode::kInternal, .message = error.what()};
  }
  // Failing resumes the program's fiber, which must not happen within a catch block.
  if (fault && !ended()) Fail(std::move(*fault));
  if (!ended()) Account();

  if (ended()) {
    stream().Send(frames().Take(), id_);
    return std::nullopt;
  }
  const TimePoint now = Clock::now();
  cpu_time_ += now - slice.start;
  if (!next) alarm_.RingBy(turn.wake_time, now, weak_from_this());
  Flush();
  return next;
}

std::optional<Lane> Job::Step() {
  if (opening_) Open();
  if (!ended()) ReadInbox();
  if (ended()) return std::nullopt;

  const TimePoint deadline = AfterMs(origin_.admitted_at, quotas_.deadline_ms);
  if (slice().start >= deadline) {
    Fail(ErrorCode::kDeadline,
         "The run passed its deadline of " + std::to_string(quotas_.deadline_ms) + " ms.");
    return std::nullopt;
  }
  WakeBy(deadline);
  return Advance();
}

void Job::Open() {
  const std::unique_ptr<v1::ClientFrame> opening = std::move(opening_);
  v1::Start& start = StartOf(*opening);
  trace_id_ = TraceIdOf(start.traceparent());
  if (const auto refusal = tenant().ConfirmAdmission(settings(), slice().start)) {
    return Fail(refusal->failure());
  }
  Result<RunOptions> options = TakeRunOptions(*opening, quotas_, settings());
  if (!options.ok()) return Fail(options.failure());
  options->random_seed = slice().worker.NextSeed();
  Begin(start, *std::move(options));
}

void Job::ReadInbox() {
  std::unique_lock lock(mutex_);
  std::vector<v1::ClientFrame> inbox = std::exchange(inbox_, {});
  tenant().memory().Add(-static_cast<int64_t>(std::exchange(inbox_bytes_, 0)));
  const std::optional<Interruption> interruption = interruption_;
  lock.unlock();

  // Replies come first even then, so that the report of the calls is up to date.
  for (v1::ClientFrame& frame : inbox) {
    if (!ended()) Deliver(frame);
  }
  if (interruption && !ended()) Fail(interruption->code, std::string(interruption->message));
}

void Job::Deliver(v1::ClientFrame& frame) {
  if (frame.has_cancel()) return Fail(ErrorCode::kCancelled, "The caller cancelled the run.");
  if (frame.has_reply()) {
    const uint64_t call_id = frame.reply().call_id();
    if (Answer(TakeReply(*frame.mutable_reply()))) return;
    return Fail(ErrorCode::kArgument, "The caller replied to call " + std::to_string(call_id) +
                                          ", which was not made or is answered already.");
  }
  if (Receive(frame)) return;
  Fail(ErrorCode::kArgument, frame.has_command()
                                 ? "A `command` frame needs a start with `session`."
                                 : "A `more_fuel` frame needs a start with `pause_after_fuel`.");
}

void Job::Account() {
  const Usage used = usage();
  ChargeFuel(used.fuel);
  const uint64_t bytes = kJobOverheadBytes + opening_bytes_ + used.memory_bytes + ExtraBytes();
  if (auto failure = footprint_->Update(bytes, HoldsStack(), settings().limits)) {
    Fail(std::move(*failure));
  }
}

void Job::ChargeFuel(uint64_t total) {
  if (total <= fuel_charged_) return;
  const uint64_t fuel = total - std::exchange(fuel_charged_, total);
  tenant().fuel_budget()->Spend(fuel, slice().start);
  tenant().observer().OnFuelSpent(fuel);
}

void Job::Succeed(std::string result_json) {
  v1::Done& done = *frames().Add().mutable_done();
  done.set_result_json(std::move(result_json));
  if (!caller_knows_program_id_) done.set_program_id(program_id_);
  End({}, done.mutable_usage());
}

void Job::Fail(ErrorCode code, std::string message) {
  Fail({.code = code, .message = std::move(message)});
}

void Job::Fail(Failure failure) {
  Halt(failure);
  ConcealIfInternal(failure, slice().worker, node().observer);
  v1::Failed& failed = *frames().Add().mutable_failed();
  for (const CallRecord& call : CallsMade()) Write(call, failed.add_calls());
  Write(failure, failed.mutable_failure());
  const bool transient =
      failure.code == ErrorCode::kOverloaded || failure.code == ErrorCode::kUnavailable;
  failed.mutable_failure()->set_retryable(transient && failed.calls().empty());
  if (!caller_knows_program_id_) failed.set_program_id(program_id_);
  End({.error = failure.code}, failed.mutable_usage());
}

void Job::MoveAway() {
  Failure moved{.code = ErrorCode::kCancelled};
  Halt(moved);
  frames().Add().mutable_draining();
  End({.moved = true}, nullptr);
}

void Job::End(RunReport report, v1::Usage* usage_out) {
  const TimePoint now = Clock::now();
  report.stream_id = stream().id();
  report.execution_id = id_;
  report.trace_id = trace_id_.empty() ? stream().trace_id() : trace_id_;
  report.program_id = program_id_;
  report.began = began_;
  report.usage = usage();
  report.calls = &call_counts_;
  report.cpu_time = cpu_time_ + (now - slice().start);
  report.latency = now - origin_.admitted_at;
  if (usage_out != nullptr) {
    Write(report.usage, usage_out);
    usage_out->set_cpu_us(WholeUs(report.cpu_time));
  }
  ChargeFuel(report.usage.fuel);
  tenant().observer().OnRunEnded(report);

  Release();
  alarm_.Clear();
  footprint_.reset();
  const std::lock_guard lock(mutex_);
  interruption_ = {ErrorCode::kCancelled};
  inbox_.clear();
  tenant().memory().Add(-static_cast<int64_t>(std::exchange(inbox_bytes_, 0)));
}

bool Job::MayRun() {
  if (!AwaitWritten(stream().BacklogMark())) return false;
  const Duration wait = tenant().fuel_budget()->Wait(slice().start);
  if (wait > 0s) WakeBy(slice().start + std::min(wait, kLongestThrottle));
  return wait == 0s;
}

bool Job::SliceHasRoom() {
  const TimePoint now = Clock::now();
  if (now >= slice().end || frames().size_bytes() >= kSliceOutputBytes) return false;
  Budget& budget = *tenant().fuel_budget();
  if (budget.limited()) ChargeFuel(usage().fuel);
  return budget.Wait(now) == 0s;
}

bool Job::AwaitWritten(uint64_t position) {
  const uint64_t written = stream().written();
  if (position <= written) return true;
  if (awaited_position_ <= written || position < awaited_position_) {
    awaited_position_ = position;
    stream().WakeWhenWritten(position, *this);
  }
  return false;
}

void Job::Flush() {
  if (std::string bytes = frames().Take(); !bytes.empty()) {
    stream().Send(std::move(bytes), std::nullopt);
  }
}

void Job::NoteProgram(std::string id, bool caller_knows_id) {
  program_id_ = std::move(id);
  caller_knows_program_id_ = caller_knows_id;
  began_ = true;
}

void Job::CountCall(std::string_view name) {
  if (tenant().observer().WantsCallCounts()) ++call_counts_[std::string(name)];
}

int64_t Job::NowMs() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

void Job::OnCall(const HostCall& call) {
  CountCall(call.name);
  Write(call, &frames().AddCall());
}

void Job::OnLog(LogLevel level, std::string_view text) {
  Write(level, text, frames().Add().mutable_log());
}

void Job::OnJournal(const JournalEntry& entry) {
  Write(entry, frames().AddJournal().add_entries());
}

}  // namespace sandglass::server
