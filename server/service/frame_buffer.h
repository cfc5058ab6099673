#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "sandglass/v1/executor.pb.h"

namespace sandglass::server {

// One execution's frames, serialized as they are made. The bytes are an ExecuteResponse, and so is
// any concatenation of them, which is how a stream coalesces frames without parsing them.
class FrameBuffer {
 public:
  explicit FrameBuffer(uint64_t execution_id) : execution_id_(execution_id) {}

  // A blank frame, to be filled in before the next call.
  v1::ServerFrame& Add() {
    Serialize();
    frame_ = message_.add_frames();
    frame_->set_execution_id(execution_id_);
    return *frame_;
  }

  // Journal entries that follow one another share a frame.
  v1::Journal& journal() {
    return *(frame_ != nullptr && frame_->has_journal() ? *frame_ : Add()).mutable_journal();
  }

  // Without the latest frame.
  size_t size_bytes() const { return bytes_.size(); }

  std::string Take() {
    Serialize();
    return std::exchange(bytes_, {});
  }

 private:
  void Serialize() {
    if (frame_ == nullptr) return;
    message_.AppendToString(&bytes_);
    message_.clear_frames();
    frame_ = nullptr;
  }

  const uint64_t execution_id_;
  v1::ExecuteResponse message_;  // Holds the latest frame.
  v1::ServerFrame* frame_ = nullptr;
  std::string bytes_;
};

}  // namespace sandglass::server
