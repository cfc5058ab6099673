// The commands that run or change a session, live and from the journal.

#include <algorithm>
#include <utility>

#include "core/session/session_engine.h"
#include "core/vm/frame.h"

namespace sandglass {
namespace {

// A session that has used its fuel goes on this much further, to pause before a statement, where
// everything can be inspected.
constexpr uint64_t kGraceFuel = 10'000;
constexpr uint64_t kMaxRunFuel = uint64_t{1} << 60;
constexpr size_t kMaxBreakpoints = 10'000;
constexpr std::string_view kAsyncSuffix = ":async";

// With its earlier copies, which take at most as much again.
size_t BytesOf(const HostFunction& function) {
  return 2 * (sizeof(function) + function.name.size());
}

HostFunction FunctionFromText(std::string_view text) {
  const bool returns_promise = text.ends_with(kAsyncSuffix);
  if (returns_promise) text.remove_suffix(kAsyncSuffix.size());
  return {std::string(text), returns_promise};
}

}  // namespace

// Keeps back the calls that have an implementation, to be answered outside the fiber.
class SessionEngine::FfiEmbedder final : public Embedder {
 public:
  FfiEmbedder(SessionEngine& session, Embedder& embedder)
      : session_(session), embedder_(embedder) {}

  int64_t NowMs() override { return embedder_.NowMs(); }
  void OnLog(LogLevel level, std::string_view text) override { embedder_.OnLog(level, text); }
  void OnJournal(const JournalEntry& entry) override { embedder_.OnJournal(entry); }
  void OnCall(const HostCall& call) override {
    const auto found = session_.implementations_.find(call.name);
    if (found == session_.implementations_.end()) return embedder_.OnCall(call);
    kept_.emplace_back(call.id, &found->second);
  }

  // False if there were none.
  bool AnswerKeptCalls() {
    const bool any = !kept_.empty();
    for (const auto& [id, implementation] : std::exchange(kept_, {})) {
      const OpenCall* call = session_.calls_.queue().Find(id);
      if (!call) continue;
      Reply reply = (*implementation)(call->args_json);
      reply.call_id = id;
      session_.Answer(std::move(reply));
    }
    return any;
  }

 private:
  SessionEngine& session_;
  Embedder& embedder_;
  std::vector<std::pair<uint64_t, const Session::FfiFunction*>> kept_;
};

SessionEngine::SessionEngine(RunOptions options) : Engine(std::move(options), Kind::kSession) {
  error_ = CheckHostFunctions(options_.host_functions);
  ended_ = error_.has_value();
  for (const HostFunction& each : options_.host_functions) host_function_bytes_ += BytesOf(each);
}

SessionRunResult SessionEngine::Run(Pools& pools, Embedder& embedder, uint64_t fuel,
                                    StepMode step) {
  if (ended_) return Outcome(fuel);
  if (!journal_.replaying()) error_.reset();
  BeginStep(step);
  const uint64_t fuel_before = machine_.fuel_used();
  pause_at_fuel_ = fuel_before + std::min(fuel, kMaxRunFuel);
  pause_ = Pause::kNone;
  sliced_ = fuel != kWholeRun;

  FfiEmbedder ffi(*this, embedder);
  while (machine_.fuel_used() < pause_at_fuel_ && RunOnce(pools, ffi)) {
  }
  if (!ended_) calls_.Send(ffi);  // Those that a replay held back.
  ffi.AnswerKeptCalls();

  const uint64_t spent = std::max(machine_.fuel_used(), fuel_before) - fuel_before;
  SessionRunResult result = Outcome(fuel - std::min(fuel, spent));
  pause_ = result.pause;
  last_request_ = result.request ? result.request->id : 0;
  if (pause_ != Pause::kFuel) FlushJournal(embedder);
  return result;
}

// Whether Run should carry on.
bool SessionEngine::RunOnce(Pools& pools, FfiEmbedder& embedder) {
  if (!RunSlice(pools, embedder, pause_at_fuel_ - machine_.fuel_used() + kGraceFuel)) return false;
  if (failure_) {
    TakeFailure(pools);
    return replaying();
  }
  if (!std::exchange(command_due_, false)) {
    return embedder.AnswerKeptCalls() && pause_ == Pause::kNone;
  }
  const JournalEntry command = journal_.next();
  journal_.Advance();
  if (!Apply(command)) {
    Cancel(&pools, {ErrorCode::kSnapshot,
                    "The snapshot holds a session command that cannot be carried out."});
  }
  journalled_position_ = position();
  journalled_call_id_ = calls_.queue().last_id();
  // A command uses no fuel, however long it takes, so it ends the slice.
  return false;
}

void SessionEngine::TakeFailure(Pools& pools) {
  if (failure_->code == ErrorCode::kUnsupported) {
    // It is raised where a script's exception could be, so only its chunk need end.
    body_ = nullptr;
  } else if (failure_->code != ErrorCode::kRuntime) {
    return End(&pools);
  }
  error_ = std::exchange(failure_, std::nullopt);
}

void SessionEngine::End(Pools* pools) {
  std::optional<Failure> failure = std::exchange(failure_, std::nullopt);
  Forget(pools);
  next_chunk_ = code_.chunk_count();
  error_ = std::move(failure);
  ended_ = true;
}

void SessionEngine::BeginStep(StepMode step) {
  if (pause_ == Pause::kFuel && step == step_) return;
  step_ = step;
  step_depth_ = prepared_ && vm().frame() ? vm().frame()->depth : UINT32_MAX;
}

void SessionEngine::Cancel(Pools* pools, Abort reason) {
  if (ended_) return;
  Interrupt(pools, std::move(reason));
  End(pools);
}

std::optional<Failure> SessionEngine::RefuseChange() const {
  if (ended_) return error_;
  if (!journal_.replaying()) return std::nullopt;
  return Failure{ErrorCode::kArgument, "The session is still being replayed: run it first."};
}

Result<ParseResult> SessionEngine::Parse(std::string_view source) {
  if (std::optional<Failure> refusal = RefuseChange()) return *refusal;
  Result<ParseResult> result = AppendChunk(source);
  if (result.ok()) Record(JournalKind::kParse, std::string(source));
  return result;
}

Result<ParseResult> SessionEngine::AppendChunk(std::string_view source) {
  Result<ParseResult> result = code_.Append(source, options_.quotas.memory_bytes);
  if (result.ok()) error_.reset();
  other_bytes_ = code_.bytes();
  return result;
}

std::optional<Failure> SessionEngine::BindFfi(HostFunction function,
                                              Session::FfiFunction implementation) {
  if (std::optional<Failure> refusal = RefuseChange()) return refusal;
  if (implementation && options_.journal) {
    return Failure{ErrorCode::kArgument,
                   "A session that keeps a journal must have its calls answered by its embedder."};
  }
  if (std::optional<Failure> refusal = Declare(function)) return refusal;
  Record(JournalKind::kBind,
         function.name + std::string(function.returns_promise ? kAsyncSuffix : ""));
  implementations_.erase(function.name);
  if (implementation) implementations_.emplace(function.name, std::move(implementation));
  return std::nullopt;
}

// A function that is declared again gets a new entry, so that the change waits for a checkpoint.
std::optional<Failure> SessionEngine::Declare(HostFunction function) {
  std::vector<HostFunction>& functions = options_.host_functions;
  const auto same =
      std::find_if(functions.rbegin(), functions.rend(),
                   [&](const HostFunction& each) { return each.name == function.name; });
  if (same != functions.rend() && same->returns_promise == function.returns_promise) {
    new_bindings_.insert(functions.rend() - same - 1);
    return std::nullopt;
  }
  MakeRoomForHostFunction();
  functions.push_back(std::move(function));
  std::optional<Failure> refusal = CheckHostFunctions(functions);
  if (refusal) {
    functions.pop_back();
  } else {
    new_bindings_.insert(functions.size() - 1);
    host_function_bytes_ += BytesOf(functions.back());
  }
  return refusal;
}

void SessionEngine::MakeRoomForHostFunction() {
  std::vector<HostFunction>& functions = options_.host_functions;
  if (functions.size() < functions.capacity()) return;
  std::vector<HostFunction> larger;
  larger.reserve(2 * functions.size() + 1);
  larger.assign(functions.begin(), functions.end());
  outgrown_functions_.push_back(std::exchange(functions, std::move(larger)));
}

void SessionEngine::Reset(bool discard_code) {
  if (replaying()) Cancel(nullptr, {ErrorCode::kArgument, "The session was reset in its replay."});
  if (ended_) return;
  Record(discard_code ? JournalKind::kResetCode : JournalKind::kReset);
  Restart(discard_code);
}

void SessionEngine::Restart(bool discard_code) {
  Forget(nullptr);
  if (!discard_code) return;
  code_ = CodeListing();
  other_bytes_ = 0;
  breakpoints_.clear();
}

void SessionEngine::Forget(Pools* pools) {
  earlier_peak_bytes_ = usage().peak_memory_bytes;
  Release(pools);
  code_.Unload();
  other_bytes_ = code_.bytes();
  next_chunk_ = 0;
  jump_.reset();
  prepared_ = false;
  at_statement_ = false;
  inside_builtin_ = false;
  pause_ = Pause::kNone;
  last_statement_ = {};
  error_.reset();
  value_.clear();
}

std::optional<Failure> SessionEngine::SetInstruction(uint32_t index) {
  if (std::optional<Failure> refusal = RefuseChange()) return refusal;
  const std::optional<JumpTarget> target = code_.TargetAt(index);
  if (!target) {
    return Failure{ErrorCode::kArgument, "Instruction " + std::to_string(index) +
                                             " does not begin a statement of top-level code."};
  }
  Record(JournalKind::kSetInstruction, target->ToText());
  jump_ = target;
  error_.reset();
  return std::nullopt;
}

std::optional<Failure> SessionEngine::SetBreakpoints(const std::vector<Breakpoint>& breakpoints) {
  if (breakpoints.size() > kMaxBreakpoints) {
    return Failure{ErrorCode::kLimit, "A session may have at most " +
                                          std::to_string(kMaxBreakpoints) + " breakpoints."};
  }
  breakpoints_.clear();
  for (const Breakpoint& each : breakpoints) breakpoints_.emplace_back(each.chunk, each.line);
  std::sort(breakpoints_.begin(), breakpoints_.end());
  return std::nullopt;
}

bool SessionEngine::Apply(const JournalEntry& command) {
  switch (command.kind) {
    case JournalKind::kParse:
      return AppendChunk(command.text).ok();
    case JournalKind::kStop:
      return true;
    case JournalKind::kReset:
    case JournalKind::kResetCode:
      Restart(command.kind == JournalKind::kResetCode);
      return true;
    case JournalKind::kBind:
      return !Declare(FunctionFromText(command.text));
    case JournalKind::kSetInstruction:
      jump_ = JumpTarget::FromText(command.text);
      error_.reset();
      return jump_ && code_.IndexOf(*jump_);
    default:
      return false;
  }
}

SessionEngine::Position SessionEngine::position() const {
  return {statements_, at_statement_ ? 0 : 1 + time_.readings()};
}

void SessionEngine::Record(JournalKind kind, std::string text) {
  journalled_position_ = position();
  journalled_call_id_ = calls_.queue().last_id();
  journal_.Write({kind, position().first, position().second, std::move(text)});
}

void SessionEngine::FlushJournal(Embedder& embedder) {
  if (journal_.replaying()) return;
  journal_.set_embedder(&embedder);
  // A statement may make several calls, and a replay must not run on past the last of them.
  const bool has_moved =
      position() != journalled_position_ || calls_.queue().last_id() != journalled_call_id_;
  if (!ended_ && has_moved) Record(JournalKind::kStop);
  journal_.set_embedder(nullptr);
}

}  // namespace sandglass
