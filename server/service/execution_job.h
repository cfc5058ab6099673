#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "server/service/job.h"
#include "server/service/outgoing_requests.h"
#include "server/service/program_loader.h"

namespace sandglass::server {

// One run of a program, from finding it to its last frame.
class ExecutionJob final : public Job {
 public:
  ExecutionJob(JobOrigin origin, v1::ClientFrame opening)
      : Job(std::move(origin), std::move(opening)) {}

 private:
  struct Preparation {
    ProgramLoader loader;
    RunOptions options;
    uint64_t early_reply_bytes = 0;
  };
  struct OpenCall {
    uint64_t id;
    TimePoint made_at;
    bool blocking;
    bool sent_by_server;
  };

  void Begin(v1::Start& start, RunOptions options) override;
  bool Receive(v1::ClientFrame& frame) override;
  bool Answer(Reply reply) override;
  std::optional<Lane> Advance() override;
  void Halt(Failure& failure) override;
  void Release() override;
  Usage usage() const override { return execution_ ? execution_->usage() : Usage(); }
  std::vector<CallRecord> CallsMade() const override;
  bool HoldsStack() const override;
  uint64_t ExtraBytes() const override;
  void OnCall(const HostCall& call) override;

  std::optional<Lane> Prepare();
  bool Deliver(Reply reply, bool from_server);
  void TakeServerReplies();
  void SendServerRequests();
  bool WantsToRun();
  std::optional<Lane> RunProgram();
  void Wait();

  std::unique_ptr<Preparation> preparation_;  // Until there is an execution.
  std::optional<Execution> execution_;
  bool has_input_ = true;             // Since it last began to wait.
  std::vector<OpenCall> open_calls_;  // Oldest first.

  std::optional<uint64_t> fuel_granted_;  // In all, if the caller grants it bit by bit.
  bool told_paused_ = false;

  std::unique_ptr<OutgoingRequests> requests_;  // Null if the server sends none.
  uint64_t requests_journalled_at_ = 0;         // A position in the stream; 0 if not yet known.
  bool outcome_unknown_ = false;
};

}  // namespace sandglass::server
