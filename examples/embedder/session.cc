// Drives a session a chunk at a time, and answers its call.

#include "core/session/session.h"

#include <cstddef>
#include <iostream>
#include <span>
#include <vector>

using sandglass::Session;
using sandglass::SessionStatus;

namespace {

struct QuietHost : sandglass::Embedder {
  int64_t NowMs() override { return 0; }
  void OnCall(const sandglass::HostCall& /*call*/) override {}
  void OnLog(sandglass::LogLevel /*level*/, std::string_view /*text*/) override {}
};

}  // namespace

int main() {
  sandglass::Pools pools;
  QuietHost host;

  Session session({.quotas = {.memory_bytes = 1 << 20}});
  if (!session.Parse("let x = 1 + 2").ok()) return 1;
  session.Run(pools, host, 1000);
  std::cout << session.Get("x")->json << "\n";  // 3

  session.BindFfi({"Files.read"});
  if (!session.Parse("Files.read('notes.txt')").ok()) return 1;
  auto result = session.Run(pools, host, 1000);
  while (result.status == SessionStatus::kFfi) {
    std::cout << result.request->args_json << "\n";            // ["notes.txt"]
    if (!session.ResumeWithFfiResult(R"("hello")")) return 1;  // Or ResumeWithFfiError("denied").
    result = session.Run(pools, host, 1000);
  }
  std::cout << result.value << "\n";  // 'hello'

  std::vector<std::byte> memory(2 << 20);
  Session first({.segment = std::span(memory).subspan(0, 1 << 20)});
  Session second({.segment = std::span(memory).subspan(1 << 20, 1 << 20)});
  for (Session* each : {&first, &second}) {
    if (!each->Parse("6 * 7").ok()) return 1;
    std::cout << each->Run(pools, host, 1000).value << "\n";
  }
}
