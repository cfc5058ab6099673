#pragma once

#include <memory>
#include <string>

#include "core/base/result.h"
#include "core/safescript/pipeline.h"
#include "core/session/execution.h"

namespace sandglass {

// Runs a Safescript program to its end on this thread, answering each host call from `ops`, one at
// a time. `now_ms` is what `timestamp` gives. Returns the result's JSON, which is empty if the
// result is missing.
Result<std::string> RunWithOps(std::shared_ptr<const Program> program, RunOptions options,
                               const safescript::OpRegistry& ops, Pools& pools, int64_t now_ms);

}  // namespace sandglass
