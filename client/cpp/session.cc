#include "client/cpp/session.h"

#include <future>

#include "client/cpp/active_run.h"
#include "client/cpp/failures.h"

namespace sandglass::client {

// Waits, so that no callback runs once the session is gone.
Session::~Session() {
  if (!run_) return;
  const auto closed = std::make_shared<std::promise<void>>();
  loop_->Post([run = run_, closed] {
    run->Fail(MakeFailure(ErrorCode::kCancelled, "the session was closed"));
    closed->set_value();
  });
  closed->get_future().wait();
}

v1::CommandResult Session::Send(v1::Command command) {
  const auto answer = std::make_shared<std::promise<v1::CommandResult>>();
  loop_->Post([run = run_, command = std::move(command), answer]() mutable {
    run->Command(std::move(command),
                 [answer](v1::CommandResult result) { answer->set_value(std::move(result)); });
  });
  return answer->get_future().get();
}

v1::CommandResult Session::Parse(std::string source) {
  v1::Command command;
  command.set_parse(std::move(source));
  return Send(std::move(command));
}

v1::CommandResult Session::Run(std::optional<uint64_t> fuel, v1::StepMode step) {
  v1::Command command;
  command.mutable_run()->set_step(step);
  if (fuel) command.mutable_run()->set_fuel(*fuel);
  return Send(std::move(command));
}

v1::CommandResult Session::Get(std::string name) {
  v1::Command command;
  command.set_get(std::move(name));
  return Send(std::move(command));
}

v1::CommandResult Session::State() {
  v1::Command command;
  command.mutable_state();
  return Send(std::move(command));
}

v1::CommandResult Session::Bind(std::string name, bool returns_promise) {
  v1::Command command;
  command.mutable_bind()->set_name(std::move(name));
  command.mutable_bind()->set_returns_promise(returns_promise);
  return Send(std::move(command));
}

v1::CommandResult Session::Answer(v1::Reply reply) {
  v1::Command command;
  *command.mutable_answer() = std::move(reply);
  return Send(std::move(command));
}

}  // namespace sandglass::client
