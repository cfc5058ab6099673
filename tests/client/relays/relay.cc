// The C++ client behind the line protocol that dialogue.py describes.

#include <absl/strings/escaping.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <iostream>
#include <map>
#include <mutex>

#include "client/cpp/client.h"
#include "client/cpp/grpc_channel.h"
#include "client/cpp/snapshot_file.h"

namespace sandglass::client {
namespace {

using google::protobuf::Struct;
using Event = std::map<std::string, std::string>;

void Emit(const Event& event) {
  Struct object;
  for (const auto& [key, text] : event) (*object.mutable_fields())[key].set_string_value(text);
  std::string line;
  if (!google::protobuf::util::MessageToJsonString(object, &line).ok()) std::abort();
  static std::mutex output;
  const std::lock_guard lock(output);
  std::cout << line << '\n' << std::flush;
}

template <typename Message>
Message FromJson(const std::string& text) {
  Message message;
  if (!google::protobuf::util::JsonStringToMessage(text, &message).ok()) std::abort();
  return message;
}

Event EventOf(const v1::Failure& failure) {
  return {{"code", failure.code()},
          {"message", failure.message()},
          {"line", std::to_string(failure.location().line())}};
}

void EmitOutcome(const Outcome& outcome) {
  if (!outcome.failure) {
    return Emit({{"value", outcome.result_json}, {"resumes", std::to_string(outcome.resumes)}});
  }
  Event event = EventOf(*outcome.failure);
  if (outcome.snapshot) event["snapshot"] = absl::BytesToHexString(Seal(*outcome.snapshot));
  Emit(event);
}

class Relay {
 public:
  explicit Relay(const std::string& address) : client_(Connect({.address = address})) {}

  void Obey(Struct order) {
    order_ = std::move(order);
    const std::string action = Text("do");
    if (action == "run" || action == "resume") return Start();
    if (action == "compile") return Compile();
    if (action == "session") return RunSession();
    if (action == "cancel") return run_.Cancel();
    if (action == "ask") {
      v1::Failure failure;
      failure.set_code("approval");
      return run_.Stop(failure);
    }
    const uint64_t call_id = std::stoull(Text("id"));
    if (action == "return") return run_.Return(call_id, Text("json"));
    run_.Throw(call_id, Text("message"));
  }

 private:
  std::string Text(const std::string& key) const { return order_.fields().at(key).string_value(); }

  void Start() {
    RunSpec spec;
    spec.start = FromJson<v1::Start>(Text("start"));
    if (Text("do") == "resume") {
      const Result<v1::Snapshot> snapshot = Unseal(absl::HexStringToBytes(Text("snapshot")));
      if (!snapshot.ok()) return Emit({{"code", "snapshot"}});
      spec.resume = *snapshot;
    }
    spec.on_other_call = [](const v1::Call& call, const RunHandle& /*run*/) {
      Emit({{"call", call.name()},
            {"args", call.args_json()},
            {"id", std::to_string(call.call_id())}});
    };
    spec.on_log = [](const v1::Log& log) { Emit({{"log", log.text()}}); };
    run_ = client_.Start(std::move(spec), EmitOutcome);
  }

  void Compile() {
    const auto start = FromJson<v1::Start>(Text("start"));
    v1::CompileRequest request;
    *request.mutable_program() = start.program();
    const v1::CompileResponse response = client_.Compile(request);
    if (response.has_failure()) return Emit(EventOf(response.failure()));
    Emit({{"signature", response.safescript().json()}});
  }

  void RunSession() {
    Session session = client_.OpenSession();
    for (const auto& chunk : order_.fields().at("chunks").list_value().values()) {
      session.Parse(chunk.string_value());
      while (session.Run(100).run().status() == v1::SESSION_STATUS_RUNNING) {
      }
    }
    Emit({{"value", session.Get("x").value().json()}});
  }

  Client client_;
  Struct order_;
  RunHandle run_;
};

}  // namespace
}  // namespace sandglass::client

int main(int /*argc*/, char** argv) {
  using sandglass::client::FromJson;
  sandglass::client::Relay relay(argv[1]);
  for (std::string line; std::getline(std::cin, line);) {
    relay.Obey(FromJson<google::protobuf::Struct>(line));
  }
}
