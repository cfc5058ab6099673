#include "core/session/call_queue.h"

#include <utility>

#include "core/vm/heap.h"
#include "core/vm/promise.h"

namespace sandglass {

size_t CallQueue::BytesOf(const OpenCall& call) {
  constexpr size_t kNodeBytes = 48;
  return kNodeBytes + sizeof(Entry) + call.args_json.size() +
         (call.reply_is_recorded ? 0 : call.reply.text.size()) +
         call.trace.capacity() * sizeof(TraceEntry);
}

uint64_t CallQueue::Add(OpenCall call) {
  bytes_ += BytesOf(call);
  open_.emplace_hint(open_.end(), ++last_id_, std::move(call));
  return last_id_;
}

OpenCall* CallQueue::Find(uint64_t id) {
  const auto found = open_.find(id);
  return found == open_.end() ? nullptr : &found->second;
}

CallQueue::Entry* CallQueue::NextToSend() {
  if (next_to_send_ > last_id_) return nullptr;
  for (auto entry = open_.lower_bound(next_to_send_); entry != open_.end(); ++entry) {
    if (entry->second.stage != OpenCall::Stage::kQueued) continue;
    next_to_send_ = entry->first;
    return entry->second.blocking() || in_flight_ < max_in_flight_ ? &*entry : nullptr;
  }
  next_to_send_ = last_id_ + 1;
  return nullptr;
}

void CallQueue::MarkSent(OpenCall& call) {
  call.stage = OpenCall::Stage::kSent;
  if (!call.blocking()) ++in_flight_;
}

void CallQueue::DropArguments(OpenCall& call) {
  bytes_ -= call.args_json.size();
  std::string().swap(call.args_json);
}

void CallQueue::MarkAnswered(OpenCall& call, Reply reply) {
  if (call.stage == OpenCall::Stage::kSent && !call.blocking()) --in_flight_;
  call.stage = OpenCall::Stage::kAnswered;
  if (!call.reply_is_recorded) bytes_ += reply.text.size();
  call.reply = std::move(reply);
}

uint64_t CallQueue::NextArrival() {
  for (; next_arrival_ < arrivals_.size(); ++next_arrival_) {
    const OpenCall* call = Find(arrivals_[next_arrival_]);
    if (call && !call->blocking()) return arrivals_[next_arrival_];
  }
  arrivals_.clear();
  next_arrival_ = 0;
  return 0;
}

OpenCall CallQueue::Remove(uint64_t id) {
  OpenCall call = std::move(open_.extract(id).mapped());
  bytes_ -= BytesOf(call);
  return call;
}

bool CallQueue::ForgetSome() {
  constexpr int kCallsPerPiece = 4096;
  for (int i = 0; i < kCallsPerPiece && !open_.empty(); ++i) open_.erase(open_.begin());
  return !open_.empty();
}

void CallQueue::Clear() {
  open_.clear();
  in_flight_ = 0;
  bytes_ = 0;
}

void CallQueue::Trace(Tracer& tracer) const {
  for (const auto& [id, call] : open_) tracer.VisitOneOfMany(call.promise);
}

}  // namespace sandglass
