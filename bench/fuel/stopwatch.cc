#include "bench/fuel/stopwatch.h"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <utility>

namespace sandglass::fuel {
namespace {

constexpr uint64_t kSliceFuel = 10'000;  // As in the server.

// Of this thread, so that other work on the machine does not count.
double CpuSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double PeakResidentMib() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

RunOptions WithHost(const Program& program, RunOptions options) {
  if (program.language() == Language::kSandScript) {
    options.journal = true;
    options.host_functions = {{"mark", false}, {"echo", false}, {"drop", false}, {"later", true}};
  }
  return options;
}

}  // namespace

// The arguments' text is resident already, and is the caller's memory.
Stopwatch::Stopwatch(const std::shared_ptr<const Program>& program, RunOptions options)
    : mib_at_start_(PeakResidentMib()),
      execution_(program, WithHost(*program, std::move(options))) {}

void Stopwatch::OnCall(const HostCall& call) {
  if (call.name == "later") return;
  if (call.name == "mark") {
    open_mark_ = call.id;
    mark_arguments_ = call.args_json;
    return;
  }
  const double start = CpuSeconds();
  Reply reply = {.call_id = call.id};
  if (call.name == "echo") reply.text = call.args_json.substr(1, call.args_json.size() - 2);
  if (call.name == "httpRequest") reply.text = R"({"status":200})";
  host_seconds_ += CpuSeconds() - start;
  static_cast<void>(execution_.Answer(std::move(reply)));
}

Stopwatch::Lap Stopwatch::Run(double max_seconds, std::string reply) {
  if (const uint64_t id = std::exchange(open_mark_, 0)) {
    static_cast<void>(execution_.Answer({.call_id = id, .text = std::move(reply)}));
  }
  const uint64_t fuel_before = execution_.usage().fuel;
  Lap lap;
  double start = CpuSeconds();
  while (open_mark_ == 0 && lap.seconds < max_seconds) {
    const RunState state = execution_.Run(pools_, *this, kSliceFuel);
    const double end = CpuSeconds();
    const double seconds = end - std::exchange(start, end) - std::exchange(host_seconds_, 0);
    lap.seconds += seconds;
    longest_seconds_ = std::max(longest_seconds_, seconds);
    if (state == RunState::kDone || state == RunState::kFailed) break;
    if (state == RunState::kWaiting) now_ms_ = execution_.wake_time_ms().value_or(now_ms_);
  }
  lap.fuel = execution_.usage().fuel - fuel_before;
  lap.marked = open_mark_ != 0;
  return lap;
}

Reading Stopwatch::Read() {
  Reading reading = {.pause_ms = std::exchange(longest_seconds_, 0) * 1e3,
                     .real_mib = PeakResidentMib() - mib_at_start_};
  if (execution_.state() == RunState::kFailed) reading.ended_by = execution_.failure().code;
  return reading;
}

}  // namespace sandglass::fuel
