// Writes the core's types into the protocol's messages.

#pragma once

#include <vector>

#include "core/session/program.h"
#include "core/session/session.h"
#include "sandglass/v1/executor.pb.h"
#include "server/service/tenant.h"

namespace sandglass::server {

void Write(const Failure& failure, v1::Failure* out);
void Write(const Refusal& refusal, v1::Failure* out);
void Write(const Usage& usage, v1::Usage* out);
void Write(const CallRecord& record, v1::CallRecord* out);
void Write(const HostCall& call, v1::Call* out);
void Write(const Reply& reply, v1::Reply* out);
void Write(const JournalEntry& entry, v1::JournalEntry* out);
void Write(LogLevel level, std::string_view text, v1::Log* out);

void Write(const safescript::Signature& signature, v1::SafescriptSignature* out);
void Write(const sandscript::ScriptSignature& signature, v1::SandscriptSignature* out);

void Write(const ParseResult& result, v1::ParseResult* out);
void Write(const SessionRunResult& result, int64_t now_ms, v1::RunResult* out);
void Write(const GcStats& stats, v1::GcStats* out);
void Write(const InspectedValue& value, v1::InspectedValue* out);
void Write(const SessionState& state, v1::SessionState* out);
void Write(uint32_t index, const InstructionInfo& instruction, v1::Instruction* out);

// If `failure` is a fault of ours, reports it, and leaves the tenant only a reference to it.
void ConcealIfInternal(Failure& failure, Worker& worker, Observer& observer);

}  // namespace sandglass::server
