// The engine's life on and off its fiber, and how it fails.

#include "core/session/engine.h"

#include <algorithm>
#include <new>
#include <utility>

#include "core/builtins/json_parser.h"
#include "core/session/advice.h"
#include "core/session/failure_report.h"
#include "core/session/report_text.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

constexpr std::string_view kMayDeriveFromSecret = "[redacted] (it may derive from a secret)";

// An Abort puts a program's data in double quotes, as Describe does. The data may hold quotes of
// its own, so all that follows the first one is hidden.
std::string WithoutQuotedData(const std::string& message) {
  const size_t quote = message.find('"');
  if (quote == std::string::npos) return message;
  return message.substr(0, quote).append(kMayDeriveFromSecret);
}

std::vector<JournalEntry> TakeEarlierJournal(RunOptions& options) {
  return options.replay ? std::move(options.replay->journal) : std::vector<JournalEntry>();
}

}  // namespace

Engine::Engine(RunOptions options, Kind kind)
    : options_(std::move(options)),
      kind_(kind),
      journal_(options_.journal, TakeEarlierJournal(options_)),
      calls_(options_, journal_, secrets_, /*keep_arguments=*/kind == Kind::kSession),
      time_(journal_),
      bindings_(options_.host_functions),
      // Safescript's flows are known exactly, and were checked before it started.
      flows_(kind == Kind::kSafescript ? Policies() : options_.policies),
      machine_(*this, options_) {
  BeginJournal();
}

void Engine::BeginJournal() {
  std::vector<Reply> replies;
  if (options_.replay) replies = std::move(options_.replay->replies);
  for (const Reply& reply : replies) AdmitReply(reply, /*bytes_held=*/0);
  if (!calls_.AddRecordedReplies(std::move(replies), journal_.CountCalls())) {
    interruption_ = {ErrorCode::kSnapshot,
                     "The snapshot holds a reply to a call that is not in its journal."};
  } else if (!journal_.replaying()) {
    journal_.Write({.kind = JournalKind::kSeed, .value = options_.random_seed});
  } else if (journal_.next().kind == JournalKind::kSeed) {
    options_.random_seed = journal_.next().value;
    journal_.Advance();
  } else {
    interruption_ = {ErrorCode::kSnapshot, "The snapshot's journal does not start with a seed."};
  }
}

bool Engine::RunSlice(Pools& pools, Embedder& embedder, uint64_t fuel) {
  if (!machine_.has_vm()) machine_.CreateVm();
  embedder_ = &embedder;
  journal_.set_embedder(&embedder);
  if (!interruption_) calls_.Send(embedder);
  machine_.GrantFuel(fuel);
  const bool ran = machine_.Run(&pools, &Task, this);
  embedder_ = nullptr;
  journal_.set_embedder(nullptr);
  return ran;
}

void Engine::Task(void* engine) {
  static_cast<Engine*>(engine)->RunTask();
}

void Engine::RunTask() {
  std::optional<Abort> abort;
  try {
    if (interruption_) throw *interruption_;
    const Completion completion = Attempt(vm(), [this] {
      Main();
      return Value();
    });
    if (completion.threw) FailWithThrown(completion.value);
  } catch (Abort& thrown) {
    abort = std::move(thrown);
  } catch (const std::bad_alloc&) {
    abort = {ErrorCode::kMemory, "The machine is out of memory."};
  } catch (const ScriptException&) {
    abort = {ErrorCode::kRuntime, "The program threw a value that could not be described."};
  } catch (const std::exception& fault) {
    abort = {ErrorCode::kInternal, fault.what()};
  }
  blocking_call_ = 0;
  if (!abort) return;
  if (secrets_.present()) abort->message = WithoutQuotedData(abort->message);
  Fail(abort->code, std::move(abort->message), CaptureTrace(vm()));
  // The frames are on this fiber's stack, which is given away as soon as the task returns.
  vm().AbandonCalls();
}

void Engine::Suspend() {
  machine_.Suspend();
  while (errand_) {
    (*errand_)();
    machine_.Suspend();
  }
  if (interruption_) throw *interruption_;
}

void Engine::Refuel() {
  if (errand_) throw Abort{ErrorCode::kLimit, "The value is too large to inspect."};
  while (vm().fuel() < 0) {
    if (machine_.fuel_used() > options_.quotas.fuel) {
      const std::string suspect = time_.timers().empty() ? "" : " or a timer that is never cleared";
      throw Abort{ErrorCode::kFuel,
                  "The program used all of its " + std::to_string(options_.quotas.fuel) +
                      " units of fuel. Look for an endless loop" + suspect + ", or do less."};
    }
    Suspend();
  }
}

void Engine::RunErrand(const std::function<void()>& errand) {
  const std::function<void()> guarded = [&] {
    try {
      errand();
    } catch (const Abort&) {
      // It ran out of fuel or memory, and its caller makes do with what it has.
    } catch (const ScriptException&) {
      // The same for stack.
    }
  };
  errand_ = &guarded;
  machine_.LendFuel();
  machine_.Run(
      nullptr, [](void* engine) { (*static_cast<Engine*>(engine)->errand_)(); }, this);
  machine_.EndLoan();
  errand_ = nullptr;
}

void Engine::Interrupt(Pools* pools, Abort reason) {
  if (!machine_.suspended()) return Fail(reason.code, std::move(reason.message), {});
  std::optional<Abort> earlier = std::exchange(interruption_, std::move(reason));
  machine_.Run(pools, &Task, this);
  interruption_ = std::move(earlier);
}

bool Engine::ReleasePiece(Pools& pools) {
  return time_.timers().ForgetSome() || calls_.queue().ForgetSome() ||
         machine_.DismantleHeapPiece(pools);
}

void Engine::Release(Pools* pools) {
  if (machine_.suspended()) {
    Interrupt(pools, {ErrorCode::kCancelled, ""});
    failure_.reset();
  }
  body_ = nullptr;
  calls_.queue().Clear();
  time_.Reset();
  bindings_.Clear();
  counted_bytes_ = 0;
  machine_.DestroyVm(pools);
}

Value Engine::ParseArguments() {
  const std::string& json = options_.args_json;
  if (json.empty()) return Object::New(vm());
  if (json.size() > options_.quotas.reply_bytes) {
    throw Abort{ErrorCode::kLimit, "The arguments are longer than " +
                                       std::to_string(options_.quotas.reply_bytes) + " bytes."};
  }
  const Completion parsed = Attempt(vm(), [&] { return ParseHostJson(vm(), json); });
  if (parsed.threw) {
    throw Abort{ErrorCode::kArgument,
                "The arguments are not JSON: " + DescribeThrown(vm(), parsed.value).message};
  }
  const bool found_all = secrets_.Collect(vm(), options_.policies, parsed.value);
  // Safescript's were checked against its signature, and a replay's when the run first began.
  if (!found_all && kind_ != Kind::kSafescript && !options_.replay) {
    CheckSecretNames(options_.policies, json);
  }
  if (flows_.has_flow_rules()) flows_.NoteArguments(vm(), parsed.value);
  return parsed.value;
}

size_t Engine::OutsideBytes() const {
  return calls_.bytes() + time_.timers().bytes() + unfinished_argument_bytes_ + other_bytes_;
}

void Engine::CountOutsideMemory() {
  const size_t bytes = OutsideBytes();
  if (bytes > counted_bytes_) {
    vm().heap().Reserve(bytes - counted_bytes_);
  } else {
    vm().heap().Release(counted_bytes_ - bytes);
  }
  counted_bytes_ = bytes;
}

void Engine::TraceRoots(Tracer& tracer) {
  tracer.Visit(body_);
  calls_.queue().Trace(tracer);
  time_.timers().Trace(tracer);
  bindings_.Trace(tracer);
}

Usage Engine::usage() const {
  Usage usage = {.calls = calls_.queue().last_id(), .log_bytes = log_bytes_};
  machine_.ReportUsage(usage);
  if (ended()) return usage;
  // The heap hears of these only on the fiber, which may not run for a long time.
  usage.memory_bytes += std::max(OutsideBytes(), counted_bytes_) - counted_bytes_;
  usage.memory_bytes += journal_.bytes();
  return usage;
}

std::vector<CallRecord> Engine::CallsMade() const {
  std::vector<CallRecord> records = calls_.history().Records(options_.host_functions);
  if (!secrets_.present()) return records;
  for (CallRecord& record : records) {
    // A name that was cut no longer tells which op was called.
    const bool hidden = record.name.ends_with(kCutMark) || MayDeriveFromSecret(record);
    record.args_json =
        hidden && record.args_json != "[]" ? kRedacted : secrets_.Redact(record.args_json);
    record.reply = hidden && !record.reply.empty() ? kRedacted : secrets_.Redact(record.reply);
  }
  return records;
}

void Engine::Fail(ErrorCode code, std::string message, std::span<const TraceEntry> trace) {
  failure_ = {code, std::move(message)};
  LocateFailure(trace, *failure_);
  if (!secrets_.present()) return;
  failure_->message = secrets_.Redact(failure_->message);
  failure_->source_line = secrets_.Redact(failure_->source_line);
}

void Engine::FailWithThrown(Value thrown, std::string_view preamble) {
  const std::vector<TraceEntry> trace = TraceOf(vm(), thrown);
  auto [name, message, name_is_constant, message_is_constant] = DescribeThrown(vm(), thrown);
  // What a program computes from a secret cannot be recognized, so only fixed text is shown.
  // Safescript's type errors never quote a value.
  if (secrets_.present() && !(kind_ == Kind::kSafescript && name == "TypeError")) {
    if (!message_is_constant) message = kMayDeriveFromSecret;
    if (!name_is_constant) name = "Error";
  }
  if (kind_ != Kind::kSafescript) {
    const std::string advice = secrets_.present() ? "" : AdviceOn(thrown, message, trace);
    if (!advice.empty() && !message.empty()) message += message.ends_with('.') ? " " : ". ";
    message += advice;
    const bool may_lack_await =
        name == "TypeError" || message.find("[object Promise]") != std::string::npos;
    if (may_lack_await && message.find("`await`") == std::string::npos)
      message += MissingAwaitHint();
    if (!name.empty() && !message.empty()) message.insert(0, ": ");
    message.insert(0, name.empty() ? "Uncaught " : name);
  }
  Fail(ErrorCode::kRuntime, std::string(preamble) + message, trace);
  // The earlier run got further than this.
  if (kind_ != Kind::kSession && journal_.replaying()) {
    journal_.FailAsDiverged("the program failed (" + failure_->message + ")");
  }
}

std::string Engine::AdviceOn(Value thrown, std::string_view message,
                             std::span<const TraceEntry> trace) {
  const bool is_about_a_name = !trace.empty() && trace.front().pc == advice_pc_ &&
                               message.find(" is not ") != std::string_view::npos;
  return is_about_a_name ? advice_ : DescribeCauses(vm(), thrown);
}

// Using a promise in place of its value typically gives a TypeError soon after the call.
std::string Engine::MissingAwaitHint() {
  const CallQueue::Calls& open = calls_.queue().open();
  if (open.empty()) return {};
  const OpenCall& call = open.rbegin()->second;
  if (call.blocking() || call.promise->handled()) return {};
  return " (" + options_.host_functions[call.function].name +
         " returns a promise, which needs `await`.)";
}

void Engine::FailAsNeverSettling() {
  Fail(ErrorCode::kRuntime,
       "The program waits for a promise that can never settle: no call or timer is left that could "
       "resolve it.",
       {});
}

void Engine::ReportRejection(Promise* promise, std::string_view preamble) {
  FailWithThrown(promise->outcome(), preamble);
  // A session goes on, and should hear of it only once.
  if (kind_ != Kind::kSession) return;
  promise->Subscribe(vm(), Reaction::New(vm(), [](Vm&, const Reaction&) {}));
}

bool Engine::FailIfRejectionUnhandled() {
  Promise* rejected = FirstUnhandledRejection(vm());
  if (!rejected) return false;
  ReportRejection(rejected, kind_ == Kind::kSafescript ? "" : "Unhandled rejection: ");
  return true;
}

}  // namespace sandglass
