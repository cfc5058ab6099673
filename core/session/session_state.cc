// What can be seen of a session.

#include <algorithm>

#include "core/base/held_bytes.h"
#include "core/base/source_text.h"
#include "core/session/failure_report.h"
#include "core/session/inspector.h"
#include "core/session/report_text.h"
#include "core/session/session_engine.h"
#include "core/vm/frame.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

constexpr size_t kMaxFrames = 100;

bool IsOut(const CallQueue::Entry& call) {
  return call.second.stage == OpenCall::Stage::kSent;
}

}  // namespace

bool SessionEngine::HasWorkReady() {
  if (jump_ || journal_.replaying()) return true;
  if (blocking_call_) {
    return calls_.queue().Find(blocking_call_)->stage == OpenCall::Stage::kAnswered;
  }
  if (machine_.suspended() || (!body_ && next_chunk_ < code_.chunk_count())) return true;
  return calls_.queue().NextArrival() != 0 || (prepared_ && HasJobs(vm()));
}

SessionStatus SessionEngine::Status() {
  if (error_) return SessionStatus::kError;
  if (HasWorkReady()) return SessionStatus::kRunning;
  const CallQueue::Calls& open = calls_.queue().open();
  if (std::any_of(open.begin(), open.end(), IsOut)) return SessionStatus::kFfi;
  return body_ || HasWorkOutstanding() ? SessionStatus::kRunning : SessionStatus::kDone;
}

uint32_t SessionEngine::NextInstruction() {
  if (jump_) return *code_.IndexOf(*jump_);
  if (prepared_) {
    const std::vector<TraceEntry> trace = CaptureTrace(vm());
    if (!trace.empty()) return code_.IndexOf(trace.front());
    if (body_ && last_statement_.code) return code_.IndexOf(last_statement_);
  }
  return code_.IndexOf(JumpTarget{next_chunk_}).value_or(code_.instruction_count());
}

FfiRequest SessionEngine::RequestOf(const CallQueue::Entry& call) const {
  const auto& [id, open] = call;
  return {.id = id,
          .name = options_.host_functions[open.function].name,
          .args_json = open.args_json,
          .blocking = open.blocking(),
          .repeated = open.repeated};
}

SessionRunResult SessionEngine::Outcome(uint64_t fuel_remaining) {
  SessionRunResult result = {.status = replaying() ? SessionStatus::kRunning : Status(),
                             .instruction = NextInstruction(),
                             .fuel_remaining = fuel_remaining};
  if (result.status == SessionStatus::kError) {
    result.error = error_;
  } else if (result.status == SessionStatus::kDone) {
    result.value = value_;
  } else if (HasWorkReady()) {
    result.pause = pause_ == Pause::kNone ? Pause::kFuel : pause_;
  } else {
    result.wake_time_ms = wake_time_ms();
    if (result.status == SessionStatus::kRunning) {
      result.pause = result.wake_time_ms ? Pause::kTimer : Pause::kFuel;
      return result;
    }
    // A blocking call is the last that was made, but may be waiting for its turn.
    const CallQueue::Calls& open = calls_.queue().open();
    const bool blocked = blocking_call_ && IsOut(*open.rbegin());
    result.request =
        RequestOf(blocked ? *open.rbegin() : *std::find_if(open.begin(), open.end(), IsOut));
  }
  return result;
}

std::optional<InspectedValue> SessionEngine::Get(std::string_view name) {
  std::optional<InspectedValue> value;
  if (prepared_) RunErrand([&] { value = Inspector(vm(), !inside_builtin_).Global(name); });
  return value;
}

SessionState SessionEngine::State() {
  SessionState state = {.status = Status(),
                        .instruction = NextInstruction(),
                        .instruction_count = code_.instruction_count(),
                        .usage = usage()};
  for (const CallQueue::Entry& call : calls_.queue().open()) {
    if (IsOut(call)) state.requests.push_back(RequestOf(call));
  }
  if (!prepared_) return state;
  RunErrand([&] {
    Inspector inspector(vm(), !inside_builtin_);
    state.scope = inspector.Globals();
    if (!jump_) DescribeFrames(inspector, state);
  });
  return state;
}

void SessionEngine::DescribeFrames(Inspector& inspector, SessionState& state) {
  std::vector<Frame*> frames;
  std::vector<TraceEntry> calls;
  for (Frame* frame = vm().frame(); frame; frame = frame->caller) {
    if (!frame->callee || ++state.call_stack_depth > kMaxFrames) continue;
    frames.push_back(frame);
    calls.push_back({frame->callee->code, frame->pc});
  }
  if (!frames.empty() && !at_statement_) state.pending = inspector.Temporaries(*frames.front());
  const std::vector<SourceLocation> locations = LocateCalls(calls);
  for (size_t i = 0; i < frames.size(); ++i) {
    state.frames.push_back({.function = CutName(calls[i].code->name),
                            .instruction = code_.IndexOf(calls[i]),
                            .chunk = code_.ChunkOf(calls[i].code),
                            .location = locations[i],
                            .locals = inspector.Locals(*frames[i])});
  }
}

Usage SessionEngine::usage() const {
  Usage usage = Engine::usage();
  // These have limits of their own, and take none of the quota.
  if (!ended_) {
    usage.memory_bytes += host_function_bytes_ + TotalHeldBytes(value_, breakpoints_);
  }
  usage.peak_memory_bytes =
      std::max({usage.peak_memory_bytes, usage.memory_bytes, earlier_peak_bytes_});
  return usage;
}

GcStats SessionEngine::Gc() {
  if (!prepared_) return {};
  GcStats stats = {.bytes_before = vm().heap().used_bytes()};
  if (!inside_builtin_) RunErrand([this] { vm().heap().Collect(); });
  stats.bytes_after = vm().heap().used_bytes();
  return stats;
}

void SessionEngine::LocateFailure(std::span<const TraceEntry> trace, Failure& failure) const {
  LocateInScript(trace, failure);
  for (size_t i = 0; i < trace.size(); ++i) {
    failure.stack[i].location.file = "chunk " + std::to_string(code_.ChunkOf(trace[i].code));
  }
  if (!trace.empty()) failure.location = failure.stack.front().location;
}

}  // namespace sandglass
