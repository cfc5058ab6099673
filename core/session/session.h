// A SandScript interpreter that is given its program a chunk at a time, and can be paused,
// inspected and steered.
//
//   Session session({});
//   session.Parse("let x = 1 + 2");
//   session.Run(pools, embedder, 1000);  // kDone
//   session.Get("x");                    // json: "3"

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/session/execution.h"

namespace sandglass {

class SessionEngine;

enum class SessionStatus : uint8_t {
  kDone,     // Every chunk has run.
  kRunning,  // There is more to run: see Pause.
  kFfi,      // It waits for the host's answer to a call.
  kError,    // A chunk threw, and later ones may still run; or a quota ended the session.
};

// Why a session is still running.
enum class Pause : uint8_t { kNone, kFuel, kBreakpoint, kStep, kTimer };

// Where Run stops, besides at breakpoints and when its fuel is used.
enum class StepMode : uint8_t {
  kNone,
  kInto,  // At the next statement.
  kOver,  // At the next statement that is not in a deeper call.
  kOut,   // At the next statement of a caller.
};

struct FfiRequest {
  uint64_t id = 0;
  std::string name;       // "Tools.search"
  std::string args_json;  // An array.
  bool blocking = false;  // These two are as in HostCall.
  bool repeated = false;

  std::string_view name_space() const;  // "Tools", or empty if the name has no dot.
  std::string_view method() const;      // "search"
};

// Instructions are numbered from 0, through all the functions of all the chunks.
struct ParseResult {
  uint32_t chunk = 0;
  uint32_t start_index = 0;
  uint32_t instructions = 0;
};

struct SessionRunResult {
  SessionStatus status = SessionStatus::kDone;
  Pause pause = Pause::kNone;
  uint32_t instruction = 0;  // The next to run, or the instruction count when there is none.
  uint64_t fuel_remaining = 0;
  std::optional<FfiRequest> request;    // kFfi: the blocking call, or else the oldest unanswered.
  std::optional<Failure> error;         // kError.
  std::optional<int64_t> wake_time_ms;  // When the next timer is due, if the session is waiting.
  std::string value;                    // kDone: the last chunk's value as a REPL shows it, if any.
};

// A value as it is now. No getter, `toJSON` or other script runs to produce it.
struct InspectedValue {
  std::string type;  // As `typeof` has it, or "null", "array", "integer" or "uninitialized".
  std::string json;  // Empty if the value is not plain data.
  std::string text;  // As `console.log` shows it inside an array.
};

struct Variable {
  std::string name;
  InspectedValue value;
};

struct DebugFrame {
  std::string function;
  uint32_t instruction = 0;
  uint32_t chunk = 0;
  SourceLocation location;
  std::vector<Variable> locals;
};

struct SessionState {
  SessionStatus status = SessionStatus::kDone;
  uint32_t instruction = 0;
  uint32_t instruction_count = 0;
  std::vector<Variable> scope;          // Top-level bindings.
  std::vector<InspectedValue> pending;  // The innermost frame's intermediate values.
  uint32_t call_stack_depth = 0;
  std::vector<DebugFrame> frames;    // Innermost first; at most 100.
  std::vector<FfiRequest> requests;  // Every call that is out and unanswered.
  Usage usage;
};

struct InstructionInfo {
  std::string opcode;
  std::vector<std::string> operands;  // Such as `r3`, `42` and `"name"`.
  std::string text;                   // The whole instruction, disassembled.
  std::string function;
  uint32_t chunk = 0;
  uint32_t source_start = 0;  // Byte offsets in the chunk.
  uint32_t source_end = 0;
  uint32_t line = 0;
  bool is_jump_target = false;  // SetInstruction accepts it.
};

struct GcStats {
  uint64_t bytes_before = 0;
  uint64_t bytes_after = 0;
};

struct Breakpoint {
  uint32_t chunk = 0;
  uint32_t line = 0;
};

// For one thread at a time. Any method may be called in any state, but not from within Run, except
// Answer. Quotas cover the session's whole life: `quotas.memory_bytes` is its memory size, which
// its code counts against too.
//
// With `options.replay`, call Run until replaying() is false. The session then stands where the
// journal ended, with the chunks and bindings that it had. Until then, it takes no other command
// that changes it.
class Session {
 public:
  // Answers a call in process. It leaves `call_id` alone, and must not use the session. A session
  // that keeps a journal cannot have one, since its embedder would never see the replies.
  using FfiFunction = std::function<Reply(std::string_view args_json)>;

  explicit Session(RunOptions options);
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  // Appends a chunk, to run after those before it. One that does not compile changes nothing.
  Result<ParseResult> Parse(std::string_view source);

  // Runs until about `fuel` is used or there is another reason to stop. Running out of it only
  // pauses, and a step that is asked for again carries on. Calls come out through the embedder
  // once, and in the result for as long as they wait.
  SessionRunResult Run(Pools& pools, Embedder& embedder, uint64_t fuel,
                       StepMode step = StepMode::kNone);

  // Declares a host function, from the next statement on. With no implementation, a call to it
  // makes Run return kFfi. Returns why not.
  std::optional<Failure> BindFfi(HostFunction function, FfiFunction implementation = nullptr);
  // These answer the request that Run last returned, and return false if there is none.
  [[nodiscard]] bool ResumeWithFfiResult(std::string json);
  [[nodiscard]] bool ResumeWithFfiError(std::string message);
  // Answers any call that is out.
  [[nodiscard]] bool Answer(Reply reply);

  // A global variable, or nothing if there is none of that name.
  std::optional<InspectedValue> Get(std::string_view name);
  SessionState State();

  // Forgets all variables, stacks, calls and timers, but keeps the code, to run from its start.
  void Reset();
  // Discards the code, and with it all variables, so that no closure outlives its code.
  void ResetCode();
  GcStats Gc();

  std::optional<InstructionInfo> Instruction(uint32_t index) const;
  // The instructions that come from bytes [start, end) of a chunk.
  std::vector<uint32_t> InstructionsForRange(uint32_t start, uint32_t end,
                                             uint32_t chunk = 0) const;
  // Abandons what is running, keeps the variables, and continues from an instruction, which must
  // begin a statement of top-level code. Returns why not.
  std::optional<Failure> SetInstruction(uint32_t index);
  // Replaces the breakpoints. Run stops before each statement that begins on such a line.
  // Returns why not.
  std::optional<Failure> SetBreakpoints(const std::vector<Breakpoint>& breakpoints);

  // Commands are journalled by the next Run. This journals them now, and where the session stands.
  void FlushJournal(Embedder& embedder);
  bool replaying() const;
  // Run compiles each chunk again when it first reaches it, and cannot pause while it does.
  size_t source_bytes_to_compile() const;

  // As Execution's. After Cancel, or a quota's end, Run only repeats the error.
  void Cancel(Pools& pools, ErrorCode code, std::string message);
  bool ended() const;
  Usage usage() const;
  std::vector<CallRecord> CallsMade() const;

 private:
  std::unique_ptr<SessionEngine> engine_;
};

}  // namespace sandglass
