#include "bench/fuel/judge.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "tests/core/support/test_embedder.h"

namespace sandglass::fuel {
namespace {

constexpr double kMaxTimesUsual = 50;
constexpr double kMaxPauseMs = 5;
constexpr double kMaxMibOverQuota = 64;
// A case is printed if it comes this near to an aim for time.
constexpr double kNotableShare = 0.7;
// Ends the name of a case that shows what no price can bound, since collections are free.
constexpr std::string_view kFuelNotJudged = "(any time per unit)";

// Other work on the machine can only add time, so a case that is notable gets more runs, of at
// least this long, and the least counts.
constexpr int kMaxRuns = 4;
constexpr double kSecondsOnRetry = 0.02;
constexpr unsigned kGiveUpSeconds = 60;

double MaxRealMib() {
  return static_cast<double>(Quotas().memory_bytes >> 20) + kMaxMibOverQuota;
}

// Does some work in a process of its own, which writes to a file.
class Child {
 public:
  explicit Child(const std::function<void(FILE* out)>& work) : out_(std::tmpfile(), &std::fclose) {
    std::fflush(stdout);
    id_ = out_ ? fork() : -1;
    if (id_ < 0) throw std::runtime_error("cannot start a process");
    if (id_ > 0) return;
    try {
      work(out_.get());
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      _exit(1);
    }
    _exit(std::fflush(out_.get()));
  }

  // Appends what it wrote, also if it failed. Returns whether it finished.
  template <typename Items>
  bool Wait(Items& items) {
    int status = 1;
    waitpid(id_, &status, 0);
    std::fseek(out_.get(), 0, SEEK_END);
    const size_t count = std::ftell(out_.get()) / sizeof(items[0]);
    std::rewind(out_.get());
    items.resize(items.size() + count);
    void* const end = items.data() + items.size() - count;
    return std::fread(end, sizeof(items[0]), count, out_.get()) == count && status == 0;
  }

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> out_;
  pid_t id_ = 0;
};

// Fresh processes make the cases' memory their own, and touched for the first time.
std::vector<Reading> ReadingsOf(const Series& series, std::span<const size_t> cases,
                                double seconds) {
  std::vector<Reading> readings;
  while (readings.size() < cases.size()) {
    const size_t done = readings.size();
    Child child([&](FILE* out) {
      const rlimit cpu_seconds = {kGiveUpSeconds, kGiveUpSeconds};
      setrlimit(RLIMIT_CPU, &cpu_seconds);
      series.measure(cases.subspan(done), seconds, [&](const Reading& reading) {
        std::fwrite(&reading, sizeof(reading), 1, out);
        std::fflush(out);
      });
    });
    if (!child.Wait(readings) || readings.size() == done) readings.push_back({.broken = true});
  }
  return readings;
}

std::vector<Reading> ReadingsInParallel(const Series& series, std::span<const size_t> cases,
                                        size_t jobs) {
  std::vector<Child> children;
  const size_t share = (cases.size() + jobs - 1) / jobs;
  for (size_t begin = 0; begin < cases.size(); begin += share) {
    const std::span<const size_t> part =
        cases.subspan(begin, std::min(share, cases.size() - begin));
    children.emplace_back([&](FILE* out) {
      std::fwrite(ReadingsOf(series, part, series.seconds).data(), sizeof(Reading), part.size(),
                  out);
    });
  }
  std::vector<Reading> readings;
  for (Child& child : children) {
    if (!child.Wait(readings)) throw std::runtime_error("a process has failed");
  }
  return readings;
}

Reading ReadingOf(const Series& series, size_t index) {
  return ReadingsOf(series, {&index, 1}, std::max(series.seconds, kSecondsOnRetry)).front();
}

}  // namespace

Judge::Judge(std::string filter, size_t jobs, const Series& usual)
    : filter_(std::move(filter)), jobs_(jobs), usual_ns_per_fuel_(ReadingOf(usual, 0).ns_per_fuel) {
  for (int run = 1; run < kMaxRuns; ++run) {
    usual_ns_per_fuel_ = std::min(usual_ns_per_fuel_, ReadingOf(usual, 0).ns_per_fuel);
  }
  if (usual_ns_per_fuel_ == 0) throw std::runtime_error("the usual case does not run");
  std::printf("%8s %8s %8s  %-11s %s\n", "ns/fuel", "pause ms", "real MiB", "ended by", "case");
}

double Judge::ShareOfAims(const Reading& reading) const {
  return std::max(reading.ns_per_fuel / (kMaxTimesUsual * usual_ns_per_fuel_),
                  reading.pause_ms / kMaxPauseMs);
}

void Judge::Measure(const Series& series) {
  std::vector<size_t> cases;
  for (size_t index = 0; index < series.names.size(); ++index) {
    if (Selects(series.names[index])) cases.push_back(index);
  }
  const std::vector<Reading> readings = ReadingsInParallel(series, cases, jobs_);
  for (size_t i = 0; i < cases.size(); ++i) Settle(series, cases[i], readings[i]);
}

std::vector<Reading> Judge::Explore(const Series& series) {
  std::vector<size_t> cases(series.names.size());
  std::iota(cases.begin(), cases.end(), 0);
  std::vector<Reading> readings = ReadingsInParallel(series, cases, jobs_);
  for (const size_t index : cases) {
    if (Selects(series.names[index])) Settle(series, index, readings[index]);
  }
  return readings;
}

void Judge::Settle(const Series& series, size_t index, Reading reading) {
  const std::string& name = series.names[index];
  if (name.ends_with(kFuelNotJudged)) {
    std::printf("%8.1f %30s%s\n", std::exchange(reading.ns_per_fuel, 0), "", name.c_str());
  }
  for (int run = 1; run < kMaxRuns && ShareOfAims(reading) > (run == 1 ? kNotableShare : 1);
       ++run) {
    const Reading again = ReadingOf(series, index);
    reading.ns_per_fuel = std::min(reading.ns_per_fuel, again.ns_per_fuel);
    reading.pause_ms = std::min(reading.pause_ms, again.pause_ms);
    reading.broken |= again.broken;
  }
  if (reading.ns_per_fuel > slowest_.figure) slowest_ = {reading.ns_per_fuel, name};
  if (reading.pause_ms > longest_.figure) longest_ = {reading.pause_ms, name};
  if (reading.real_mib > largest_.figure) largest_ = {reading.real_mib, name};

  const bool broken = reading.broken || reading.ended_by == ErrorCode::kInternal;
  const bool missed = broken || ShareOfAims(reading) > 1 || reading.real_mib > MaxRealMib();
  ++cases_;
  misses_ += missed ? 1 : 0;
  if (filter_.empty() && !missed && ShareOfAims(reading) <= kNotableShare) return;
  const std::string ended_by(reading.ended_by ? ErrorCodeName(*reading.ended_by) : "");
  std::printf("%8.1f %8.2f %8.0f  %-11s %s%s%s\n", reading.ns_per_fuel, reading.pause_ms,
              reading.real_mib, ended_by.c_str(), name.c_str(), missed ? "  MISSED" : "",
              broken ? ": it does not run" : "");
}

void Judge::Lacks(const std::string& what) {
  ++misses_;
  std::printf("MISSED: no case for %s\n", what.c_str());
}

bool Judge::Conclude() const {
  std::printf("\n%zu cases, %zu missed. The usual time is %.1f ns a unit.\n", cases_, misses_,
              usual_ns_per_fuel_);
  std::printf("Slowest fuel (aim %.0f times the usual): %.0f ns, %.0f times, in %s\n",
              kMaxTimesUsual, slowest_.figure, slowest_.figure / usual_ns_per_fuel_,
              slowest_.name.c_str());
  std::printf("Longest stretch (aim %.0f ms): %.1f ms, in %s\n", kMaxPauseMs, longest_.figure,
              longest_.name.c_str());
  std::printf("Most memory (aim %.0f MiB): %.0f MiB, in %s\n", MaxRealMib(), largest_.figure,
              largest_.name.c_str());
  return cases_ > 0 && misses_ == 0;
}

std::string JsonFromScript(const std::string& source) {
  const auto evaluate = [&](FILE* out) {
    Execution execution(CompileForTest(source), {});
    TestEmbedder embedder;
    if (RunToEnd(execution, embedder) != RunState::kDone) {
      throw std::runtime_error(FormatFailure(execution.failure()));
    }
    std::fwrite(execution.result_json().data(), 1, execution.result_json().size(), out);
  };
  std::string json;
  if (!Child(evaluate).Wait(json)) throw std::runtime_error("cannot run: " + source.substr(0, 200));
  return json;
}

}  // namespace sandglass::fuel
