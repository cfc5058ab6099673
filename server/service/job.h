// What an execution and a session have in common on a stream: a mailbox, deadlines, accounting, and
// a last frame.

#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/session/execution.h"
#include "sandglass/v1/executor.pb.h"
#include "server/service/actor.h"
#include "server/service/frame_buffer.h"
#include "server/service/stream.h"
#include "server/service/tenant.h"

namespace sandglass::server {

// Programs run in steps of this much fuel, some tens of microseconds, between looks at the clock.
inline constexpr uint64_t kStepFuel = 10'000;

struct JobOrigin {
  std::shared_ptr<Stream> stream;
  std::shared_ptr<const TenantSettings> settings;
  TimePoint admitted_at;
};

class Job : public Actor, protected Embedder {
 public:
  // Any thread. Queues a frame; the caller must then wake the job.
  void Post(v1::ClientFrame frame);
  // Any thread. Makes it fail soon, unless it ends first. `message` must be a literal.
  void Abort(ErrorCode code, std::string_view message);
  bool journalled() const { return journalled_; }

 protected:
  // `opening` is a `start` or a `resume` frame, which has been admitted.
  Job(JobOrigin origin, v1::ClientFrame opening);

  // The rest is used only within a slice.

  // Called once, first.
  virtual void Begin(v1::Start& start, RunOptions options) = 0;
  // A `more_fuel` or a `command` frame. Returns false if it does not apply.
  virtual bool Receive(v1::ClientFrame& frame) = 0;
  // Returns false unless the call is one that the caller has yet to answer.
  virtual bool Answer(Reply reply) = 0;
  // Does what there is to do. Returns as Act does.
  virtual std::optional<Lane> Advance() = 0;
  // Stops the program, and adds to `failure` where it was.
  virtual void Halt(Failure& failure) = 0;
  // Frees everything. No other method is called afterwards.
  virtual void Release() = 0;
  virtual Usage usage() const = 0;
  virtual std::vector<CallRecord> CallsMade() const = 0;
  virtual bool HoldsStack() const = 0;
  // Memory that is held outside the program's own.
  virtual uint64_t ExtraBytes() const { return 0; }

  // Each of these ends the job.
  void Succeed(std::string result_json);
  void Fail(Failure failure);
  void Fail(ErrorCode code, std::string message);
  void MoveAway();

  // Whether the server is draining and the caller can resume this job elsewhere.
  bool ShouldMove() const { return journalled_ && node().draining; }
  // Whether the stream's backlog and the tenant's fuel budget allow the program to run. If not, the
  // job is woken when they may.
  bool MayRun();
  // Whether the slice has time left and room for more frames, and the tenant has fuel left.
  bool SliceHasRoom();
  // Whether the stream has been written up to `position`. If not, the job is woken when it has.
  bool AwaitWritten(uint64_t position);
  // Wakes the job by then, if it goes to sleep after this slice.
  void WakeBy(TimePoint time) { turn_->wake_time = std::min(turn_->wake_time, time); }
  // Hands the frames so far to the stream.
  void Flush();
  void NoteProgram(std::string id, bool caller_knows_id);
  void CountCall(std::string_view name);

  bool ended() const { return !footprint_; }
  // Whether all that the caller will ever send has been received.
  bool input_ended() const { return turn_->input_ended; }
  const Slice& slice() const { return turn_->slice; }
  Pools& pools() const { return slice().worker.pools(); }
  FrameBuffer& frames() { return slice().worker.frames(); }
  Stream& stream() const { return *origin_.stream; }
  Tenant& tenant() const { return stream().tenant(); }
  Node& node() const { return tenant().node(); }
  const TenantSettings& settings() const { return *origin_.settings; }
  const RunQuotas& quotas() const { return quotas_; }

  int64_t NowMs() override;
  void OnCall(const HostCall& call) override;
  void OnLog(LogLevel level, std::string_view text) override;
  void OnJournal(const JournalEntry& entry) override;

 private:
  // The state of the slice that is in progress.
  struct Turn {
    const Slice& slice;
    bool input_ended = false;
    TimePoint wake_time = kNever;
  };
  struct Interruption {
    ErrorCode code;
    std::string_view message;  // A literal.
  };

  Share& share() final { return tenant().share(); }
  std::optional<Lane> Act(const Slice& slice) final;
  std::optional<Lane> Step();
  void Open();
  void ReadInbox();
  void Deliver(v1::ClientFrame& frame);
  void Account();
  void ChargeFuel(uint64_t total);
  void End(RunReport report, v1::Usage* usage_out);

  const JobOrigin origin_;
  const uint64_t id_;
  const bool journalled_;
  const RunQuotas quotas_;
  const uint64_t opening_bytes_;
  std::unique_ptr<v1::ClientFrame> opening_;  // Until the first slice.
  std::optional<Footprint> footprint_;        // Until the end.
  Turn* turn_ = nullptr;
  Alarm alarm_;
  uint64_t awaited_position_ = 0;
  uint64_t fuel_charged_ = 0;
  Duration cpu_time_{};
  std::string trace_id_;
  std::string program_id_;
  bool caller_knows_program_id_ = false;
  bool began_ = false;
  CallCounts call_counts_;

  std::mutex mutex_;  // Guards the rest.
  std::vector<v1::ClientFrame> inbox_;
  uint64_t inbox_bytes_ = 0;
  std::optional<Interruption> interruption_;  // Once it is set, frames are dropped.
};

}  // namespace sandglass::server
