// One run of a program. The embedder drives it, a slice at a time:
//
//   Execution execution(program, {.args_json = "{}", .host_functions = {{"Tools.search"}}});
//   RunState state = execution.Run(pools, embedder);  // Calls come out through the embedder.
//   execution.Answer({.call_id = 1, .text = "[]"});
//   state = execution.Run(pools, embedder);

#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/failure.h"
#include "core/base/policy.h"
#include "core/session/embedder.h"
#include "core/session/journal.h"
#include "core/session/pools.h"
#include "core/session/quotas.h"

namespace sandglass {

class Program;

struct HostFunction {
  std::string name;  // Dotted: "Tools.search".
  bool returns_promise = false;
};

// What executions and sessions have in common.
struct RunOptions {
  // SandScript's `args`, or an object of a Safescript function's arguments. Empty means `{}`.
  std::string args_json;
  // Safescript needs none: `httpRequest` and its custom ops always come out as calls.
  std::vector<HostFunction> host_functions;
  Quotas quotas;
  std::vector<std::shared_ptr<const Policy>> policies;
  uint64_t random_seed = 0;  // Of `Math.random`. Draw a fresh one for each run.
  bool journal = false;      // Report entries to Embedder::OnJournal.
  // Continue an earlier run with the same program and options. Only new entries are journalled.
  std::optional<Replay> replay;
  // Take the heap from this memory, which must outlive the run, instead of from the pools.
  std::span<std::byte> segment;
  bool collect_at_every_allocation = false;  // Finds faults in the engine, very slowly.

  // The rest does not apply to sessions.
  std::string function;  // Safescript's entry. Empty means `main`, or else the first function.
  // Refuse a SandScript program whose signature has warnings, before it starts.
  bool refuse_warnings = false;
};

enum class RunState : uint8_t {
  kRunnable,  // The slice ended: run it again.
  kWaiting,   // Run it again after an Answer, or at wake_time_ms().
  kDone,
  kFailed,
};

// A call that reached the host, for the report of a failed run. Long texts are cut and end in "…",
// and those that may derive from a secret are "[redacted]".
struct CallRecord {
  enum class Outcome : uint8_t { kUnanswered, kValue, kError };

  uint64_t id = 0;
  std::string name;
  std::string args_json;
  Outcome outcome = Outcome::kUnanswered;
  std::string reply;  // JSON, or the error's message.
};

inline constexpr uint64_t kWholeRun = std::numeric_limits<uint64_t>::max();

// For one thread at a time, which may change between any two calls.
class Execution {
 public:
  // Does no work. The first Run reports wrong arguments and a policy's refusal, before any effect.
  Execution(std::shared_ptr<const Program> program, RunOptions options);
  Execution(Execution&&) noexcept;
  Execution& operator=(Execution&&) noexcept;
  // Safe in any state outside Run. Cancelling first is cheaper, as it refills the pools.
  ~Execution();

  // Runs until about `slice_fuel` is used, or the program waits or ends. On ending it gives all
  // its memory to `pools`. If stacks are scarce, the first Run fails with `overloaded`, and a later
  // one may return kRunnable having done nothing.
  RunState Run(Pools& pools, Embedder& embedder, uint64_t slice_fuel = kWholeRun);

  // Queues a reply for the next Run. Returns false, and changes nothing, unless the call is out
  // and unanswered. A reply that is too long or is not JSON fails the run.
  [[nodiscard]] bool Answer(Reply reply);

  // Fails the run, unless it has ended. No `catch` or `finally` runs. `code` is typically
  // `cancelled` or `deadline`.
  void Cancel(Pools& pools, ErrorCode code, std::string message);

  RunState state() const;
  // While waiting: when to run it again even without a reply, by Embedder::NowMs.
  std::optional<int64_t> wake_time_ms() const;
  Usage usage() const;

  // Once done: the result's JSON, or empty for `undefined`. It may be moved from.
  std::string& result_json();
  // Once failed.
  const Failure& failure() const;
  // Each call that has gone out so far, in order.
  std::vector<CallRecord> CallsMade() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sandglass
