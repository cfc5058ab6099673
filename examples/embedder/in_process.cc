// Runs a program inside this process, and answers the calls that it makes.

#include <chrono>
#include <iostream>
#include <queue>
#include <random>

#include "core/session/execution.h"
#include "core/session/program.h"

namespace {

constexpr char kProgram[] = R"(
  const stock = await Promise.all(args.items.map((item) => Store.count(item)));
  return { total: stock[0] + stock[1] };
)";

struct Store : sandglass::Embedder {
  int64_t NowMs() override {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  }
  void OnCall(const sandglass::HostCall& call) override {
    std::cout << call.name << call.args_json << "\n";
    unanswered.push(call.id);
  }
  void OnLog(sandglass::LogLevel /*level*/, std::string_view text) override {
    std::cout << text << "\n";
  }

  std::queue<uint64_t> unanswered;
};

int Report(const sandglass::Failure& failure) {
  std::cerr << sandglass::ErrorCodeName(failure.code) << ": " << failure.message << "\n";
  return 1;
}

}  // namespace

int main() {
  const auto program = sandglass::Program::Compile({.text = kProgram});
  if (!program.ok()) return Report(program.failure());

  sandglass::Pools pools;
  Store store;
  sandglass::Execution execution(*program,
                                 {.args_json = R"({"items": ["tea", "rice"]})",
                                  .host_functions = {{"Store.count", /*returns_promise=*/true}},
                                  .random_seed = std::random_device()()});
  sandglass::RunState state = execution.Run(pools, store);
  while (state == sandglass::RunState::kWaiting) {
    if (!execution.Answer({.call_id = store.unanswered.front(), .text = "21"})) return 1;
    store.unanswered.pop();
    state = execution.Run(pools, store);
  }
  if (state == sandglass::RunState::kFailed) return Report(execution.failure());
  std::cout << execution.result_json() << "\n";
}
