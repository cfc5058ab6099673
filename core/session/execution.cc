#include "core/session/execution.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "core/base/labels.h"
#include "core/builtins/json_writer.h"
#include "core/session/engine.h"
#include "core/session/failure_report.h"
#include "core/session/program.h"
#include "core/vm/bytecode.h"
#include "core/vm/promise.h"

namespace sandglass {
namespace {

// A run that holds more gives its memory back over several slices.
constexpr size_t kMaxBytesReleasedAtOnce = size_t{8} << 20;

}  // namespace

class Execution::Impl final : public Engine {
 public:
  Impl(std::shared_ptr<const Program> program, RunOptions options)
      : Engine(std::move(options), program->language() == Language::kSafescript
                                       ? Kind::kSafescript
                                       : Kind::kSandScript),
        program_(std::move(program)) {}
  ~Impl() { Release(nullptr); }

  RunState Run(Pools& pools, Embedder& embedder, uint64_t slice_fuel);
  void Cancel(Pools& pools, Abort reason);
  bool Answer(Reply reply);

  RunState state() const { return state_; }
  bool ended() const override { return state_ == RunState::kDone || state_ == RunState::kFailed; }
  std::string& result_json() { return result_json_; }
  const Failure& failure() const { return *failure_; }

 private:
  enum class Phase : uint8_t { kNew, kAdmitted, kBody, kSettled, kFinished, kReleasing };

  void Admit(Pools& pools);
  void End(Pools& pools);

  void Main() override;
  void StartSandScript();
  void StartSafescript();
  void TakeResult(Value result);
  void Finish();

  void GiveWay() override {
    if (MayGiveWay()) Suspend();
  }
  void LocateFailure(std::span<const TraceEntry> trace, Failure& failure) const override;
  bool MayDeriveFromSecret(const CallRecord& call) const override;

  const std::shared_ptr<const Program> program_;
  RunState state_ = RunState::kRunnable;
  Phase phase_ = Phase::kNew;
  uint32_t function_ = 0;                  // Safescript's entry.
  std::vector<std::string> secret_sinks_;  // Safescript: the labels that a secret reaches.
  std::string result_json_;
};

void Execution::Impl::Admit(Pools& pools) {
  phase_ = Phase::kAdmitted;
  if (std::optional<Failure> refusal = program_->Check(options_)) {
    failure_ = std::move(refusal);
  } else if (!pools.parts().fibers.HasRoomForNewWork()) {
    failure_ = {ErrorCode::kOverloaded, "Too many executions hold a stack. Try again later."};
  }
}

RunState Execution::Impl::Run(Pools& pools, Embedder& embedder, uint64_t slice_fuel) {
  if (ended()) return state_;
  if (phase_ == Phase::kNew) Admit(pools);
  sliced_ = slice_fuel != kWholeRun;
  if (phase_ == Phase::kReleasing) {
    if (!sliced_ || !ReleasePiece(pools)) End(pools);
    return state_;
  }
  const bool ran = !failure_ && RunSlice(pools, embedder, slice_fuel);
  if (failure_ || phase_ == Phase::kFinished) {
    phase_ = Phase::kReleasing;
    state_ = RunState::kRunnable;
    if (!sliced_ || !ran || vm().heap().stats().held_bytes <= kMaxBytesReleasedAtOnce) End(pools);
  } else {
    const bool waiting = ran && (blocking_call_ != 0 || !machine_.suspended());
    state_ = waiting ? RunState::kWaiting : RunState::kRunnable;
  }
  return state_;
}

void Execution::Impl::Cancel(Pools& pools, Abort reason) {
  if (ended()) return;
  if (phase_ != Phase::kReleasing) Interrupt(&pools, std::move(reason));
  End(pools);
}

bool Execution::Impl::Answer(Reply reply) {
  if (ended()) return false;
  // The embedder cannot know yet that the run has failed, so a reply is no fault of its own.
  if (phase_ == Phase::kReleasing) return failure_.has_value();
  return Engine::Answer(std::move(reply));
}

void Execution::Impl::End(Pools& pools) {
  state_ = failure_ ? RunState::kFailed : RunState::kDone;
  if (failure_) std::string().swap(result_json_);
  Release(&pools);
}

void Execution::Impl::Main() {
  if (phase_ == Phase::kAdmitted) {
    phase_ = Phase::kBody;
    kind_ == Kind::kSafescript ? StartSafescript() : StartSandScript();
  }
  while (!failure_) {
    if (body_ && body_->state() != Promise::State::kPending) {
      const Promise* body = std::exchange(body_, nullptr);
      if (body->state() == Promise::State::kRejected) return FailWithThrown(body->outcome());
      TakeResult(body->outcome());
    }
    if (RunJob() || DispatchEvent(phase_ == Phase::kSettled)) continue;
    if (!HasWorkOutstanding()) Finish();
    return;
  }
}

void Execution::Impl::StartSandScript() {
  const Value entry = vm().Load(program_->module());
  vm().DefineGlobal(vm().Key("args"), ParseArguments());
  std::string().swap(options_.args_json);
  for (uint32_t i = 0; i < options_.host_functions.size(); ++i) InstallHostFunction(i);
  body_ = Call(vm(), entry, {}).AsPointer<Promise>();
}

void Execution::Impl::StartSafescript() {
  const Value entry = vm().Load(program_->module());
  const Value arguments = ParseArguments();
  std::string().swap(options_.args_json);
  function_ = *program_->linked().FindFunction(options_.function);
  if (secrets_.present()) {
    secret_sinks_ =
        safescript::SinksOfSecrets((*program_->signatures())[function_], options_.policies);
  }
  const Result<Value> started =
      safescript::Start(vm(), program_->linked(), entry, function_, arguments);
  if (!started.ok()) {
    failure_ = started.failure();
    failure_->message = secrets_.Redact(failure_->message);
    return;
  }
  body_ = DynamicCast<Promise>(*started);
  if (!body_) TakeResult(*started);
}

void Execution::Impl::TakeResult(Value result) {
  phase_ = Phase::kSettled;
  if (kind_ == Kind::kSafescript) {
    result = safescript::Finish(vm(), program_->linked(), function_, result);
  }
  if (WriteHostJson(vm(), result, "result", options_.quotas.result_bytes, result_json_)) {
    flows_.CheckResult(vm());
  }
  other_bytes_ = result_json_.size();
}

void Execution::Impl::Finish() {
  if (phase_ == Phase::kBody) return FailAsNeverSettling();
  if (!FailIfRejectionUnhandled()) phase_ = Phase::kFinished;
}

void Execution::Impl::LocateFailure(std::span<const TraceEntry> trace, Failure& failure) const {
  if (kind_ == Kind::kSandScript) return LocateInScript(trace, failure);
  std::vector<uint32_t> positions;
  for (const TraceEntry& entry : trace) positions.push_back(entry.code->PositionAt(entry.pc).begin);
  program_->linked().Locate(positions, failure);
}

bool Execution::Impl::MayDeriveFromSecret(const CallRecord& call) const {
  if (kind_ == Kind::kSandScript) return true;
  const auto reaches = [&](std::string_view prefix, std::string_view name) {
    const std::string label = std::string(prefix).append(name);
    return std::binary_search(secret_sinks_.begin(), secret_sinks_.end(), label);
  };
  if (call.name != "httpRequest") return reaches(kToolPrefix, call.name);
  // The host comes first in a request, after any subdomain.
  constexpr std::string_view kOpening = R"([{"host":")";
  const size_t end = call.args_json.find('"', kOpening.size());
  if (!call.args_json.starts_with(kOpening) || end == std::string::npos) return true;
  for (size_t start = kOpening.size(); start > 0 && start < end;
       start = call.args_json.find('.', start) + 1) {
    if (reaches(kHostPrefix, absl::AsciiStrToLower(call.args_json.substr(start, end - start))))
      return true;
  }
  return false;
}

Execution::Execution(std::shared_ptr<const Program> program, RunOptions options)
    : impl_(std::make_unique<Impl>(std::move(program), std::move(options))) {}
Execution::Execution(Execution&&) noexcept = default;
Execution& Execution::operator=(Execution&&) noexcept = default;
Execution::~Execution() = default;

RunState Execution::Run(Pools& pools, Embedder& embedder, uint64_t slice_fuel) {
  return impl_->Run(pools, embedder, slice_fuel);
}

bool Execution::Answer(Reply reply) {
  return impl_->Answer(std::move(reply));
}

void Execution::Cancel(Pools& pools, ErrorCode code, std::string message) {
  impl_->Cancel(pools, {code, std::move(message)});
}

RunState Execution::state() const {
  return impl_->state();
}

std::optional<int64_t> Execution::wake_time_ms() const {
  return impl_->wake_time_ms();
}

Usage Execution::usage() const {
  return impl_->usage();
}

std::string& Execution::result_json() {
  return impl_->result_json();
}

const Failure& Execution::failure() const {
  return impl_->failure();
}

std::vector<CallRecord> Execution::CallsMade() const {
  return impl_->CallsMade();
}

}  // namespace sandglass
