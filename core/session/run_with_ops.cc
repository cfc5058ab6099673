#include "core/session/run_with_ops.h"

#include <deque>
#include <utility>

namespace sandglass {
namespace {

// Keeps calls until the run has stopped, since an op may need more stack than an embedder has.
class CallCollector final : public Embedder {
 public:
  struct Call {
    uint64_t id;
    std::string name;
    std::string args_json;
  };

  explicit CallCollector(int64_t now_ms) : now_ms_(now_ms) {}

  int64_t NowMs() override { return now_ms_; }
  void OnCall(const HostCall& call) override {
    calls.push_back({call.id, std::string(call.name), std::string(call.args_json)});
  }
  void OnLog(LogLevel /*level*/, std::string_view /*text*/) override {}

  std::deque<Call> calls;

 private:
  int64_t now_ms_;
};

}  // namespace

Result<std::string> RunWithOps(std::shared_ptr<const Program> program, RunOptions options,
                               const safescript::OpRegistry& ops, Pools& pools, int64_t now_ms) {
  Execution execution(std::move(program), std::move(options));
  CallCollector collector(now_ms);
  while (execution.Run(pools, collector) != RunState::kDone) {
    if (execution.state() == RunState::kFailed) return execution.failure();
    if (execution.state() == RunState::kRunnable) continue;
    if (collector.calls.empty()) {
      return Failure{ErrorCode::kArgument, "The program waits for something other than an op"};
    }
    const CallCollector::Call call = std::move(collector.calls.front());
    collector.calls.pop_front();
    const Result<std::string> result = ops.Call(call.name, call.args_json);
    const Reply reply = {.call_id = call.id,
                         .is_error = !result.ok(),
                         .text = result.ok() ? *result : result.failure().message};
    if (!execution.Answer(reply)) return Failure{ErrorCode::kInternal, "A reply was refused"};
  }
  return std::move(execution.result_json());
}

}  // namespace sandglass
