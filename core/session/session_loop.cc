// What a session does on its fiber.

#include <algorithm>
#include <utility>

#include "core/builtins/inspect.h"
#include "core/session/report_text.h"
#include "core/session/session_engine.h"
#include "core/vm/frame.h"
#include "core/vm/promise.h"

namespace sandglass {

void SessionEngine::Main() {
  if (!prepared_) {
    vm().lexicals();
    vm().DefineGlobal(vm().Key("args"), ParseArguments());
    for (uint32_t i = 0; i < options_.host_functions.size(); ++i) new_bindings_.insert(i);
    prepared_ = true;
  }
  for (bool more = true; more;) {
    bool abandoned = false;
    try {
      more = TakeTurn();
    } catch (const Abandon&) {
      abandoned = true;
    }
    if (abandoned) vm().AbandonCalls();
  }
}

// One step of the event loop. False if there is nothing more to do for now.
bool SessionEngine::TakeTurn() {
  starting_chunk_ = false;
  blocking_call_ = 0;
  landing_.reset();
  if (!SettleBody()) return false;
  if (RunJob()) return true;
  if (!jump_ && !HasWorkOutstanding()) {
    if (std::exchange(body_, nullptr)) FailAsNeverSettling();
    if (failure_ || FailIfRejectionUnhandled()) return false;
  }
  command_due_ = CommandIsDue(Checkpoint::kOther);
  if (command_due_) return false;

  InstallNewBindings();
  if (jump_) {
    calls_.queue().Clear();
    time_.timers().Clear();
    StartChunk(*std::exchange(jump_, std::nullopt));
  } else if (!body_ && next_chunk_ < code_.chunk_count()) {
    StartChunk({next_chunk_});
  } else {
    return DispatchEvent(/*settled=*/false);
  }
  return true;
}

// False if the chunk has thrown.
bool SessionEngine::SettleBody() {
  if (!body_ || body_->state() == Promise::State::kPending) return true;
  Promise* body = std::exchange(body_, nullptr);
  if (body->state() == Promise::State::kRejected) {
    ReportRejection(body);
    return false;
  }
  if (!body->outcome().IsUndefined()) {
    value_ = CutText(Inspect(vm(), body->outcome()), kMaxShownValueBytes);
  }
  return true;
}

void SessionEngine::StartChunk(const JumpTarget& target) {
  body_ = nullptr;
  value_.clear();
  next_chunk_ = target.chunk + 1;
  time_.NoteDelay(*embedder_);
  const Value entry = code_.Load(vm(), target.chunk);
  other_bytes_ = code_.bytes();
  CountOutsideMemory();

  if (target.position) landing_ = code_.IndexOf(target);
  starting_chunk_ = true;
  body_ = Call(vm(), entry, {}).AsPointer<Promise>();
}

void SessionEngine::InstallNewBindings() {
  while (!new_bindings_.empty()) {
    InstallHostFunction(new_bindings_.extract(new_bindings_.begin()).value());
  }
}

// A chunk that was given up while it awaited something must not carry on when that arrives.
bool SessionEngine::IsAbandonedBody(Frame& frame) const {
  const FunctionCode* code = frame.callee->code;
  return code == &code->module->entry() && !starting_chunk_ &&
         Coroutine::Of(&frame)->promise != body_;
}

void SessionEngine::BeforeStatement(uint32_t source_position) {
  Frame& frame = *vm().frame();
  if (landing_) {
    frame.pc = code_.AddressOf(frame.callee->code, *std::exchange(landing_, std::nullopt));
    return;
  }
  if (IsAbandonedBody(frame)) throw Abandon();
  ++statements_;
  last_statement_ = {frame.callee->code, frame.pc};
  at_statement_ = true;
  error_.reset();
  if (!jump_ && !CommandIsDue(Checkpoint::kStatement)) {
    pause_ = ReasonToPause(source_position);
    if (pause_ != Pause::kNone) Suspend();
  }
  AwaitCommands(Checkpoint::kStatement);
  at_statement_ = false;
  if (jump_) throw Abandon();
  InstallNewBindings();
}

Pause SessionEngine::ReasonToPause(uint32_t source_position) {
  if (!journal_.replaying()) {
    const Frame& frame = *vm().frame();
    if (!breakpoints_.empty()) {
      const uint32_t chunk = code_.ChunkOf(frame.callee->code);
      const std::pair place = {chunk, code_.LineOf(chunk, source_position)};
      if (std::binary_search(breakpoints_.begin(), breakpoints_.end(), place)) {
        return Pause::kBreakpoint;
      }
    }
    if (step_ == StepMode::kInto || (step_ == StepMode::kOver && frame.depth <= step_depth_) ||
        (step_ == StepMode::kOut && frame.depth < step_depth_)) {
      return Pause::kStep;
    }
  }
  return machine_.fuel_used() > pause_at_fuel_ ? Pause::kFuel : Pause::kNone;
}

void SessionEngine::BeforeEffect() {
  AwaitCommands(Checkpoint::kOther);
  if (jump_) throw Abandon();
}

bool SessionEngine::CommandIsDue(Checkpoint checkpoint) const {
  if (!journal_.replaying() || journal_.next().kind < JournalKind::kParse) return false;
  const Position due = {journal_.next().subject, journal_.next().value};
  return checkpoint == Checkpoint::kOther ? due.first <= statements_ : due <= position();
}

void SessionEngine::AwaitCommands(Checkpoint checkpoint) {
  while (CommandIsDue(checkpoint)) {
    command_due_ = true;
    Suspend();
  }
}

void SessionEngine::Refuel() {
  // An inspection that runs out of fuel comes here too, and must leave no trace.
  if (is_running_errand()) return Engine::Refuel();
  inside_builtin_ = true;
  Engine::Refuel();
  inside_builtin_ = false;
}

void SessionEngine::GiveWay() {
  if (!MayGiveWay()) return;
  inside_builtin_ = true;
  Suspend();
  inside_builtin_ = false;
}

void SessionEngine::TraceRoots(Tracer& tracer) {
  Engine::TraceRoots(tracer);
  code_.Trace(tracer);
}

}  // namespace sandglass
