// Is fuel honest? For each case of bench/fuel/worst_cases.txt, under the default quotas: the CPU
// time of a unit of fuel, the longest stretch without a pause, and the process's real memory.
//
//   fuel_bench [TEXT]    From the project's root; only the cases whose name holds TEXT.

#include <absl/strings/str_split.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

#include "tests/core/support/test_embedder.h"

namespace sandglass {
namespace {

constexpr uint64_t kSliceFuel = 2000;
constexpr double kSecondsPerCase = 0.1;
constexpr unsigned kGiveUpSeconds = 60;

struct Case {
  std::string name;
  std::string setup;
  std::string action;  // Repeated.
};

// Keeps nothing of a call but its number.
class Forgetful final : public TestEmbedder {
 public:
  void OnCall(const HostCall& call) override { calls.push_back({.id = call.id}); }
};

// Of this thread, so that other work on the machine does not count.
double CpuSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double PeakResidentMegabytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

// The program calls the host when its setup is done, and stops when it has had its time, but not
// before it has done the action once.
void Measure(const Case& each) {
  const auto program =
      CompileForTest(each.setup + "; mark(); for (let first = true; ; first = false) { try { " +
                     each.action + " } catch {} if (first) mark(); }");
  const double megabytes_before = PeakResidentMegabytes();
  Execution execution(program, {.host_functions = {{"mark", false}}});
  Pools pools;
  Forgetful embedder;
  while (execution.Run(pools, embedder) == RunState::kRunnable) {
  }
  const uint64_t fuel_before = execution.usage().fuel;
  double total = 0;
  double longest = 0;
  while (execution.state() != RunState::kFailed &&
         (total < kSecondsPerCase || embedder.calls.size() < 2)) {
    static_cast<void>(execution.Answer({.call_id = embedder.calls.size()}));
    const double start = CpuSeconds();
    execution.Run(pools, embedder, kSliceFuel);
    const double seconds = CpuSeconds() - start;
    total += seconds;
    longest = std::max(longest, seconds);
  }
  const auto fuel = static_cast<double>(execution.usage().fuel - fuel_before);
  std::string note;
  if (execution.state() == RunState::kFailed) note = ErrorCodeName(execution.failure().code);
  if (embedder.calls.empty()) note += " in its setup";
  std::printf("%-34s %9.1f %10.2f %8.0f  %s\n", each.name.c_str(), total * 1e9 / fuel,
              longest * 1e3, PeakResidentMegabytes() - megabytes_before, note.c_str());
}

// Each case gets a process, so that its memory is its own and is touched for the first time.
bool MeasureInChild(const Case& each) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(kGiveUpSeconds);
    Measure(each);
    std::fflush(stdout);
    _exit(0);
  }
  int status = 1;
  waitpid(child, &status, 0);
  if (status != 0) std::printf("%-34s did not finish\n", each.name.c_str());
  return status == 0;
}

// A line that begins with `=` is the setup of the cases after it, each of which is `NAME: ACTION`.
std::vector<Case> ReadCases() {
  const std::vector<std::string> lines =
      absl::StrSplit(ReadTestFile("bench/fuel/worst_cases.txt"), '\n', absl::SkipEmpty());
  std::vector<Case> cases;
  std::string setup;
  for (const std::string& line : lines) {
    if (line.starts_with('=')) {
      setup = line.substr(1);
    } else {
      const size_t colon = line.find(':');
      cases.push_back({line.substr(0, colon), setup, line.substr(colon + 1)});
    }
  }
  return cases;
}

// What a process does only once is no part of any case.
void WarmUp() {
  Execution execution(CompileForTest(R"(
      "é".localeCompare("e"); "é".normalize("NFKD"); /\p{L}/iu.test("é"); new URL("http://é.example");
      (1).toLocaleString("en-US", { notation: "compact" });
      new Date(0).toLocaleDateString("en-US", { era: "long" });)"),
                      {});
  TestEmbedder embedder;
  RunToEnd(execution, embedder);
}

}  // namespace
}  // namespace sandglass

int main(int argc, char** argv) try {
  sandglass::WarmUp();
  std::printf("%-34s %9s %10s %8s  %s\n", "case", "ns/fuel", "pause ms", "real MB", "ended by");
  bool all_finished = true;
  for (const sandglass::Case& each : sandglass::ReadCases()) {
    if (argc > 1 && each.name.find(argv[1]) == std::string::npos) continue;
    all_finished &= sandglass::MeasureInChild(each);
  }
  return all_finished ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
