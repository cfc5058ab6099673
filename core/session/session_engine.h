// The inside of a Session. Its methods are in three files: session_loop.cc runs on the fiber,
// session_commands.cc changes the session from outside it, and session_state.cc only looks.
//
// A command may come while the fiber is suspended anywhere, but takes effect only at a checkpoint:
// before a statement, before an effect, or when the job queue is empty. So the VM is never changed
// in the middle of a built-in, and a replay needs only to apply the command between the same two
// checkpoints. Nor may a command move or free what a suspended fiber can refer to: chunks, host
// functions and open calls keep their addresses until the fiber has been unwound.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/session/code_listing.h"
#include "core/session/engine.h"
#include "core/session/session.h"

namespace sandglass {

class Inspector;

// The public methods are Session's.
class SessionEngine final : public Engine {
 public:
  explicit SessionEngine(RunOptions options);
  ~SessionEngine() { Release(nullptr); }

  Result<ParseResult> Parse(std::string_view source);
  SessionRunResult Run(Pools& pools, Embedder& embedder, uint64_t fuel, StepMode step);
  std::optional<Failure> BindFfi(HostFunction function, Session::FfiFunction implementation);
  void Reset(bool discard_code);
  std::optional<Failure> SetInstruction(uint32_t index);
  std::optional<Failure> SetBreakpoints(const std::vector<Breakpoint>& breakpoints);
  void FlushJournal(Embedder& embedder);
  void Cancel(Pools* pools, Abort reason);

  std::optional<InspectedValue> Get(std::string_view name);
  SessionState State();
  GcStats Gc();
  Usage usage() const override;
  const CodeListing& code() const { return code_; }
  bool replaying() const { return !ended_ && journal_.replaying(); }
  uint64_t last_request() const { return last_request_; }
  bool ended() const override { return ended_; }

 private:
  class FfiEmbedder;
  // Thrown to unwind whatever is running. No script sees it.
  struct Abandon {};
  // As the journal's commands have it.
  using Position = std::pair<uint64_t, uint64_t>;
  enum class Checkpoint : uint8_t { kStatement, kClockReading, kOther };

  // session_commands.cc
  bool RunOnce(Pools& pools, FfiEmbedder& embedder);
  void TakeFailure(Pools& pools);
  void End(Pools* pools);
  void BeginStep(StepMode step);
  std::optional<Failure> RefuseChange() const;
  Result<ParseResult> AppendChunk(std::string_view source);
  std::optional<Failure> Declare(HostFunction function);
  void MakeRoomForHostFunction();
  void Restart(bool discard_code);
  void Forget(Pools* pools);
  void Record(JournalKind kind, std::string text = {});
  bool Apply(const JournalEntry& command);
  Position position() const;

  // session_loop.cc
  void Main() override;
  bool TakeTurn();
  bool SettleBody();
  void StartChunk(const JumpTarget& target);
  void InstallNewBindings();
  bool IsAbandonedBody(Frame& frame) const;
  Pause ReasonToPause(uint32_t source_position);
  bool CommandIsDue(Checkpoint checkpoint) const;
  void AwaitCommands(Checkpoint checkpoint);
  void BeforeStatement(uint32_t source_position) override;
  void BeforeEffect() override;
  void BeforeClockReading() override { AwaitCommands(Checkpoint::kClockReading); }
  void Refuel() override;
  void GiveWay() override;
  void TraceRoots(Tracer& tracer) override;

  // session_state.cc
  SessionRunResult Outcome(uint64_t fuel_remaining);
  SessionStatus Status();
  bool HasWorkReady();
  uint32_t NextInstruction();
  FfiRequest RequestOf(const CallQueue::Entry& call) const;
  void DescribeFrames(Inspector& inspector, SessionState& state);
  void LocateFailure(std::span<const TraceEntry> trace, Failure& failure) const override;

  CodeListing code_;
  // Earlier copies of the host functions, which a suspended fiber may still be reading.
  std::vector<std::vector<HostFunction>> outgrown_functions_;
  std::map<std::string, Session::FfiFunction, std::less<>> implementations_;
  std::vector<std::pair<uint32_t, uint32_t>> breakpoints_;  // Chunk and line, sorted.
  size_t host_function_bytes_ = 0;
  uint64_t earlier_peak_bytes_ = 0;  // Before anything was last forgotten.

  // What commands have asked for.
  uint32_t next_chunk_ = 0;
  std::optional<JumpTarget> jump_;
  std::set<uint32_t> new_bindings_;
  uint64_t pause_at_fuel_ = 0;
  StepMode step_ = StepMode::kNone;
  uint32_t step_depth_ = 0;

  // Where it stands.
  bool prepared_ = false;  // The VM has its globals.
  bool ended_ = false;
  bool at_statement_ = false;
  bool inside_builtin_ = false;      // Suspended in the VM, not at a checkpoint.
  bool command_due_ = false;         // The replay has reached a command.
  bool starting_chunk_ = false;      // Its entry has not yet returned the promise for body_.
  std::optional<uint32_t> landing_;  // Where that entry is to go on, once its prologue has run.
  Pause pause_ = Pause::kNone;
  uint64_t statements_ = 0;
  Position journalled_position_ = {0, 1};
  uint64_t journalled_call_id_ = 0;  // The last call that had been made at that position.
  TraceEntry last_statement_{};
  uint64_t last_request_ = 0;
  std::optional<Failure> error_;
  std::string value_;
};

}  // namespace sandglass
