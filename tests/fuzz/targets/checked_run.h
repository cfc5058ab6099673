// Running a program, and the promises that hold for every run.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/core/support/test_embedder.h"

namespace sandglass::fuzz {

// Aborts, with both texts, unless `holds`.
void Require(bool holds, std::string_view fault, std::string_view detail = {});
bool IsUtf8(std::string_view text);
// A failure is never a fault of ours, and its texts can go on the wire.
void CheckFailure(const Failure& failure, std::string_view context);

// Small quotas, so that every run is short, and the host functions `T.get` and `T.block`.
RunOptions SmallRun();
Pools& SharedPools();
// Depends only on the call.
Reply ReplyTo(const SeenCall& call);

struct Outcome {
  std::optional<ErrorCode> failure;
  std::string text;  // The result's JSON, or the failure.
  uint64_t fuel = 0;
  uint64_t peak_memory_bytes = 0;
  std::vector<std::string> logs;
  Replay record;
};

Outcome RunToOutcome(std::shared_ptr<const Program> program, RunOptions options,
                     uint64_t slice_fuel = kWholeRun);

// Runs twice: whole, and in small slices, sometimes with a collection at every allocation. Unless
// memory runs out, both must give the same result, logs and fuel.
Outcome RunBothWays(const std::shared_ptr<const Program>& program, RunOptions options,
                    std::string_view context);

}  // namespace sandglass::fuzz
