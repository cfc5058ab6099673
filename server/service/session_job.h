#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "core/session/session.h"
#include "server/service/job.h"

namespace sandglass::server {

// A session, which carries out its commands in order until it is cancelled, or a quota or a change
// to its tenant's policy ends it.
class SessionJob final : public Job {
 public:
  SessionJob(JobOrigin origin, v1::ClientFrame opening)
      : Job(std::move(origin), std::move(opening)) {}

 private:
  struct QueuedCommand {
    v1::Command command;
    uint64_t size_bytes;
  };

  void Begin(v1::Start& start, RunOptions options) override;
  bool Receive(v1::ClientFrame& frame) override;
  bool Answer(Reply reply) override { return session_->Answer(std::move(reply)); }
  std::optional<Lane> Advance() override;
  void Halt(Failure& failure) override;
  void Release() override;
  Usage usage() const override { return session_ ? session_->usage() : Usage(); }
  std::vector<CallRecord> CallsMade() const override;
  bool HoldsStack() const override { return true; }
  uint64_t ExtraBytes() const override { return queued_bytes_; }

  bool TenantPolicyHasChanged();
  Lane LaneForNextStep() const;
  void RunWithoutCommand();
  void WorkOnCommand();
  // Returns false if the command needs further steps.
  bool RunStep(v1::RunCommand& command, v1::CommandResult& result);
  std::optional<Failure> CarryOut(v1::Command& command, v1::CommandResult& result);
  void Describe(const std::vector<uint32_t>& indices, v1::Instructions& out);

  std::optional<Session> session_;
  // The tenant's latest policy that was found to equal the session's, to save comparing it again.
  std::shared_ptr<const Policy> confirmed_policy_ = settings().policy;
  std::deque<QueuedCommand> commands_;
  uint64_t queued_bytes_ = 0;
  size_t longest_replayed_bytes_ = 0;  // Of any chunk in the journal that it resumes.
};

}  // namespace sandglass::server
