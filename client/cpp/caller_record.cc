#include "client/cpp/caller_record.h"

#include <google/protobuf/unknown_field_set.h>

#include <utility>

namespace sandglass::client {
namespace {

v1::Snapshot AdditionOf(v1::RecordedCall call) {
  v1::CallerRecord record;
  *record.add_calls() = std::move(call);
  v1::Snapshot addition;
  addition.ParseFromString(record.SerializeAsString());
  return addition;
}

}  // namespace

CallerRecordKeeper::CallerRecordKeeper(const v1::Snapshot& snapshot) {
  std::string bytes;
  v1::Snapshot::GetReflection()->GetUnknownFields(snapshot).SerializeToString(&bytes);
  v1::CallerRecord record;
  if (!record.ParseFromString(bytes)) return;
  run_id_ = record.run_id();
  for (const v1::RecordedCall& call : record.calls()) calls_[call.call_id()] = call;
}

std::optional<v1::Snapshot> CallerRecordKeeper::NoteCall(const v1::Call& call) {
  if (run_id_.empty() || calls_.contains(call.call_id())) return std::nullopt;
  v1::RecordedCall& recorded = calls_[call.call_id()];
  recorded.set_call_id(call.call_id());
  recorded.set_name(call.name());
  recorded.set_args_json(call.args_json());
  recorded.set_idempotency_key(run_id_ + "-" + std::to_string(call.call_id()));
  recorded.set_outcome(v1::CALL_OUTCOME_UNANSWERED);
  return AdditionOf(recorded);
}

std::optional<v1::Snapshot> CallerRecordKeeper::NoteReply(const v1::Reply& reply) {
  auto entry = calls_.extract(reply.call_id());
  if (!entry) return std::nullopt;
  v1::RecordedCall& recorded = entry.mapped();
  recorded.set_outcome(reply.has_error() ? v1::CALL_OUTCOME_THREW : v1::CALL_OUTCOME_RETURNED);
  if (reply.has_error()) recorded.set_error(reply.error());
  if (reply.has_value_json()) recorded.set_value_json(reply.value_json());
  return AdditionOf(std::move(recorded));
}

void RemoveCallerRecord(v1::Snapshot& snapshot) {
  v1::Snapshot::GetReflection()->MutableUnknownFields(&snapshot)->Clear();
}

}  // namespace sandglass::client
