// Usage: drive_cpp ADDRESS PLAN. The part of C++ in measure_clients.py: through the client, or,
// with `-` as the address, through the embedding API.

#include <ctime>
#include <iostream>
#include <latch>
#include <string>
#include <utility>
#include <vector>

#include "bench/workload.h"
#include "client/cpp/client.h"
#include "client/cpp/grpc_channel.h"
#include "core/base/json_text.h"
#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

using Results = std::vector<std::string>;

struct Plan : Workload {
  size_t runs = 0;
  size_t concurrency = 0;
};

Plan ReadPlan(const std::string& path) {
  const std::string json = *FormatJson(ReadTestFile(path));
  const JsonMembers fields = *JsonMembers::Of(json);
  Plan plan;
  plan.source = fields.FindString("source").value();
  plan.args_json = fields.Find("args").value();
  plan.result_json = fields.Find("expected").value();
  plan.runs = std::stoul(std::string(fields.Find("runs").value()));
  plan.concurrency = std::stoul(std::string(fields.Find("concurrency").value()));
  const JsonMembers replies = *JsonMembers::Of(fields.Find("replies").value());
  plan.replies.insert(replies.begin(), replies.end());
  return plan;
}

Results RunEmbedded(const Plan& plan, const std::string& source, Pools& pools) {
  const auto program = CompileForTest(source);
  Results results;
  while (results.size() < plan.runs) {
    RunOptions options{.args_json = plan.args_json};
    for (const auto& [name, reply] : plan.replies) options.host_functions.push_back({name, true});
    Execution execution(program, std::move(options));
    TestEmbedder host;
    while (execution.Run(pools, host) == RunState::kWaiting) {
      for (const SeenCall& call : std::exchange(host.calls, {})) {
        (void)execution.Answer({.call_id = call.id, .text = plan.replies.at(call.name)});
      }
    }
    results.push_back(std::move(execution.result_json()));
  }
  return results;
}

// Each of `concurrency` lanes starts a run when its last one has ended.
class RemoteRound {
 public:
  RemoteRound(const Plan& plan, const std::string& source, client::Client& client)
      : client_(client), lanes_left_(static_cast<std::ptrdiff_t>(plan.concurrency)) {
    spec_.start.mutable_program()->set_language(v1::LANGUAGE_SANDSCRIPT);
    spec_.start.mutable_program()->set_source(source);
    spec_.start.set_args_json(plan.args_json);
    for (const auto& entry : plan.replies) {
      const auto answer = [&reply = entry.second](const auto& call, const auto& run) {
        run.Return(call.call_id(), reply);
      };
      spec_.tools.push_back({entry.first, answer});
    }
    for (size_t lane = 0; lane < plan.concurrency; ++lane) TakeTurns(plan.runs / plan.concurrency);
  }

  Results Await() {
    lanes_left_.wait();
    return std::move(results_);
  }

 private:
  void TakeTurns(size_t turns) {
    if (turns == 0) return lanes_left_.count_down();
    client_.Start(spec_, [this, turns](client::Outcome outcome) {
      results_.push_back(std::move(outcome.result_json));
      TakeTurns(turns - 1);
    });
  }

  client::Client& client_;
  client::RunSpec spec_;
  Results results_;  // For the client's thread, until the last lane has ended.
  std::latch lanes_left_;
};

int Drive(const std::string& address, const Plan& plan) {
  Pools pools;
  client::Client client(client::Connect({.address = address}));
  for (std::string ending; std::getline(std::cin, ending);) {
    const std::string source = plan.source + ending;
    const std::clock_t before = std::clock();
    const Results results = address == "-" ? RunEmbedded(plan, source, pools)
                                           : RemoteRound(plan, source, client).Await();
    const std::clock_t spent = std::clock() - before;
    if (results != Results(plan.runs, plan.result_json)) {
      std::cerr << "a run gave a wrong result\n";
      return 1;
    }
    std::cout << 1e6 * static_cast<double>(spent) / CLOCKS_PER_SEC << '\n' << std::flush;
  }
  return 0;
}

}  // namespace
}  // namespace sandglass

int main(int argc, char** argv) {
  return argc == 3 ? sandglass::Drive(argv[1], sandglass::ReadPlan(argv[2])) : 2;
}
