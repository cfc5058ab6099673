#include "server/service/to_wire.h"

#include <algorithm>
#include <limits>
#include <string>

namespace sandglass::server {
namespace {

using google::protobuf::RepeatedPtrField;

// The snapshot format fixes these numbers on both sides.
static_assert(static_cast<int>(JournalKind::kSetInstruction) == v1::JournalKind_MAX);

void Write(const std::vector<std::string>& strings, RepeatedPtrField<std::string>* out) {
  out->Add(strings.begin(), strings.end());
}

void Write(const SourceLocation& location, v1::SourceLocation* out) {
  out->set_file(location.file);
  out->set_line(location.line);
  out->set_column(location.column);
}

void Write(const FfiRequest& request, v1::Call* out) {
  server::Write(HostCall{.id = request.id,
                         .name = request.name,
                         .args_json = request.args_json,
                         .blocking = request.blocking,
                         .repeated = request.repeated},
                out);
}

void Write(const std::vector<Variable>& variables, RepeatedPtrField<v1::Variable>* out) {
  for (const Variable& variable : variables) {
    v1::Variable* written = out->Add();
    written->set_name(variable.name);
    server::Write(variable.value, written->mutable_value());
  }
}

v1::CallOutcome ToWire(CallRecord::Outcome outcome) {
  switch (outcome) {
    case CallRecord::Outcome::kUnanswered:
      return v1::CALL_OUTCOME_UNANSWERED;
    case CallRecord::Outcome::kValue:
      return v1::CALL_OUTCOME_RETURNED;
    case CallRecord::Outcome::kError:
      return v1::CALL_OUTCOME_THREW;
  }
  return v1::CALL_OUTCOME_UNSPECIFIED;
}

v1::LogLevel ToWire(LogLevel level) {
  switch (level) {
    case LogLevel::kLog:
      break;
    case LogLevel::kInfo:
      return v1::LOG_LEVEL_INFO;
    case LogLevel::kWarn:
      return v1::LOG_LEVEL_WARN;
    case LogLevel::kError:
      return v1::LOG_LEVEL_ERROR;
    case LogLevel::kDebug:
      return v1::LOG_LEVEL_DEBUG;
  }
  return v1::LOG_LEVEL_UNSPECIFIED;
}

v1::SessionStatus ToWire(SessionStatus status) {
  switch (status) {
    case SessionStatus::kDone:
      return v1::SESSION_STATUS_DONE;
    case SessionStatus::kRunning:
      return v1::SESSION_STATUS_RUNNING;
    case SessionStatus::kFfi:
      return v1::SESSION_STATUS_FFI;
    case SessionStatus::kError:
      return v1::SESSION_STATUS_ERROR;
  }
  return v1::SESSION_STATUS_UNSPECIFIED;
}

v1::PauseReason ToWire(Pause pause) {
  switch (pause) {
    case Pause::kNone:
      break;
    case Pause::kFuel:
      return v1::PAUSE_REASON_FUEL;
    case Pause::kBreakpoint:
      return v1::PAUSE_REASON_BREAKPOINT;
    case Pause::kStep:
      return v1::PAUSE_REASON_STEP;
    case Pause::kTimer:
      return v1::PAUSE_REASON_TIMER;
  }
  return v1::PAUSE_REASON_UNSPECIFIED;
}

}  // namespace

void Write(const Failure& failure, v1::Failure* out) {
  out->mutable_code()->assign(ErrorCodeName(failure.code));
  out->set_message(failure.message);
  if (failure.location.line != 0) Write(failure.location, out->mutable_location());
  out->set_source_line(failure.source_line);
  for (const StackEntry& entry : failure.stack) {
    v1::StackEntry* written = out->add_stack();
    written->set_function(entry.function);
    Write(entry.location, written->mutable_location());
  }
}

void Write(const Refusal& refusal, v1::Failure* out) {
  Write(refusal.failure(), out);
  out->set_retryable(true);
  out->set_retry_after_ms(
      std::min<uint64_t>(WholeMs(refusal.retry_after), std::numeric_limits<uint32_t>::max()));
}

void Write(const Usage& usage, v1::Usage* out) {
  out->set_fuel(usage.fuel);
  out->set_memory_bytes(usage.peak_memory_bytes);
  out->set_calls(usage.calls);
}

void Write(const CallRecord& record, v1::CallRecord* out) {
  out->set_call_id(record.id);
  out->set_name(record.name);
  out->set_args_preview(record.args_json);
  out->set_outcome(ToWire(record.outcome));
  out->set_reply_preview(record.reply);
}

void Write(const HostCall& call, v1::Call* out) {
  out->set_call_id(call.id);
  out->set_name(call.name.data(), call.name.size());
  out->set_args_json(call.args_json.data(), call.args_json.size());
  out->set_blocking(call.blocking);
  out->set_repeated(call.repeated);
}

void Write(const Reply& reply, v1::Reply* out) {
  out->set_call_id(reply.call_id);
  if (reply.is_error) {
    out->set_error(reply.text);
  } else {
    out->set_value_json(reply.text);
  }
}

void Write(const JournalEntry& entry, v1::JournalEntry* out) {
  out->set_kind(static_cast<v1::JournalKind>(entry.kind));
  out->set_subject(entry.subject);
  out->set_value(entry.value);
  if (!entry.text.empty()) out->set_text(entry.text);
}

void Write(LogLevel level, std::string_view text, v1::Log* out) {
  out->set_level(ToWire(level));
  out->set_text(text.data(), text.size());
}

void Write(const safescript::Signature& signature, v1::SafescriptSignature* out) {
  out->set_name(signature.name);
  for (const safescript::Parameter& parameter : signature.params) {
    v1::Parameter* written = out->add_params();
    written->set_name(parameter.name);
    written->set_type_json(parameter.type_json);
    written->set_default_json(parameter.default_json);
    written->set_declared(parameter.declared);
  }
  out->set_return_type_json(signature.return_type_json);
  Write(signature.hosts, out->mutable_hosts());
  Write(signature.hosts_with_subdomains, out->mutable_hosts_with_subdomains());
  Write(signature.env_reads, out->mutable_env_reads());
  Write(signature.tools, out->mutable_tools());
  for (const safescript::Flow& flow : signature.data_flow) {
    v1::SinkSources* written = out->add_data_flow();
    written->set_sink(flow.sink);
    Write(flow.sources, written->mutable_sources());
  }
  out->set_memory_bytes(signature.memory_bytes);
  out->set_runtime_ms(signature.runtime_ms);
  out->set_disk_bytes(signature.disk_bytes);
  out->set_complexity(signature.complexity);
  out->set_max_host_calls(signature.max_host_calls);
  out->set_json(safescript::ToJson(signature));
}

void Write(const sandscript::ScriptSignature& signature, v1::SandscriptSignature* out) {
  Write(signature.host_functions, out->mutable_host_functions());
  out->set_reads_clock(signature.reads_clock);
  out->set_draws_randomness(signature.draws_randomness);
  for (const Failure& warning : signature.warnings) Write(warning, out->add_warnings());
}

void Write(const ParseResult& result, v1::ParseResult* out) {
  out->set_chunk(result.chunk);
  out->set_start_index(result.start_index);
  out->set_instructions(result.instructions);
}

void Write(const SessionRunResult& result, int64_t now_ms, v1::RunResult* out) {
  out->set_status(ToWire(result.status));
  out->set_pause(ToWire(result.pause));
  out->set_instruction(result.instruction);
  out->set_fuel_remaining(result.fuel_remaining);
  if (result.request) Write(*result.request, out->mutable_request());
  if (result.error) Write(*result.error, out->mutable_error());
  if (result.wake_time_ms) out->set_wake_after_ms(std::max(*result.wake_time_ms, now_ms) - now_ms);
  out->set_value_text(result.value);
}

void Write(const GcStats& stats, v1::GcStats* out) {
  out->set_bytes_before(stats.bytes_before);
  out->set_bytes_after(stats.bytes_after);
}

void Write(const InspectedValue& value, v1::InspectedValue* out) {
  out->set_type(value.type);
  out->set_json(value.json);
  out->set_text(value.text);
}

void Write(const SessionState& state, v1::SessionState* out) {
  out->set_status(ToWire(state.status));
  out->set_instruction(state.instruction);
  out->set_instruction_count(state.instruction_count);
  Write(state.scope, out->mutable_scope());
  for (const InspectedValue& value : state.pending) Write(value, out->add_pending());
  out->set_call_stack_depth(state.call_stack_depth);
  for (const DebugFrame& frame : state.frames) {
    v1::DebugFrame* written = out->add_frames();
    written->set_function(frame.function);
    written->set_instruction(frame.instruction);
    written->set_chunk(frame.chunk);
    Write(frame.location, written->mutable_location());
    Write(frame.locals, written->mutable_locals());
  }
  for (const FfiRequest& request : state.requests) Write(request, out->add_requests());
  Write(state.usage, out->mutable_usage());
  out->set_memory_bytes(state.usage.memory_bytes);
}

void Write(uint32_t index, const InstructionInfo& instruction, v1::Instruction* out) {
  out->set_index(index);
  out->set_opcode(instruction.opcode);
  Write(instruction.operands, out->mutable_operands());
  out->set_text(instruction.text);
  out->set_function(instruction.function);
  out->mutable_source()->set_chunk(instruction.chunk);
  out->mutable_source()->set_start(instruction.source_start);
  out->mutable_source()->set_end(instruction.source_end);
  out->set_line(instruction.line);
  out->set_is_jump_target(instruction.is_jump_target);
}

void ConcealIfInternal(Failure& failure, Worker& worker, Observer& observer) {
  if (failure.code != ErrorCode::kInternal) return;
  const std::string reference = std::to_string(worker.NextSeed());
  observer.OnInternalError(reference, failure.message);
  failure.message = "Sandglass has a fault. The server's log has it as " + reference + ".";
}

}  // namespace sandglass::server
