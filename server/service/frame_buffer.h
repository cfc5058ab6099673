#pragma once

#include <cstdint>
#include <string>

#include "sandglass/v1/executor.pb.h"

namespace sandglass::server {

// Executions' frames, serialized as they are made. The bytes are an ExecuteResponse, and so is
// any concatenation of them, which is how a stream coalesces frames without parsing them.
//
// Each method that returns a message begins a blank frame, to be filled in before the next call.
// A buffer that is used again makes calls, refusals and journal entries without allocating.
class FrameBuffer {
 public:
  explicit FrameBuffer(uint64_t execution_id = 0) : execution_id_(execution_id) {}

  // For the frames that are begun from now on.
  void set_execution_id(uint64_t execution_id) { execution_id_ = execution_id; }

  v1::ServerFrame& Add();
  v1::Call& AddCall();
  v1::Failure& AddRefusal();
  // Continues the latest frame instead, if that is a journal.
  v1::Journal& AddJournal();

  // Without the latest frame.
  size_t size_bytes() const { return bytes_.size(); }
  // Leaves it empty.
  std::string Take();

 private:
  v1::ServerFrame& Begin(v1::ExecuteResponse& message);
  void Serialize();

  uint64_t execution_id_;
  // Each holds one frame at most.
  v1::ExecuteResponse call_;
  v1::ExecuteResponse refusal_;
  v1::ExecuteResponse journal_;
  v1::ExecuteResponse other_;
  v1::ExecuteResponse* latest_ = nullptr;  // The one that is yet to be serialized.
  std::string bytes_;
};

}  // namespace sandglass::server
