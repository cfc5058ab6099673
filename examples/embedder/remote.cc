// Runs a program on the server at HOST:PORT, answers the call that it makes, and opens a session.

#include <iostream>

#include "client/cpp/client.h"
#include "client/cpp/grpc_channel.h"

namespace client = sandglass::client;
namespace v1 = sandglass::v1;

int main(int argc, char** argv) {
  client::Client service(client::Connect({.address = argc > 1 ? argv[1] : "127.0.0.1:7433"}));

  client::RunSpec spec;
  spec.start.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
  spec.start.mutable_program()->set_source("2 * await Store.count('tea')");
  spec.tools = {{"Store.count", [](const v1::Call& call, const client::RunHandle& run) {
                   run.Return(call.call_id(), "21");
                 }}};

  const client::Outcome outcome = service.Run(spec);
  if (outcome.failure) {
    std::cerr << outcome.failure->code() << ": " << outcome.failure->message() << "\n";
    return 1;
  }
  std::cout << outcome.result_json << "\n";  // 42

  client::Session session = service.OpenSession();
  session.Parse("let x = 1 + 2");
  session.Run(1000);
  std::cout << session.Get("x").value().json() << "\n";  // 3
}
