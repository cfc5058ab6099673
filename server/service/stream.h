// One Execute call, whatever carries it: routes frames to their executions, and queues theirs.

#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/service/actor.h"
#include "server/service/alarms.h"
#include "server/service/observer.h"
#include "server/service/tenant.h"

namespace sandglass::v1 {
class ClientFrame;
class ExecuteRequest;
}  // namespace sandglass::v1

namespace sandglass::server {

class Job;
class Stream;

// Called on any thread, with no lock held.
class Transport {
 public:
  virtual ~Transport() = default;

  // `message` is a serialized ExecuteResponse. No other write or finish comes until the transport
  // has called Stream::OnWritten, which it may do before returning.
  virtual void Write(std::string message, Stream& stream) = 0;
  // Called exactly once. The message is short.
  virtual void Finish(CallEnd end, std::string_view message) = 0;
  // Makes the write that is in progress end soon. It may come just after Finish.
  virtual void Interrupt() {}
};

struct StreamOptions {
  uint64_t id = 0;
  std::string trace_id;
  bool times_out = false;  // End it if the caller is silent at first, or stops reading.
  bool drains = false;     // Otherwise it is a Run call, whose caller cannot be told to leave.
  std::function<void()> on_finished;
};

enum class Input : bool { kContinues, kEnds };

// Any thread, but only one at a time may receive.
class Stream final : public Sleeper, public std::enable_shared_from_this<Stream> {
 public:
  Stream(std::shared_ptr<Tenant> tenant, std::shared_ptr<Transport> transport,
         StreamOptions options);

  // For the transport.

  // Starts the wait for the first message.
  void Begin();
  // May run executions on this thread, for about a millisecond in all. Given a `refusal`, from
  // Tenant::RefusalInOverload, it answers every start with that, and does not look into it.
  void Receive(v1::ExecuteRequest& request, Worker& worker, Input input = Input::kContinues,
               std::optional<Refusal> refusal = std::nullopt);
  // No message follows.
  void EndInput();
  void OnWritten(bool ok);
  // Ends every execution without a word to the caller, and then the call.
  void Close(CallEnd end, std::string_view message);

  // For the service.

  // Tells the caller to leave, refuses further starts, and moves its journalled executions.
  void Drain(TimePoint grace_end);
  // Fails every execution with `unavailable`.
  void AbortExecutions();

  // For executions.

  // Queues serialized frames. An execution that has ended gives its id, which is then free.
  void Send(std::string frames, std::optional<uint64_t> ended_id);
  // Positions in the bytes that the stream has been given.
  uint64_t queued() const { return queued_; }
  uint64_t written() const { return written_; }
  // The position that must be written before executions may add more frames.
  uint64_t BacklogMark() const;
  // Wakes `actor` once `position` has been written, which may be at once.
  void WakeWhenWritten(uint64_t position, Actor& actor);

  Tenant& tenant() { return *tenant_; }
  uint64_t id() const { return options_.id; }
  const std::string& trace_id() const { return options_.trace_id; }
  bool input_ended() const { return input_ended_; }

 private:
  struct Ending {
    CallEnd end;
    std::string message;
  };
  // One request, while its frames are routed.
  struct Arrival {
    TimePoint now;
    std::optional<Refusal> refusal;  // Of all its starts.
    FrameBuffer& refusals;
    Tasks roused;
  };
  using Lock = std::unique_lock<std::mutex>;
  using Jobs = std::vector<std::shared_ptr<Job>>;

  void OnAlarm() override;

  // These need the lock.
  std::optional<Ending> Route(v1::ClientFrame& frame, Arrival& arrival);
  std::optional<Ending> CheckStart(uint64_t id);
  void StartJob(v1::ClientFrame& frame, Arrival& arrival);
  void Refuse(uint64_t id, const Refusal& refusal, FrameBuffer& refusals);
  void Queue(std::string frames);
  Jobs AllJobs() const;
  bool IsOver() const;
  bool WaitsForMoreFrames(TimePoint now) const;
  void SetAlarm(TimePoint now);
  // Writes or finishes, if it is time to. Releases the lock.
  void Pump(Lock& lock);
  void Finish(Lock& lock);

  const std::shared_ptr<Tenant> tenant_;
  const StreamOptions options_;
  std::atomic<bool> input_ended_ = false;
  std::atomic<uint64_t> queued_ = 0;
  std::atomic<uint64_t> written_ = 0;

  std::mutex mutex_;                      // Guards the rest.
  std::shared_ptr<Transport> transport_;  // Null once finished.
  std::map<uint64_t, std::shared_ptr<Job>> jobs_;
  std::deque<std::string> outbox_;  // Messages, of which the last may still grow.
  uint64_t bytes_in_flight_ = 0;
  std::multimap<uint64_t, std::weak_ptr<Actor>> awaiting_write_;
  bool receiving_ = false;  // Frames wait, so that one message answers all of a request.
  uint64_t starts_in_backlog_ = 0;
  uint64_t highest_admitted_id_ = 0;
  std::optional<Ending> closed_;
  TimePoint first_message_due_ = kNever;
  TimePoint write_due_ = kNever;
  TimePoint batch_end_{};          // Until then, the next message may wait for more frames.
  TimePoint linger_end_ = kNever;  // While draining: until when to answer late starts.
  Alarm alarm_;
};

}  // namespace sandglass::server
