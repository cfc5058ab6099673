// A load generator, for capacity planning.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "client/cli/canned_replies.h"
#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/requests.h"
#include "client/cpp/task_loop.h"

namespace sandglass::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::pair<const char*, double> kPercentiles[] = {
    {"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p99.9", 0.999}, {"max", 1}};

// Waking for each run would cost the generator more than starting it does.
constexpr double kBatchSeconds = 0.0005;
constexpr uint64_t kLargestBatch = 256;

struct Failures {
  uint64_t count = 0;
  std::string first_message;
};

struct Results {
  uint64_t ended = 0;
  uint64_t refused = 0;
  uint64_t resumes = 0;
  // Of the runs that succeeded.
  std::vector<double> latencies_ms;
  uint64_t fuel = 0;
  uint64_t server_cpu_us = 0;
  std::map<std::string, Failures> failures;  // By code.
  double seconds = 0;

  uint64_t succeeded() const { return latencies_ms.size(); }
  uint64_t failed() const { return ended - succeeded() - refused; }
  double PerRun(uint64_t total) const { return succeeded() == 0 ? 0 : 1.0 * total / succeeded(); }
  // Once the latencies are sorted.
  double Percentile(double fraction) const {
    if (latencies_ms.empty()) return 0;
    return latencies_ms[static_cast<size_t>(std::ceil(fraction * succeeded())) - 1];
  }
};

// Whether the client ran out of tries before the run could begin.
bool FoundNoServer(const client::Outcome& outcome) {
  return !outcome.ok() && outcome.failure->retryable() &&
         client::HasCode(*outcome.failure, ErrorCode::kUnavailable);
}

class Load {
 public:
  explicit Load(Context& context)
      : options_(context.options()),
        client_(context.client({.streams = options_.streams, .retry_overloaded = false})),
        replies_(options_.replies_file) {
    spec_.start = MakeStart(options_);
    *spec_.start.mutable_program() = LoadProgram(context, options_.file);
    spec_.start.set_journal(options_.journal);
    replies_.Bind(spec_.start);
    spec_.on_other_call = [this](const v1::Call& call, const client::RunHandle& run) {
      Answer(call, run);
    };
  }

  Results Generate() {
    began_ = Clock::now();
    std::thread starter([this] { options_.rate ? StartAtRate(*options_.rate) : StartFirstRuns(); });
    std::unique_lock lock(mutex_);
    const auto is_over = [this] { return results_.ended == runs_to_end_; };
    while (!over_.wait_for(lock, std::chrono::seconds(1), is_over)) {
      PrintLine(absl::StrFormat("%d of %d runs, %d refused, %d failed", results_.ended,
                                options_.runs, results_.refused, results_.failed()),
                stderr);
    }
    starter.join();
    std::sort(results_.latencies_ms.begin(), results_.latencies_ms.end());
    return std::move(results_);
  }

 private:
  void Answer(const v1::Call& call, const client::RunHandle& run) {
    const std::string* reply = replies_.Find(call);
    const uint64_t id = call.call_id();
    if (!reply) return run.Throw(id, "--replies has no reply for " + call.name());
    if (options_.reply_delay_ms == 0) return run.Return(id, *reply);
    slow_tools_.PostAfter(std::chrono::milliseconds(options_.reply_delay_ms),
                          [run, id, reply] { run.Return(id, *reply); });
  }

  void StartFirstRuns() {
    for (uint64_t i = 0; i < std::min(options_.concurrency, options_.runs); ++i) {
      StartNext(Clock::now());
    }
  }

  // Latency counts from when a run was due, so a generator that falls behind hides nothing. At a
  // high rate it starts runs in batches, between which those under way get their replies.
  void StartAtRate(double per_second) {
    const auto due = [&](uint64_t index) {
      return began_ + std::chrono::duration_cast<Clock::duration>(Seconds(index / per_second));
    };
    const auto batch = std::clamp<uint64_t>(per_second * kBatchSeconds, 1, kLargestBatch);
    for (uint64_t first = 0; started_ < options_.runs; first += batch) {
      std::this_thread::sleep_until(due(first + batch - 1));
      for (uint64_t index = first; index < first + batch; ++index) StartNext(due(index));
      if (batch > 1) client_.CatchUp();
    }
  }

  void StartNext(Clock::time_point due) {
    const uint64_t index = started_++;
    if (index >= options_.runs) return;
    client::RunSpec spec = spec_;
    if (options_.uncached) MakeDistinct(*spec.start.mutable_program(), index);
    client_.Start(std::move(spec), [this, due](const client::Outcome& outcome) {
      const Clock::time_point now = Clock::now();
      if (FoundNoServer(outcome)) StartNoMore();
      if (!options_.rate) StartNext(now);
      Count(outcome, Seconds(now - due));
    });
  }

  void StartNoMore() {
    const std::lock_guard lock(mutex_);
    runs_to_end_ = std::min(runs_to_end_, started_.exchange(options_.runs));
  }

  // A comment would leave Safescript's normalized hash, and so its compiled code, in the cache.
  void MakeDistinct(v1::Program& program, uint64_t index) const {
    const std::string name = absl::StrCat("bench_", nonce_, "_", index);
    program.mutable_source()->append(program.language() == v1::LANGUAGE_SAFESCRIPT
                                         ? "\n" + name + " = () => { return 0 }\n"
                                         : "\n// " + name + "\n");
  }

  void Count(const client::Outcome& outcome, Seconds latency) {
    const std::lock_guard lock(mutex_);
    results_.resumes += outcome.resumes;
    if (outcome.ok()) {
      results_.latencies_ms.push_back(latency.count() * 1000);
      results_.fuel += outcome.usage.fuel();
      results_.server_cpu_us += outcome.usage.cpu_us();
    } else {
      Failures& failures = results_.failures[outcome.failure->code()];
      if (failures.count++ == 0) failures.first_message = outcome.failure->message();
      if (client::HasCode(*outcome.failure, ErrorCode::kOverloaded)) ++results_.refused;
    }
    if (++results_.ended < runs_to_end_) return;
    results_.seconds = Seconds(Clock::now() - began_).count();
    over_.notify_one();
  }

  const Options& options_;
  client::Client& client_;
  const CannedReplies replies_;
  client::TaskLoop slow_tools_;
  const uint32_t nonce_ = std::random_device()();
  client::RunSpec spec_;
  Clock::time_point began_;
  std::atomic<uint64_t> started_ = 0;

  std::mutex mutex_;
  // Guarded by mutex_.
  Results results_;
  uint64_t runs_to_end_ = options_.runs;

  std::condition_variable over_;
};

void PrintAsEvent(const Results& results) {
  const auto decimal = [](double number) { return absl::StrFormat("%.3f", number); };
  JsonObjectWriter latency;
  for (const auto& [name, fraction] : kPercentiles) {
    latency.Json(name, decimal(results.Percentile(fraction)));
  }
  JsonObjectWriter errors;
  for (const auto& [code, failures] : results.failures) errors.Number(code, failures.count);
  PrintEvent(Event("bench")
                 .Number("runs", results.ended)
                 .Number("succeeded", results.succeeded())
                 .Number("refused", results.refused)
                 .Number("failed", results.failed())
                 .Number("resumes", results.resumes)
                 .Json("seconds", decimal(results.seconds))
                 .Json("runsPerSecond", decimal(results.succeeded() / results.seconds))
                 .Json("latencyMs", latency.Finish())
                 .Json("fuelPerRun", decimal(results.PerRun(results.fuel)))
                 .Json("engineCpuUsPerRun", decimal(results.PerRun(results.server_cpu_us)))
                 .Json("errors", errors.Finish()));
}

void PrintAsTable(const Results& results) {
  std::string text = absl::StrFormat(
      "runs        %d succeeded, %d refused, %d failed, %d resumes\n"
      "throughput  %.0f runs/s over %.2f s\n"
      "each run    %.0f fuel, %.1f µs in the engine\n"
      "latency ms",
      results.succeeded(), results.refused, results.failed(), results.resumes,
      results.succeeded() / results.seconds, results.seconds, results.PerRun(results.fuel),
      results.PerRun(results.server_cpu_us));
  for (const auto& [name, fraction] : kPercentiles) {
    absl::StrAppendFormat(&text, "  %s %.2f", name, results.Percentile(fraction));
  }
  for (const auto& [code, failures] : results.failures) {
    absl::StrAppendFormat(&text, "\n%-11s %d, first: %s", code, failures.count,
                          failures.first_message);
  }
  PrintLine(text);
}

}  // namespace

int Bench(Context& context) {
  const Results results = Load(context).Generate();
  context.options().json ? PrintAsEvent(results) : PrintAsTable(results);
  return results.succeeded() == results.ended ? 0 : 1;
}

}  // namespace sandglass::cli
