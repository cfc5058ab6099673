// How the client reaches a service. grpc_channel.h has the usual way.

#pragma once

#include <memory>

#include "sandglass/v1/executor.pb.h"

namespace sandglass::client {

// One `Execute` call. One thread opens, reads and finishes it, while another writes.
class ChannelStream {
 public:
  virtual ~ChannelStream() = default;

  // Blocks until the service is reached, or is known to be out of reach.
  virtual void Open() = 0;
  // Returns false once the stream has ended.
  virtual bool Write(v1::ExecuteRequest request) = 0;
  virtual void WritesDone() = 0;
  // Returns false once the stream has ended.
  virtual bool Read(v1::ExecuteResponse& response) = 0;
  // After the last read and write: why the stream ended. The code is `unavailable` if another
  // stream might fare better.
  virtual v1::Failure Finish() = 0;
  // Any thread, at any time. Ends the stream, and so unblocks the rest.
  virtual void Cancel() = 0;
};

// Any thread.
class Channel {
 public:
  virtual ~Channel() = default;

  // Reports a service that is out of reach in the response's `failure`.
  virtual v1::CompileResponse Compile(const v1::CompileRequest& request) = 0;
  // Does not block. Each stream has a connection of its own, so that a balancer can spread them.
  virtual std::unique_ptr<ChannelStream> NewStream() = 0;
  // How many addresses new streams take in turn.
  virtual size_t address_count() const { return 1; }
};

}  // namespace sandglass::client
