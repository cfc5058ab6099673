// The C++ client.
//
//   Client client(Connect({.address = "127.0.0.1:7433"}));
//   RunSpec spec;
//   spec.start.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
//   spec.start.mutable_program()->set_source("await Tools.count() + 1");
//   spec.tools = {{"Tools.count", [](auto& call, auto& run) { run.Return(call.call_id(), "2"); }}};
//   client.Run(spec).result_json;  // "3"

#pragma once

#include <functional>
#include <memory>

#include "client/cpp/channel.h"
#include "client/cpp/client_options.h"
#include "client/cpp/run.h"
#include "client/cpp/session.h"

namespace sandglass::client {

class StreamPool;

// Any thread, but a callback may call only Start. Runs share a few streams, and a program that has
// run before is sent by its id.
class Client {
 public:
  explicit Client(std::unique_ptr<Channel> channel, ClientOptions options = {});
  // Ends the runs under way with `cancelled`.
  ~Client();

  v1::CompileResponse Compile(const v1::CompileRequest& request);

  // Returns at once. `on_end` is called once, on the client's thread, and is the last callback.
  RunHandle Start(RunSpec spec, std::function<void(Outcome)> on_end);
  // Starts a run and waits for its end.
  Outcome Run(RunSpec spec);
  // Waits until the client's thread has dealt with all that was started or received so far, which
  // keeps a caller that starts runs very fast from piling them up. Not from a callback.
  void CatchUp();

  // A session with the spec's quotas, policy and callbacks, or the one in its `resume`.
  Session OpenSession(RunSpec spec = {});

 private:
  std::shared_ptr<ActiveRun> Begin(RunSpec spec, std::function<void(Outcome)> on_end);

  const std::unique_ptr<Channel> channel_;
  const std::shared_ptr<TaskLoop> loop_;
  const std::unique_ptr<StreamPool> pool_;
};

}  // namespace sandglass::client
