// What Safescript costs in process. Run it from the project's root.

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/base/json_text.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

constexpr int64_t kNumbers = 100'000;

std::string ReadInput(const std::string& name) {
  return ReadTestFile("bench/safescript/" + name);
}

// Answers each call as soon as the execution waits, with the reply for its host and path.
class Host final : public Embedder {
 public:
  Host() {
    const std::string replies = ReadInput("skill.replies.json");
    const Result<JsonMembers> members = JsonMembers::Of(replies);
    for (const auto& [url, json] : *members) replies_[url] = json;
  }

  int64_t NowMs() override { return 0; }
  void OnCall(const HostCall& call) override {
    const std::string url =
        Text(call.args_json, R"("host":")") + Text(call.args_json, R"("path":")");
    pending_.push_back({.call_id = call.id, .text = replies_.at(url)});
  }
  void OnLog(LogLevel /*level*/, std::string_view /*text*/) override {}

  void Run(benchmark::State& state, std::shared_ptr<const Program> program,
           const std::string& args_json, std::string_view result_start) {
    Execution execution(std::move(program), {.args_json = args_json});
    while (execution.Run(pools_, *this) == RunState::kWaiting) {
      for (Reply& reply : pending_) benchmark::DoNotOptimize(execution.Answer(std::move(reply)));
      pending_.clear();
    }
    if (execution.state() != RunState::kDone ||
        !execution.result_json().starts_with(result_start)) {
      state.SkipWithError("wrong result");
    }
  }

 private:
  // The string that follows `opening`. The skill's hosts and paths have no escapes.
  static std::string Text(std::string_view json, std::string_view opening) {
    json.remove_prefix(json.find(opening) + opening.size());
    return std::string(json.substr(0, json.find('"')));
  }

  std::map<std::string, std::string> replies_;
  std::vector<Reply> pending_;
  Pools pools_;
};

void ParseAndSign(benchmark::State& state, const std::string& source) {
  for (auto _ : state) {
    const auto program = safescript::LinkedProgram::Link({source});
    if (!program.ok() || !(*program)->GetSignature(*(*program)->FindFunction("main")).ok()) {
      return state.SkipWithError("no signature");
    }
  }
}

void SkillSignature(benchmark::State& state) {
  ParseAndSign(state, ReadInput("skill.ss"));
}
BENCHMARK(SkillSignature)->Unit(benchmark::kMicrosecond);

void SkillCompile(benchmark::State& state) {
  const std::string source = ReadInput("skill.ss");
  for (auto _ : state) CompileForTest(source, Language::kSafescript);
}
BENCHMARK(SkillCompile)->Unit(benchmark::kMicrosecond);

void SkillRun(benchmark::State& state) {
  Host host;
  const auto program = CompileForTest(ReadInput("skill.ss"), Language::kSafescript);
  const std::string arguments = ReadInput("skill.args.json");
  for (auto _ : state)
    host.Run(state, program, arguments, R"({"open":5,"urgent":1,"hours":12.5,"posted":200,)");
}
BENCHMARK(SkillRun)->Unit(benchmark::kMicrosecond);

// Includes parsing the numbers' JSON.
void Collections(benchmark::State& state) {
  Host host;
  const auto program = CompileForTest(ReadInput("collections.ss"), Language::kSafescript);
  std::vector<std::string> numbers;
  int64_t total = 0;
  for (int64_t n = 0; n < kNumbers; ++n) {
    numbers.push_back(std::to_string(n));
    if (n % 2 == 0) total += 3 * n;
  }
  const std::string arguments = JsonObjectWriter().Json("numbers", JsonArray(numbers)).Finish();
  for (auto _ : state) host.Run(state, program, arguments, std::to_string(total));
}
BENCHMARK(Collections)->Unit(benchmark::kMicrosecond);

// Each function makes a request, and calls the one before it.
void CompileManyFunctions(benchmark::State& state) {
  std::string source = "f0 = (text: string) => { return text }\n";
  for (int64_t i = 1; i < state.range(0); ++i) {
    source += "f" + std::to_string(i) +
              " = (text: string) => {\n  reply = httpRequest({ host: \"h" + std::to_string(i % 8) +
              ".example\", body: sha256(text) })\n  return f" + std::to_string(i - 1) +
              "(reply.status == 200 ? reply.body : text)\n}\n";
  }
  for (auto _ : state) CompileForTest(source, Language::kSafescript);
}
BENCHMARK(CompileManyFunctions)->Arg(100)->Arg(1000)->Arg(10000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sandglass
