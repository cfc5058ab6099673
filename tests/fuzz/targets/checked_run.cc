#include "tests/fuzz/targets/checked_run.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "core/base/json_text.h"
#include "core/base/utf8.h"

namespace sandglass::fuzz {
namespace {

constexpr uint64_t kSmallSliceFuel = 37;
// Collecting at every allocation takes time in proportion to both of these.
constexpr uint64_t kMaxStressedFuel = 3000;
constexpr uint64_t kMaxStressedBytes = 256 << 10;
constexpr uint64_t kStressOneRunIn = 8;

}  // namespace

void Require(bool holds, std::string_view fault, std::string_view detail) {
  if (holds) return;
  const std::string report = "FAULT: " + std::string(fault) + "\n" + std::string(detail) + "\n";
  std::fwrite(report.data(), 1, report.size(), stderr);
  std::abort();
}

bool IsUtf8(std::string_view text) {
  return ValidUtf8Length(text) == text.size();
}

void CheckFailure(const Failure& failure, std::string_view context) {
  const std::string text = FormatFailure(failure) + "\n" + failure.source_line;
  Require(failure.code != ErrorCode::kInternal, text, context);
  Require(!failure.message.empty(), "a failure has no message", context);
  Require(IsUtf8(text), "a failure is not UTF-8: " + text, context);
}

RunOptions SmallRun() {
  return {.host_functions = {{"T.get", true}, {"T.block", false}},
          .quotas = {.fuel = 30'000, .memory_bytes = 2 << 20, .calls = 50, .calls_in_flight = 4}};
}

Pools& SharedPools() {
  static Pools pools;
  return pools;
}

Reply ReplyTo(const SeenCall& call) {
  if (call.id % 5 == 0) return {call.id, true, "refused"};
  if (call.name != "httpRequest") return {call.id, false, call.args_json};
  return {call.id, false,
          JsonObjectWriter().Number("status", 200).String("body", call.args_json).Finish()};
}

Outcome RunToOutcome(std::shared_ptr<const Program> program, RunOptions options,
                     uint64_t slice_fuel) {
  const uint64_t memory_bytes = options.quotas.memory_bytes;
  Execution execution(std::move(program), std::move(options));
  TestEmbedder embedder;
  Outcome outcome;
  std::vector<Reply>& replies = outcome.record.replies;
  while (execution.Run(SharedPools(), embedder, slice_fuel) != RunState::kDone) {
    if (execution.state() == RunState::kFailed) break;
    if (execution.state() == RunState::kRunnable) continue;
    if (replies.size() < embedder.calls.size()) {
      replies.push_back(ReplyTo(embedder.calls[replies.size()]));
      Require(execution.Answer(replies.back()), "the reply to an open call was refused");
    } else {
      const std::optional<int64_t> wake_ms = execution.wake_time_ms();
      Require(wake_ms.has_value(), "a run waits for nothing");
      embedder.now_ms = wake_ms.value_or(0);
    }
  }
  if (execution.state() == RunState::kFailed) {
    CheckFailure(execution.failure(), {});
    outcome.failure = execution.failure().code;
    outcome.text = FormatFailure(execution.failure());
  } else {
    outcome.text = execution.result_json();
    Require(outcome.text.empty() || FormatJson(outcome.text).ok(), "not JSON", outcome.text);
    Require(IsUtf8(outcome.text), "a result is not UTF-8", outcome.text);
  }
  for (const std::string& line : embedder.logs) Require(IsUtf8(line), "a log is not UTF-8", line);
  outcome.fuel = execution.usage().fuel;
  outcome.peak_memory_bytes = execution.usage().peak_memory_bytes;
  Require(outcome.peak_memory_bytes <= memory_bytes, "a run went past its memory quota");
  outcome.logs = std::move(embedder.logs);
  outcome.record.journal = std::move(embedder.journal);
  return outcome;
}

Outcome RunBothWays(const std::shared_ptr<const Program>& program, RunOptions options,
                    std::string_view context) {
  Outcome whole = RunToOutcome(program, options);
  options.collect_at_every_allocation = whole.fuel % kStressOneRunIn == 0 &&
                                        whole.fuel < kMaxStressedFuel &&
                                        whole.peak_memory_bytes < kMaxStressedBytes;
  const Outcome sliced = RunToOutcome(program, std::move(options), kSmallSliceFuel);
  if (whole.failure == ErrorCode::kMemory || sliced.failure == ErrorCode::kMemory) return whole;
  Require(whole.text == sliced.text, "two runs differ:\n" + whole.text + "\n" + sliced.text,
          context);
  Require(whole.logs == sliced.logs, "two runs log differently", context);
  Require(whole.fuel == sliced.fuel, "two runs use different fuel", context);
  return whole;
}

}  // namespace sandglass::fuzz
