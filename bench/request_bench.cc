// What a fresh sandbox costs in process. Run it from the project's root.

#include <benchmark/benchmark.h>

#include <string>
#include <utility>
#include <vector>

#include "bench/workload.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

constexpr int kResumedCalls = 200;

Workload ManyCalls() {
  return {.source =
              "let total = 0;\n"
              "for (let page = 0; page < args.pages; page++) {\n"
              "  total += (await Tools.list({ page })).items.length;\n"
              "}\n"
              "return total;\n",
          .args_json = "{\"pages\":" + std::to_string(kResumedCalls) + "}",
          .replies = {{"Tools.list", R"({"items":[{"id":1,"name":"one"},{"id":2,"name":"two"}]})"}},
          .result_json = std::to_string(2 * kResumedCalls)};
}

// Answers each call only once the execution has stopped to wait for it, as a real host would.
class Orchestrator final : public Embedder {
 public:
  explicit Orchestrator(Workload workload) : workload_(std::move(workload)) {}

  int64_t NowMs() override { return 0; }
  void OnCall(const HostCall& call) override {
    record_.replies.push_back(
        {.call_id = call.id, .text = workload_.replies.find(call.name)->second});
  }
  void OnLog(LogLevel /*level*/, std::string_view /*text*/) override {}
  void OnJournal(const JournalEntry& entry) override { record_.journal.push_back(entry); }

  void Run(benchmark::State& state, std::shared_ptr<const Program> program, RunOptions options) {
    record_.journal.clear();
    record_.replies.clear();
    options.args_json = workload_.args_json;
    options.host_functions.reserve(workload_.replies.size());
    for (const auto& [name, reply] : workload_.replies) {
      options.host_functions.push_back({name, /*returns_promise=*/true});
    }
    const bool keeps_replies = options.journal;
    Execution execution(std::move(program), std::move(options));
    while (execution.Run(pools_, *this) == RunState::kWaiting) {
      waiting_bytes_ = execution.usage().memory_bytes;
      Reply& reply = record_.replies.back();
      if (!execution.Answer(keeps_replies ? Reply(reply) : std::move(reply))) break;
    }
    if (execution.state() != RunState::kDone || execution.result_json() != workload_.result_json) {
      state.SkipWithError("wrong result");
    }
  }

  const std::string& source() const { return workload_.source; }
  const Replay& record() const { return record_; }
  double waiting_bytes() const { return static_cast<double>(waiting_bytes_); }

 private:
  const Workload workload_;
  Pools pools_;
  Replay record_;
  uint64_t waiting_bytes_ = 0;
};

void RequestCached(benchmark::State& state) {
  Orchestrator host(ReadRequest());
  const auto program = CompileForTest(host.source());
  for (auto _ : state) host.Run(state, program, {});
  state.counters["bytes_at_last_call"] = host.waiting_bytes();
}
BENCHMARK(RequestCached)->Unit(benchmark::kMicrosecond);

void RequestCompiledEachTime(benchmark::State& state) {
  Orchestrator host(ReadRequest());
  for (auto _ : state) host.Run(state, CompileForTest(host.source()), {});
}
BENCHMARK(RequestCompiledEachTime)->Unit(benchmark::kMicrosecond);

void RequestJournalled(benchmark::State& state) {
  Orchestrator host(ReadRequest());
  const auto program = CompileForTest(host.source());
  for (auto _ : state) host.Run(state, program, {.journal = true});
}
BENCHMARK(RequestJournalled)->Unit(benchmark::kMicrosecond);

void ResumeAfter200Calls(benchmark::State& state) {
  Orchestrator host(ManyCalls());
  const auto program = CompileForTest(host.source());
  host.Run(state, program, {.journal = true});
  const Replay replay = host.record();
  for (auto _ : state) host.Run(state, program, {.journal = true, .replay = replay});
}
BENCHMARK(ResumeAfter200Calls)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sandglass
