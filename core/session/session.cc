#include "core/session/session.h"

#include <utility>

#include "core/session/session_engine.h"

namespace sandglass {

std::string_view FfiRequest::name_space() const {
  return NamespaceOf(name);
}

std::string_view FfiRequest::method() const {
  return LastPartOf(name);
}

Session::Session(RunOptions options)
    : engine_(std::make_unique<SessionEngine>(std::move(options))) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Result<ParseResult> Session::Parse(std::string_view source) {
  return engine_->Parse(source);
}

SessionRunResult Session::Run(Pools& pools, Embedder& embedder, uint64_t fuel, StepMode step) {
  return engine_->Run(pools, embedder, fuel, step);
}

std::optional<Failure> Session::BindFfi(HostFunction function, FfiFunction implementation) {
  return engine_->BindFfi(std::move(function), std::move(implementation));
}

bool Session::ResumeWithFfiResult(std::string json) {
  return Answer({.call_id = engine_->last_request(), .text = std::move(json)});
}

bool Session::ResumeWithFfiError(std::string message) {
  return Answer({.call_id = engine_->last_request(), .is_error = true, .text = std::move(message)});
}

bool Session::Answer(Reply reply) {
  return !ended() && engine_->Answer(std::move(reply));
}

std::optional<InspectedValue> Session::Get(std::string_view name) {
  return engine_->Get(name);
}

SessionState Session::State() {
  return engine_->State();
}

void Session::Reset() {
  engine_->Reset(/*discard_code=*/false);
}

void Session::ResetCode() {
  engine_->Reset(/*discard_code=*/true);
}

GcStats Session::Gc() {
  return engine_->Gc();
}

std::optional<InstructionInfo> Session::Instruction(uint32_t index) const {
  return engine_->code().Instruction(index);
}

std::vector<uint32_t> Session::InstructionsForRange(uint32_t start, uint32_t end,
                                                    uint32_t chunk) const {
  return engine_->code().InstructionsForRange(chunk, start, end);
}

std::optional<Failure> Session::SetInstruction(uint32_t index) {
  return engine_->SetInstruction(index);
}

std::optional<Failure> Session::SetBreakpoints(const std::vector<Breakpoint>& breakpoints) {
  return engine_->SetBreakpoints(breakpoints);
}

void Session::FlushJournal(Embedder& embedder) {
  engine_->FlushJournal(embedder);
}

bool Session::replaying() const {
  return engine_->replaying();
}

size_t Session::source_bytes_to_compile() const {
  return engine_->code().unloaded_source_bytes();
}

void Session::Cancel(Pools& pools, ErrorCode code, std::string message) {
  engine_->Cancel(&pools, {code, std::move(message)});
}

bool Session::ended() const {
  return engine_->ended();
}

Usage Session::usage() const {
  return engine_->usage();
}

std::vector<CallRecord> Session::CallsMade() const {
  return engine_->CallsMade();
}

}  // namespace sandglass
