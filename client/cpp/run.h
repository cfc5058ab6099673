// What a caller says about a run, and what it learns of it.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/failure.h"
#include "sandglass/v1/executor.pb.h"

namespace sandglass::client {

class ActiveRun;
class TaskLoop;

inline constexpr uint32_t kSnapshotVersion = 1;

// Steers a run from any thread. Once the run has ended, nothing here has any effect.
class RunHandle {
 public:
  RunHandle() = default;
  RunHandle(std::shared_ptr<TaskLoop> loop, std::weak_ptr<ActiveRun> run)
      : loop_(std::move(loop)), run_(std::move(run)) {}

  // Answer a call, once. Empty JSON stands for `undefined`.
  void Return(uint64_t call_id, std::string value_json) const;
  void Throw(uint64_t call_id, std::string message) const;
  void Answer(v1::Reply reply) const;
  // Lets a run that has `pause_after_fuel` go on.
  void AddFuel(uint64_t fuel) const;
  // Ends the run with this failure. A journalled run can be resumed from its outcome's snapshot,
  // which is how a tool waits for an approval.
  void Stop(v1::Failure failure) const;
  void Cancel() const;

 private:
  template <typename Action>
  void Post(Action action) const;

  std::shared_ptr<TaskLoop> loop_;
  std::weak_ptr<ActiveRun> run_;
};

// Must not block: answer through the handle, at once or later. It sees each call once, however
// often the client resumes the run. `call.repeated()` marks a call that was out, and unanswered,
// when the snapshot in RunSpec::resume was taken.
using CallHandler = std::function<void(const v1::Call& call, const RunHandle& run)>;

struct Tool {
  std::string name;  // A host function, a custom op, or `httpRequest`.
  CallHandler handler;
  bool returns_promise = true;
};

// Every callback runs on the client's one thread.
struct RunSpec {
  // With `journal` set, the client resumes the run by itself if it loses its server.
  v1::Start start;
  // Continues an earlier run, in place of `start`.
  std::optional<v1::Snapshot> resume;

  // Declared as host functions, unless the run is resumed.
  std::vector<Tool> tools;
  // Takes the calls that no tool is named for. Without it they throw.
  CallHandler on_other_call;
  std::function<void(const v1::Log&)> on_log;
  std::function<void(const v1::Usage&, const RunHandle&)> on_paused;
  // Stores what a journalled run's snapshot has gained, before the client acts on it. The
  // additions, merged in order (onto `resume`, if that is given), make the snapshot. A failure ends
  // the run.
  std::function<std::optional<Failure>(const v1::Snapshot& addition)> on_record;
};

struct Outcome {
  std::optional<v1::Failure> failure;
  std::string result_json;  // Empty for `undefined`, and on failure.
  v1::Usage usage;
  std::vector<v1::CallRecord> calls;     // On failure: those that the run had made.
  std::optional<v1::Snapshot> snapshot;  // On failure, if the run was journalled.
  uint32_t resumes = 0;                  // How often the client moved it to another stream.

  bool ok() const { return !failure.has_value(); }
};

}  // namespace sandglass::client
