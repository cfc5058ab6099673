#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/session/execution.h"
#include "core/session/program.h"

namespace sandglass::fuel {

// What one case showed. It is copied between processes.
struct Reading {
  // How a generated case's call ended.
  enum class Outcome : uint8_t { kOther, kReturned, kConvertedTheSpy };

  double ns_per_fuel = 0;
  double pause_ms = 0;  // The longest stretch without a pause.
  double real_mib = 0;  // How far the process has grown, at most.
  Outcome outcome = Outcome::kOther;
  std::optional<ErrorCode> ended_by;
  bool broken = false;  // It crashed, hung, or failed before its action.
};

// Runs a program in small slices, under the default quotas, and times them. A SandScript
// program keeps a journal, and has three blocking host functions: `mark` stops the watch, `echo` is
// answered with its argument, and `drop` with nothing. `later` returns a promise, and is never
// answered.
class Stopwatch final : private Embedder {
 public:
  struct Lap {
    double seconds = 0;
    uint64_t fuel = 0;
    bool marked = false;  // Otherwise the run has ended, or was out of time.
  };

  Stopwatch(const std::shared_ptr<const Program>& program, RunOptions options);

  // Answers the last `mark` with `reply`, and runs until the next, or for about `max_seconds`.
  Lap Run(double max_seconds, std::string reply = {});
  // The JSON of the last `mark`'s arguments.
  const std::string& mark_arguments() const { return mark_arguments_; }
  // Fills in the pause since the last reading, the memory, and the failure if there is one.
  Reading Read();

 private:
  int64_t NowMs() override { return now_ms_; }
  void OnCall(const HostCall& call) override;
  void OnLog(LogLevel /*level*/, std::string_view /*text*/) override {}

  const double mib_at_start_;
  Pools pools_;
  Execution execution_;
  int64_t now_ms_ = 0;
  uint64_t open_mark_ = 0;
  std::string mark_arguments_;
  double host_seconds_ = 0;  // Of this slice.
  double longest_seconds_ = 0;
};

}  // namespace sandglass::fuel
