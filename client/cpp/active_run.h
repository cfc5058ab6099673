#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "client/cpp/caller_record.h"
#include "client/cpp/run.h"
#include "client/cpp/stream_pool.h"

namespace sandglass::client {

// The client's side of one run or session, across all the streams that it moves between. For the
// loop's thread; whoever calls a method holds a reference for as long.
class ActiveRun : public std::enable_shared_from_this<ActiveRun> {
 public:
  using EndHandler = std::function<void(Outcome)>;
  using ResultHandler = std::function<void(v1::CommandResult)>;

  ActiveRun(StreamPool& pool, RunSpec spec, EndHandler on_end);

  void Begin();
  void Answer(v1::Reply reply);
  void AddFuel(uint64_t fuel);
  void Command(v1::Command command, ResultHandler on_result);
  // Stop asks the service first, and so learns what the run used. Fail does not wait.
  void Stop(v1::Failure failure);
  void Fail(v1::Failure failure);

  void OnFrame(v1::ServerFrame& frame);
  // Always leaves the stream.
  void OnStreamEnd(const v1::Failure& reason, uint64_t frames_sent);

 private:
  struct CallState {
    bool awaited = false;  // The present attempt has asked for the reply, and not been sent it.
    bool answered = false;
    std::optional<v1::Reply> reply;  // Kept once sent only if a resume might ask for it again.
  };

  struct PendingCommand {
    v1::Command command;
    ResultHandler on_result;
  };

  bool journalled() const { return record_.start().journal(); }
  RunHandle handle() { return {pool_.loop(), weak_from_this()}; }

  void Attempt();
  v1::ClientFrame OpeningFrame();
  void Send(v1::ClientFrame frame);
  void SendCommand(const v1::Command& command);
  void SendReplyIfAwaited(uint64_t call_id);
  void LeaveStream();
  void Retry(v1::Failure refusal);
  void Resume(const v1::Failure& reason);

  void OnCall(v1::Call call);
  void CallTool(const v1::Call& call);
  void OnCommandResult(v1::CommandResult result);
  void OnFailed(v1::Failed& failed);
  void RememberProgramId(const std::string& id);
  void FailCommands(const v1::Failure& failure);
  void End(Outcome outcome);

  void Record(const v1::Snapshot& addition);
  void RecordReply(const v1::Reply& reply);
  // Does `action`, in order with the others, once all that was recorded before it has been stored.
  template <typename Action>
  void AfterStoring(Action action);
  void Store();

  StreamPool& pool_;
  RunSpec spec_;
  EndHandler on_end_;

  v1::Snapshot record_;  // The start, and for a journalled run all that has happened since.
  v1::Snapshot unstored_;
  CallerRecordKeeper caller_record_;
  std::vector<std::function<void()>> waiting_for_store_;
  std::optional<v1::Failure> store_failure_;

  std::optional<StreamPool::Seat> seat_;
  std::string program_key_;
  bool sent_by_id_ = false;
  bool must_send_source_ = false;
  uint32_t retries_ = 0;
  uint32_t losses_ = 0;
  uint32_t resumes_ = 0;

  std::unordered_map<uint64_t, CallState> calls_;
  std::vector<PendingCommand> commands_;
  std::optional<v1::Command> breakpoints_;  // Not in the journal, so sent again on resuming.
  uint64_t last_command_id_ = 0;

  std::optional<v1::Failure> stop_reason_;
  bool ended_ = false;
};

}  // namespace sandglass::client
