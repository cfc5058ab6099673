#include "server/service/frame_buffer.h"

#include <utility>

namespace sandglass::server {
namespace {

// The memory of a larger frame is not kept for the next.
constexpr size_t kKeptFrameBytes = 4 << 10;
constexpr size_t kUsualSliceBytes = 512;

}  // namespace

v1::ServerFrame& FrameBuffer::Add() {
  v1::ServerFrame& frame = Begin(other_);
  frame.clear_kind();
  return frame;
}

v1::Call& FrameBuffer::AddCall() {
  v1::Call& call = *Begin(call_).mutable_call();
  call.Clear();
  return call;
}

v1::Failure& FrameBuffer::AddRefusal() {
  v1::Failure& failure = *Begin(refusal_).mutable_failed()->mutable_failure();
  failure.Clear();
  return failure;
}

v1::Journal& FrameBuffer::AddJournal() {
  if (latest_ != &journal_) Begin(journal_).mutable_journal()->Clear();
  return *journal_.mutable_frames(0)->mutable_journal();
}

std::string FrameBuffer::Take() {
  Serialize();
  return std::exchange(bytes_, {});
}

v1::ServerFrame& FrameBuffer::Begin(v1::ExecuteResponse& message) {
  Serialize();
  latest_ = &message;
  v1::ServerFrame& frame =
      message.frames().empty() ? *message.add_frames() : *message.mutable_frames(0);
  frame.set_execution_id(execution_id_);
  return frame;
}

void FrameBuffer::Serialize() {
  v1::ExecuteResponse* message = std::exchange(latest_, nullptr);
  if (message == nullptr) return;
  const size_t size_before = bytes_.size();
  if (size_before == 0) bytes_.reserve(kUsualSliceBytes);
  message->AppendToString(&bytes_);
  if (bytes_.size() - size_before > kKeptFrameBytes) message->mutable_frames(0)->clear_kind();
}

}  // namespace sandglass::server
