// What executions and sessions share: the VM's host, and the parts of the event loop.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/session/execution.h"
#include "core/session/flow_guard.h"
#include "core/session/host_bindings.h"
#include "core/session/host_calls.h"
#include "core/session/journal_keeper.h"
#include "core/session/machine.h"
#include "core/session/secrets.h"
#include "core/session/timekeeper.h"
#include "core/vm/errors.h"
#include "core/vm/host.h"

namespace sandglass {

// A subclass supplies the loop itself, as Main. Main runs on a fiber, which is given back whenever
// it returns; so it keeps nothing in local variables from one wait to the next.
class Engine : public Host {
 public:
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  bool Answer(Reply reply);
  virtual Usage usage() const;
  virtual bool ended() const = 0;
  std::vector<CallRecord> CallsMade() const;
  std::optional<int64_t> wake_time_ms();

 protected:
  enum class Kind : uint8_t { kSafescript, kSandScript, kSession };

  Engine(RunOptions options, Kind kind);
  // A subclass calls Release in its own destructor.
  ~Engine() = default;

  // Outside the fiber.

  // Starts Main, or resumes it, until it returns or suspends. False if there was no fiber for it.
  bool RunSlice(Pools& pools, Embedder& embedder, uint64_t fuel);
  // In a run that has secrets. Nothing is known of where a SandScript program's values go.
  virtual bool MayDeriveFromSecret(const CallRecord& /*call*/) const { return true; }
  // Unwinds Main if it is suspended, and sets failure_.
  void Interrupt(Pools* pools, Abort reason);
  // Does a piece of Release's work, for a run that has ended. Returns whether more is left.
  bool ReleasePiece(Pools& pools);
  // Frees the VM, and all that refers into it.
  void Release(Pools* pools);
  // Runs `errand` on the VM, using none of the program's fuel. It must run no script, and Main
  // must not be suspended in Refuel, where the heap may be half changed.
  void RunErrand(const std::function<void()>& errand);
  bool is_running_errand() const { return errand_ != nullptr; }

  // On the fiber.

  virtual void Main() = 0;
  // The program is about to do something that the journal may record.
  virtual void BeforeEffect() {}
  virtual void BeforeClockReading() {}
  virtual void LocateFailure(std::span<const TraceEntry> trace, Failure& failure) const = 0;

  // An interrupted run must unwind at once.
  bool MayGiveWay() const { return sliced_ && !interruption_ && !errand_; }
  // Leaves the fiber until the next RunSlice.
  void Suspend();
  Value ParseArguments();  // And notes the secrets and sources among them.
  void InstallHostFunction(uint32_t index);
  // False if there is none.
  bool RunJob();
  // Delivers one reply or runs one timer; false if neither is ready. Requires that there are no
  // jobs. Once the body has `settled`, the clock jumps when only timers are left.
  bool DispatchEvent(bool settled);
  bool HasWorkOutstanding() { return !calls_.queue().open().empty() || !time_.timers().empty(); }
  // Each sets failure_.
  void FailWithThrown(Value thrown, std::string_view preamble = {});
  void FailAsNeverSettling();
  void ReportRejection(Promise* promise, std::string_view preamble = {});
  bool FailIfRejectionUnhandled();
  // Brings the heap's count of what the run holds outside it up to date.
  void CountOutsideMemory();

  void Refuel() override;
  void Log(LogLevel level, std::string_view text) override;
  String* RedactForLog(String* text) override;
  double Now() override;
  uint64_t RandomSeed() override;
  Promise* StartCall(std::string_view name, std::span<const Value> arguments) override;
  uint32_t StartTimer(Array* call, uint32_t delay_ms, bool repeats) override;
  void ClearTimer(uint32_t id) override;
  std::string Hint(Value base, std::string_view name) override;
  void TraceRoots(Tracer& tracer) override;

  Vm& vm() { return machine_.vm(); }

  RunOptions options_;
  const Kind kind_;
  Embedder* embedder_ = nullptr;  // During RunSlice.
  JournalKeeper journal_;
  Secrets secrets_;
  HostCalls calls_;
  Timekeeper time_;
  HostBindings bindings_;
  FlowGuard flows_;
  Promise* body_ = nullptr;     // Of the program or chunk, until it settles.
  uint64_t blocking_call_ = 0;  // The call that Main is suspended for, if any.
  size_t other_bytes_ = 0;      // What else the subclass wants counted as memory.
  bool sliced_ = false;         // The embedder gave this Run a limit, so it expects pauses.
  std::optional<Failure> failure_;
  Machine machine_;

 private:
  class ArgumentWriter;

  void BeginJournal();
  size_t OutsideBytes() const;
  bool AdmitReply(const Reply& reply, size_t bytes_held);
  static void Task(void* engine);
  void RunTask();
  void Fail(ErrorCode code, std::string message, std::span<const TraceEntry> trace);
  std::string MissingAwaitHint();
  std::string AdviceOn(Value thrown, std::string_view message, std::span<const TraceEntry> trace);

  static Value CallHostFunction(Vm& vm, const Arguments& args);
  Value MakeCall(uint32_t function, std::span<const Value> arguments);
  void CheckCallIsAllowed(uint32_t function);
  void SendCalls();
  void WaitUntilAnswered(uint64_t id);
  Value AwaitBlockingReply(uint64_t id);
  Value ReceiveReply(const OpenCall& call);
  void DeliverReply(uint64_t id);
  void RunTimer(Array* call);

  std::optional<Abort> interruption_;  // To be thrown as soon as the fiber runs.
  const std::function<void()>* errand_ = nullptr;
  size_t counted_bytes_ = 0;
  ArgumentWriter* argument_writer_ = nullptr;  // The innermost at work.
  size_t unfinished_argument_bytes_ = 0;
  uint64_t log_bytes_ = 0;
  // For the latest error about a missing name, in case it goes uncaught; and where that was.
  std::string advice_;
  const uint16_t* advice_pc_ = nullptr;
};

}  // namespace sandglass
