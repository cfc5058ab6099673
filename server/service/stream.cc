#include "server/service/stream.h"

#include <algorithm>
#include <utility>

#include "server/service/execution_job.h"
#include "server/service/frame_buffer.h"
#include "server/service/from_wire.h"
#include "server/service/session_job.h"
#include "server/service/to_wire.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

// Frames are coalesced up to this size, which is below any gRPC client's default limit.
constexpr size_t kMessageBytes = 1 << 20;
constexpr size_t kRefusalBytesAtOnce = 32 << 10;
// Executions pause while more than this is waiting to be written.
constexpr uint64_t kBacklogBytes = 4 << 20;
// Each start causes a frame even then, so a caller may not keep starting without reading.
constexpr uint64_t kMaxStartsInBacklog = 100'000;
// Long enough for a start that crossed the `draining` frame to arrive, and to be refused.
constexpr Duration kDrainLinger = 1s;
// A message costs both ends as much as a short run does. So while runs queue for this long anyway,
// a stream writes only so often.
constexpr Duration kDelayForBatching = 25ms;
constexpr Duration kBatchTime = 2ms;

constexpr std::string_view kStalledMessage = "The caller has stopped reading the stream.";

}  // namespace

Stream::Stream(std::shared_ptr<Tenant> tenant, std::shared_ptr<Transport> transport,
               StreamOptions options)
    : tenant_(std::move(tenant)),
      options_(std::move(options)),
      transport_(std::move(transport)),
      alarm_(tenant_->node().alarms) {}

void Stream::Begin() {
  if (!options_.times_out) return;
  const TimePoint now = Clock::now();
  const std::lock_guard lock(mutex_);
  first_message_due_ = now + tenant_->node().options.stall_timeout;
  SetAlarm(now);
}

void Stream::Receive(v1::ExecuteRequest& request, Worker& worker, Input input,
                     std::optional<Refusal> refusal) {
  Arrival arrival{.now = Clock::now(), .refusal = refusal, .refusals = worker.frames()};
  arrival.roused.reserve(request.frames_size());
  std::optional<Ending> fault;

  Lock lock(mutex_);
  if (closed_ || !transport_) return;
  if (linger_end_ != kNever) arrival.refusal = {AdmissionLimit::kDraining};
  first_message_due_ = kNever;
  receiving_ = true;
  for (v1::ClientFrame& frame : *request.mutable_frames()) {
    if ((fault = Route(frame, arrival))) break;
  }
  Queue(arrival.refusals.Take());
  if (input == Input::kEnds) input_ended_ = true;
  lock.unlock();

  if (fault) Close(fault->end, fault->message);
  tenant_->node().scheduler.RunOrSubmit(arrival.roused, worker, arrival.now);

  lock.lock();
  receiving_ = false;
  Pump(lock);
}

std::optional<Stream::Ending> Stream::Route(v1::ClientFrame& frame, Arrival& arrival) {
  if (frame.execution_id() == 0 || frame.kind_case() == v1::ClientFrame::KIND_NOT_SET) {
    return Ending{CallEnd::kMalformed, "A frame needs an execution id other than 0, and a kind."};
  }
  if (frame.has_start() || frame.has_resume()) {
    std::optional<Ending> fault = CheckStart(frame.execution_id());
    if (!fault) StartJob(frame, arrival);
    return fault;
  }

  const auto found = jobs_.find(frame.execution_id());
  if (found == jobs_.end()) return std::nullopt;
  found->second->Post(std::move(frame));
  if (found->second->Rouse()) arrival.roused.push_back(found->second);
  return std::nullopt;
}

std::optional<Stream::Ending> Stream::CheckStart(uint64_t id) {
  if (id <= highest_admitted_id_ && jobs_.contains(id)) {
    return Ending{CallEnd::kMalformed, "Execution id " + std::to_string(id) + " is in use."};
  }
  if (written_ < BacklogMark() && ++starts_in_backlog_ > kMaxStartsInBacklog) {
    return Ending{CallEnd::kStalled, std::string(kStalledMessage)};
  }
  return std::nullopt;
}

void Stream::StartJob(v1::ClientFrame& frame, Arrival& arrival) {
  const uint64_t id = frame.execution_id();
  if (arrival.refusal) {
    tenant_->NoteRefused(*arrival.refusal, arrival.now);
    return Refuse(id, *arrival.refusal, arrival.refusals);
  }
  std::shared_ptr<const TenantSettings> settings = tenant_->settings();
  if (const std::optional<Refusal> refusal = tenant_->Admit(*settings, arrival.now)) {
    return Refuse(id, *refusal, arrival.refusals);
  }

  std::shared_ptr<Job> job;
  JobOrigin origin{shared_from_this(), std::move(settings), arrival.now};
  if (StartOf(frame).session()) {
    job = std::make_shared<SessionJob>(std::move(origin), std::move(frame));
  } else {
    job = std::make_shared<ExecutionJob>(std::move(origin), std::move(frame));
  }
  highest_admitted_id_ = std::max(highest_admitted_id_, id);
  jobs_.emplace_hint(jobs_.end(), id, job);
  if (job->Rouse()) arrival.roused.push_back(std::move(job));
}

void Stream::Refuse(uint64_t id, const Refusal& refusal, FrameBuffer& refusals) {
  refusals.set_execution_id(id);
  Write(refusal, &refusals.AddRefusal());
  if (refusals.size_bytes() > kRefusalBytesAtOnce) Queue(refusals.Take());
}

void Stream::EndInput() {
  Lock lock(mutex_);
  input_ended_ = true;
  const Jobs jobs = AllJobs();
  Pump(lock);
  for (const auto& job : jobs) job->Wake();
}

void Stream::OnWritten(bool ok) {
  if (!ok) Close(CallEnd::kCancelled, "");
  std::vector<std::weak_ptr<Actor>> released;

  Lock lock(mutex_);
  tenant_->memory().Add(-static_cast<int64_t>(bytes_in_flight_));
  written_ += std::exchange(bytes_in_flight_, 0);
  write_due_ = kNever;
  starts_in_backlog_ = 0;
  while (!awaiting_write_.empty() && awaiting_write_.begin()->first <= written_) {
    released.push_back(awaiting_write_.extract(awaiting_write_.begin()).mapped());
  }
  Pump(lock);

  for (const std::weak_ptr<Actor>& waiter : released) {
    if (const auto actor = waiter.lock()) actor->Wake();
  }
}

void Stream::Close(CallEnd end, std::string_view message) {
  Lock lock(mutex_);
  if (!transport_) return;
  if (!closed_) closed_ = {end, std::string(message)};
  for (const std::string& unsent : std::exchange(outbox_, {})) {
    tenant_->memory().Add(-static_cast<int64_t>(unsent.size()));
  }
  const Jobs jobs = AllJobs();
  const std::shared_ptr<Transport> stalled = end == CallEnd::kStalled ? transport_ : nullptr;
  Pump(lock);

  if (stalled) stalled->Interrupt();
  for (const auto& job : jobs) job->Abort(ErrorCode::kCancelled, "The stream has ended.");
}

void Stream::Drain(TimePoint grace_end) {
  const TimePoint now = Clock::now();
  FrameBuffer frames(0);
  v1::Draining& notice = *frames.Add().mutable_draining();
  notice.set_grace_ms(WholeMs(std::max(grace_end, now) - now));

  Lock lock(mutex_);
  if (!options_.drains || closed_ || !transport_ || linger_end_ != kNever) return;
  notice.set_highest_execution_id(highest_admitted_id_);
  Queue(frames.Take());
  linger_end_ = now + kDrainLinger;
  SetAlarm(now);
  const Jobs jobs = AllJobs();
  Pump(lock);

  for (const auto& job : jobs) {
    if (job->journalled()) job->Wake();
  }
}

void Stream::AbortExecutions() {
  Lock lock(mutex_);
  const Jobs jobs = AllJobs();
  lock.unlock();
  for (const auto& job : jobs) {
    job->Abort(ErrorCode::kUnavailable, "The server shut down before the run had ended.");
  }
}

void Stream::Send(std::string frames, std::optional<uint64_t> ended_id) {
  Lock lock(mutex_);
  if (!closed_) Queue(std::move(frames));
  if (ended_id) jobs_.erase(*ended_id);
  Pump(lock);
}

uint64_t Stream::BacklogMark() const {
  return std::max(queued(), kBacklogBytes) - kBacklogBytes;
}

void Stream::WakeWhenWritten(uint64_t position, Actor& actor) {
  Lock lock(mutex_);
  if (written_ < position) {
    awaiting_write_.emplace(position, actor.weak_from_this());
    return;
  }
  lock.unlock();
  actor.Wake();
}

void Stream::OnAlarm() {
  const TimePoint now = Clock::now();
  Lock lock(mutex_);
  const bool silent = first_message_due_ <= now;
  const bool stalled = write_due_ <= now;
  if (silent) first_message_due_ = kNever;
  if (stalled) write_due_ = kNever;
  SetAlarm(now);
  Pump(lock);

  if (stalled) Close(CallEnd::kStalled, kStalledMessage);
  if (silent) Close(CallEnd::kSilent, "The caller opened a stream and sent nothing.");
}

void Stream::Queue(std::string frames) {
  if (frames.empty()) return;
  tenant_->memory().Add(static_cast<int64_t>(frames.size()));
  queued_ += frames.size();
  if (outbox_.empty() || outbox_.back().size() + frames.size() > kMessageBytes) {
    outbox_.push_back(std::move(frames));
  } else {
    outbox_.back() += frames;
  }
}

Stream::Jobs Stream::AllJobs() const {
  Jobs jobs;
  jobs.reserve(jobs_.size());
  for (const auto& [id, job] : jobs_) jobs.push_back(job);
  return jobs;
}

bool Stream::IsOver() const {
  if (!jobs_.empty()) return false;
  return closed_ || input_ended_ || (linger_end_ != kNever && linger_end_ <= Clock::now());
}

bool Stream::WaitsForMoreFrames(TimePoint now) const {
  return now < batch_end_ && outbox_.size() == 1 && !IsOver();
}

void Stream::SetAlarm(TimePoint now) {
  if (!transport_) return;
  const TimePoint linger_end = linger_end_ > now ? linger_end_ : kNever;
  const TimePoint batch_end = batch_end_ > now ? batch_end_ : kNever;
  alarm_.RingBy(std::min({first_message_due_, write_due_, linger_end, batch_end}), now,
                weak_from_this());
}

void Stream::Pump(Lock& lock) {
  if (!transport_ || bytes_in_flight_ > 0 || receiving_) return lock.unlock();
  if (outbox_.empty()) return IsOver() ? Finish(lock) : lock.unlock();
  const TimePoint now = Clock::now();
  if (WaitsForMoreFrames(now)) return lock.unlock();

  std::string message = std::move(outbox_.front());
  outbox_.pop_front();
  bytes_in_flight_ = message.size();
  if (options_.times_out) write_due_ = now + tenant_->node().options.stall_timeout;
  if (tenant_->share().QueueDelay(now) > kDelayForBatching) batch_end_ = now + kBatchTime;
  SetAlarm(now);
  const std::shared_ptr<Transport> transport = transport_;
  lock.unlock();
  transport->Write(std::move(message), *this);
}

void Stream::Finish(Lock& lock) {
  const std::shared_ptr<Transport> transport = std::move(transport_);
  const Ending ending = closed_.value_or(Ending{CallEnd::kOk});
  alarm_.Clear();
  lock.unlock();

  tenant_->node().observer.OnCallEnded(ending.end);
  transport->Finish(ending.end, ending.message);
  options_.on_finished();
}

}  // namespace sandglass::server
