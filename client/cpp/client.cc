#include "client/cpp/client.h"

#include <future>

#include "client/cpp/active_run.h"
#include "client/cpp/failures.h"
#include "client/cpp/stream_pool.h"

namespace sandglass::client {

Client::Client(std::unique_ptr<Channel> channel, ClientOptions options)
    : channel_(std::move(channel)),
      loop_(std::make_shared<TaskLoop>()),
      pool_(std::make_unique<StreamPool>(*channel_, loop_, options)) {}

Client::~Client() {
  loop_->Stop();
  pool_->AbandonRuns();
}

v1::CompileResponse Client::Compile(const v1::CompileRequest& request) {
  const std::optional<v1::Failure> failure = CheckText(request);
  if (!failure) return channel_->Compile(request);
  v1::CompileResponse response;
  *response.mutable_failure() = *failure;
  return response;
}

RunHandle Client::Start(RunSpec spec, std::function<void(Outcome)> on_end) {
  return {loop_, Begin(std::move(spec), std::move(on_end))};
}

Outcome Client::Run(RunSpec spec) {
  const auto ended = std::make_shared<std::promise<Outcome>>();
  Start(std::move(spec), [ended](Outcome outcome) { ended->set_value(std::move(outcome)); });
  return ended->get_future().get();
}

void Client::CatchUp() {
  const auto reached = std::make_shared<std::promise<void>>();
  loop_->Post([reached] { reached->set_value(); });
  reached->get_future().wait();
}

Session Client::OpenSession(RunSpec spec) {
  spec.start.set_session(true);
  return {loop_, Begin(std::move(spec), nullptr)};
}

std::shared_ptr<ActiveRun> Client::Begin(RunSpec spec, std::function<void(Outcome)> on_end) {
  auto run = std::make_shared<ActiveRun>(*pool_, std::move(spec), std::move(on_end));
  loop_->Post([run] { run->Begin(); });
  return run;
}

}  // namespace sandglass::client
