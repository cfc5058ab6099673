// What passes between a program and the world: calls, replies, timers and logs.

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/labels.h"
#include "core/builtins/json_parser.h"
#include "core/builtins/json_writer.h"
#include "core/session/advice.h"
#include "core/session/engine.h"
#include "core/session/failure_report.h"
#include "core/vm/array.h"
#include "core/vm/frame.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

constexpr uint64_t kCallFuel = 20;
constexpr uint64_t kEventFuel = 10;

// An Error that is reported at the call, although it is made when no script is running.
Value NewCallError(Vm& vm, const OpenCall& call) {
  ErrorObject* error = ErrorObject::New(vm, Intrinsic::kError, call.reply.text);
  if (call.trace.empty()) return error;
  Bytes* trace = Bytes::New(vm, call.trace.size() * sizeof(TraceEntry));
  std::memcpy(trace->data(), call.trace.data(), trace->size());
  error->trace = trace;
  return error;
}

}  // namespace

// Writes one call's arguments. A getter or `toJSON` among them may make another call, and while it
// does, the text so far counts as memory.
class Engine::ArgumentWriter {
 public:
  explicit ArgumentWriter(Engine& engine)
      : engine_(engine), outer_(std::exchange(engine.argument_writer_, this)) {
    if (outer_) engine_.unfinished_argument_bytes_ += outer_->json_.size();
  }
  ArgumentWriter(const ArgumentWriter&) = delete;
  ArgumentWriter& operator=(const ArgumentWriter&) = delete;
  ~ArgumentWriter() {
    engine_.argument_writer_ = outer_;
    if (outer_) engine_.unfinished_argument_bytes_ -= outer_->json_.size();
  }

  std::string Write(std::span<const Value> arguments) {
    if (outer_) engine_.CountOutsideMemory();
    engine_.vm().Charge(kCallFuel + arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (i > 0) json_ += ',';
      const std::string name = "arguments[" + std::to_string(i) + "]";
      const size_t max_bytes = engine_.options_.quotas.result_bytes;
      if (!WriteHostJson(engine_.vm(), arguments[i], name, max_bytes, json_)) json_ += "null";
    }
    json_ += ']';
    return std::move(json_);
  }

 private:
  Engine& engine_;
  ArgumentWriter* const outer_;
  std::string json_ = "[";
};

void Engine::InstallHostFunction(uint32_t index) {
  bindings_.Install(vm(), index, &CallHostFunction);
}

Value Engine::CallHostFunction(Vm& vm, const Arguments& args) {
  return static_cast<Engine&>(vm.host()).MakeCall(args.callee->capture(0).AsInt(), args.From(0));
}

Promise* Engine::StartCall(std::string_view name, std::span<const Value> arguments) {
  std::vector<HostFunction>& functions = options_.host_functions;
  const size_t index = std::find_if(functions.begin(), functions.end(),
                                    [&](const HostFunction& each) { return each.name == name; }) -
                       functions.begin();
  if (index == functions.size()) functions.push_back({std::string(name)});
  functions[index].returns_promise = true;
  return MakeCall(index, arguments).AsPointer<Promise>();
}

Value Engine::MakeCall(uint32_t function, std::span<const Value> arguments) {
  OpenCall call = {.function = function, .args_json = ArgumentWriter(*this).Write(arguments)};
  CheckCallIsAllowed(function);
  if (secrets_.present()) secrets_.PayForPreviews(vm());
  if (journal_.active()) {
    call.digest = DigestOfCall(vm(), options_.host_functions[function].name, call.args_json);
  }
  BeforeEffect();
  Promise* promise =
      options_.host_functions[function].returns_promise ? Promise::New(vm()) : nullptr;
  call.promise = promise;
  call.hold_until_ms = time_.HoldForCall();
  if (promise) call.trace = CaptureTrace(vm());
  const uint64_t id = calls_.Make(std::move(call));
  SendCalls();
  CountOutsideMemory();
  return promise ? promise : AwaitBlockingReply(id);
}

void Engine::CheckCallIsAllowed(uint32_t function) {
  const uint64_t max_calls = options_.quotas.calls_in_flight > 0 ? options_.quotas.calls : 0;
  if (calls_.queue().last_id() >= max_calls) {
    throw Abort{ErrorCode::kLimit,
                "The program may make at most " + std::to_string(max_calls) + " host calls."};
  }
  flows_.CheckCall(vm(), options_.host_functions[function].name);
}

void Engine::WaitUntilAnswered(uint64_t id) {
  blocking_call_ = id;
  for (BeforeEffect(); !journal_.replaying(); BeforeEffect()) {
    SendCalls();
    if (calls_.queue().Find(id)->stage == OpenCall::Stage::kAnswered) break;
    Suspend();
  }
  blocking_call_ = 0;
}

Value Engine::AwaitBlockingReply(uint64_t id) {
  do {
    WaitUntilAnswered(id);
  } while (calls_.DigestReply(vm(), id));
  const OpenCall call = calls_.Take(id);
  const Value value = ReceiveReply(call);
  if (call.reply.is_error) Throw(vm(), value);
  return value;
}

bool Engine::Answer(Reply reply) {
  if (!calls_.AwaitsReply(reply.call_id)) return false;
  if (!AdmitReply(reply, calls_.bytes())) std::string().swap(reply.text);
  calls_.Answer(std::move(reply));
  return true;
}

// Replies can be counted properly only on the fiber, and must not pile up until then. One that does
// not fit ends the run.
bool Engine::AdmitReply(const Reply& reply, size_t bytes_held) {
  const auto refuse = [&](ErrorCode code, std::string_view quota, uint64_t bytes) {
    interruption_ = {code, "The reply to call " + std::to_string(reply.call_id) +
                               " does not fit in " + std::string(quota) + " of " +
                               std::to_string(bytes) + " bytes. Ask for less at a time."};
    return false;
  };
  const Quotas& quotas = options_.quotas;
  if (reply.text.size() > quotas.reply_bytes) {
    return refuse(ErrorCode::kLimit, "the limit", quotas.reply_bytes);
  }
  if (bytes_held + reply.text.size() > quotas.memory_bytes) {
    return refuse(ErrorCode::kMemory, "the memory quota", quotas.memory_bytes);
  }
  return true;
}

// The embedder may answer at once, and with a reply that ends the run.
void Engine::SendCalls() {
  calls_.Send(*embedder_);
  if (interruption_) throw *interruption_;
}

Value Engine::ReceiveReply(const OpenCall& call) {
  flows_.NoteSource(vm(), kToolPrefix, options_.host_functions[call.function].name);
  time_.NoteDelay(*embedder_);
  vm().Charge(kEventFuel);
  if (call.reply.is_error) return NewCallError(vm(), call);
  if (call.reply.text.empty()) return {};
  const Completion parsed = Attempt(vm(), [&] { return ParseHostJson(vm(), call.reply.text); });
  if (!parsed.threw) return parsed.value;
  throw Abort{ErrorCode::kArgument,
              "The reply to call " + std::to_string(call.reply.call_id) + " (" +
                  options_.host_functions[call.function].name +
                  ") is not JSON: " + DescribeThrown(vm(), parsed.value).message};
}

// A long reply takes two turns of the event loop, of which the first only digests it.
void Engine::DeliverReply(uint64_t id) {
  if (calls_.DigestReply(vm(), id)) return;
  const OpenCall call = calls_.Take(id);
  const Value value = ReceiveReply(call);
  call.reply.is_error ? call.promise->Reject(vm(), value) : call.promise->Resolve(vm(), value);
}

void Engine::RunTimer(Array* call) {
  vm().Charge(kEventFuel);
  Call(vm(), call->data()[0], {}, call->elements().subspan(1));
}

bool Engine::RunJob() {
  if (!HasJobs(vm())) {
    // Whether or not the run now has to wait, so that its memory does not depend on timing.
    machine_.ReleaseStacks();
    return false;
  }
  RunNextJob(vm());
  return true;
}

bool Engine::DispatchEvent(bool settled) {
  CountOutsideMemory();
  const bool may_jump = settled && calls_.queue().open().empty();
  if (journal_.replaying()) {
    if (journal_.next().kind == JournalKind::kReply) {
      DeliverReply(journal_.next().subject);
    } else if (journal_.next().kind == JournalKind::kTimer) {
      RunTimer(time_.TakeJournalledTimer(may_jump));
    } else {
      journal_.FailAsDiverged("the program has nothing to do");
    }
    return true;
  }
  SendCalls();
  if (const uint64_t id = time_.HasOverdueTimer() ? 0 : calls_.queue().NextArrival()) {
    DeliverReply(id);
    return true;
  }
  Array* call = time_.TakeDueTimer(*embedder_, may_jump);
  call ? RunTimer(call) : time_.JournalLastReading();
  return call != nullptr;
}

std::optional<int64_t> Engine::wake_time_ms() {
  const std::optional<int64_t> held = calls_.held_until_ms();
  const std::optional<int64_t> due = blocking_call_ ? std::nullopt : time_.next_due_ms();
  if (held && due) return std::min(held, due);
  return held ? held : due;
}

void Engine::Log(LogLevel level, std::string_view text) {
  vm().Charge(kEventFuel);
  const bool fits = text.size() < options_.quotas.log_bytes - log_bytes_;
  const std::string redacted = fits && secrets_.present() ? secrets_.PayAndRedact(vm(), text) : "";
  BeforeEffect();
  if (!fits) {
    throw Abort{ErrorCode::kLimit, "The program may log at most " +
                                       std::to_string(options_.quotas.log_bytes) + " bytes."};
  }
  log_bytes_ += text.size() + 1;
  if (journal_.replaying()) {
    if (journal_.next().kind != JournalKind::kLog) journal_.FailAsDiverged("the program logged");
    return journal_.Advance();
  }
  SendCalls();  // Those that a replay held back come first.
  journal_.Write({JournalKind::kLog});
  embedder_->OnLog(level, secrets_.present() ? redacted : text);
}

String* Engine::RedactForLog(String* text) {
  if (!secrets_.present()) return text;
  const std::string original = text->ToUtf8(vm());
  const std::string redacted = secrets_.PayAndRedact(vm(), original);
  return redacted == original ? text : String::FromUtf8(vm(), redacted);
}

double Engine::Now() {
  flows_.NoteSource(vm(), kEnvPrefix, kClockName);
  BeforeClockReading();
  return static_cast<double>(time_.Read(*embedder_));
}

uint64_t Engine::RandomSeed() {
  flows_.NoteSource(vm(), kEnvPrefix, kRandomnessName);
  return options_.random_seed;
}

uint32_t Engine::StartTimer(Array* call, uint32_t delay_ms, bool repeats) {
  BeforeClockReading();
  const uint32_t id = time_.StartTimer(*embedder_, call, delay_ms, repeats);
  CountOutsideMemory();
  return id;
}

void Engine::ClearTimer(uint32_t id) {
  time_.timers().Remove(id);
}

std::string Engine::Hint(Value base, std::string_view name) {
  if (kind_ == Kind::kSafescript) return {};
  std::string hint = bindings_.Hint(vm(), base, name);
  advice_ = hint.empty() ? AdviceOnMissing(vm(), base, name) : "";
  advice_pc_ = vm().frame() != nullptr ? vm().frame()->pc : nullptr;
  return hint;
}

}  // namespace sandglass
