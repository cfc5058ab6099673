#include "core/session/host_calls.h"

#include <string>
#include <utility>

#include "core/vm/long_work.h"

namespace sandglass {

HostCalls::HostCalls(const RunOptions& options, JournalKeeper& journal, const Secrets& secrets,
                     bool keep_arguments)
    : options_(options),
      journal_(journal),
      keep_arguments_(keep_arguments),
      queue_(options.quotas.calls_in_flight),
      history_(secrets) {}

bool HostCalls::AddRecordedReplies(std::vector<Reply> replies, uint64_t journalled_calls) {
  journalled_calls_ = journalled_calls;
  for (Reply& reply : replies) {
    if (reply.call_id == 0 || reply.call_id > journalled_calls) return false;
    if (AwaitsReply(reply.call_id)) KeepEarly({std::move(reply), /*is_recorded=*/true});
  }
  return true;
}

uint64_t HostCalls::Make(OpenCall call) {
  const uint64_t id = queue_.last_id() + 1;
  const std::string& name = options_.host_functions[call.function].name;
  if (journal_.active()) {
    const JournalEntry entry = {JournalKind::kCall, id, call.digest};
    call.repeated = journal_.replaying();
    if (!call.repeated) {
      journal_.Write(entry);
    } else if (journal_.next() == entry) {
      journal_.Advance();
    } else {
      const bool same_id = journal_.next().kind == entry.kind && journal_.next().subject == id;
      journal_.FailAsDiverged("the program called " + name +
                              (same_id ? ", which is not that call's name and arguments" : ""));
    }
  }
  history_.AddCall(call.function, call.args_json);
  if (call.repeated) history_.MarkSent(id);
  queue_.Add(std::move(call));
  if (auto early = early_replies_.extract(id)) {
    OpenCall& answered = *queue_.Find(id);
    early_bytes_ -= early.mapped().counted_bytes();
    answered.reply_is_recorded = early.mapped().is_recorded;
    queue_.DropArguments(answered);
    MarkAnswered(answered, std::move(early.mapped().reply));
  }
  return id;
}

void HostCalls::Send(Embedder& embedder) {
  if (journal_.replaying()) return;
  while (CallQueue::Entry* next = queue_.NextToSend()) {
    auto& [id, call] = *next;
    if (call.hold_until_ms && embedder.NowMs() < *call.hold_until_ms) return;
    queue_.MarkSent(call);
    history_.MarkSent(id);
    embedder.OnCall({.id = id,
                     .name = options_.host_functions[call.function].name,
                     .args_json = call.args_json,
                     .blocking = call.blocking(),
                     .repeated = call.repeated});
    if (!keep_arguments_) queue_.DropArguments(call);
  }
}

std::optional<int64_t> HostCalls::held_until_ms() {
  const CallQueue::Entry* next = queue_.NextToSend();
  return next ? next->second.hold_until_ms : std::nullopt;
}

bool HostCalls::AwaitsReply(uint64_t id) {
  // The host may have had a journalled call from the earlier run, and need not wait for it again.
  if (id > queue_.last_id()) return id <= journalled_calls_ && !early_replies_.contains(id);
  const OpenCall* call = queue_.Find(id);
  if (!call || call->stage == OpenCall::Stage::kAnswered) return false;
  return call->stage == OpenCall::Stage::kSent || call->repeated;
}

void HostCalls::Answer(Reply reply) {
  const uint64_t id = reply.call_id;
  OpenCall* call = queue_.Find(id);
  if (!call) return KeepEarly({std::move(reply), /*is_recorded=*/false});
  if (!call->blocking()) queue_.NoteArrival(id);
  MarkAnswered(*call, std::move(reply));
}

void HostCalls::KeepEarly(EarlyReply early) {
  const uint64_t id = early.reply.call_id;
  queue_.NoteArrival(id);
  early_bytes_ += early.counted_bytes();
  early_replies_.emplace(id, std::move(early));
}

void HostCalls::MarkAnswered(OpenCall& call, Reply reply) {
  history_.AddReply(reply);
  queue_.MarkAnswered(call, std::move(reply));
}

bool HostCalls::DigestReply(Vm& vm, uint64_t id) {
  if (!journal_.active()) return false;
  OpenCall* call = queue_.Find(id);
  if (!call || call->stage != OpenCall::Stage::kAnswered || call->reply_digest) return false;
  call->reply_digest = DigestOfReply(vm, call->reply);
  return call->reply.text.size() > kUnitsPerPiece;
}

OpenCall HostCalls::Take(uint64_t id) {
  const OpenCall* call = queue_.Find(id);
  if (journal_.replaying()) {
    const JournalEntry& entry = journal_.next();
    if (entry.kind != JournalKind::kReply || entry.subject != id) {
      journal_.FailAsDiverged("the program waits for call " + std::to_string(id));
    }
    if (!call) journal_.FailAsDiverged("that call is not open");
    if (call->stage != OpenCall::Stage::kAnswered) {
      journal_.FailAsDiverged("the snapshot lacks that reply");
    }
    if (entry.value != call->reply_digest) {
      journal_.FailAsDiverged("the snapshot holds a different reply");
    }
    journal_.Advance();
  } else if (journal_.active()) {
    journal_.Write({JournalKind::kReply, id, call->reply_digest.value()});
  }
  return queue_.Remove(id);
}

}  // namespace sandglass
