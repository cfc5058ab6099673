#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/cpp/run.h"

namespace sandglass::client {

// A SandScript session in the service, which ends with this object. Each method blocks until it
// has its result, so none may be called from a callback. A result has `failure` if the command was
// refused or the session has ended. The session must not outlive its client.
class Session {
 public:
  Session(std::shared_ptr<TaskLoop> loop, std::shared_ptr<ActiveRun> run)
      : loop_(std::move(loop)), run_(std::move(run)) {}
  Session(Session&&) = default;
  ~Session();

  // Any command of the protocol. The rest are shorthands.
  v1::CommandResult Send(v1::Command command);

  v1::CommandResult Parse(std::string source);
  v1::CommandResult Run(std::optional<uint64_t> fuel = std::nullopt,
                        v1::StepMode step = v1::STEP_MODE_UNSPECIFIED);
  v1::CommandResult Get(std::string name);
  v1::CommandResult State();
  v1::CommandResult Bind(std::string name, bool returns_promise);
  v1::CommandResult Answer(v1::Reply reply);

 private:
  std::shared_ptr<TaskLoop> loop_;
  std::shared_ptr<ActiveRun> run_;
};

}  // namespace sandglass::client
