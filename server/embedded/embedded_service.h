// The service inside the caller's own process: the messages and behaviour of the gRPC service, with
// no network, metrics or logs. Starting it takes microseconds, and short work runs on the caller's
// thread.

#pragma once

#include <memory>
#include <string>

#include "sandglass/v1/executor.pb.h"

namespace sandglass::server {

// An Execute stream, shaped like gRPC's blocking one. Any thread may write, while one reads.
class EmbeddedStream {
 public:
  // Ends the stream's executions.
  virtual ~EmbeddedStream() = default;

  // Never blocks for a reader, but may run a time slice.
  virtual void Write(v1::ExecuteRequest request) = 0;
  // Says that nothing more will be written.
  virtual void WritesDone() = 0;
  // Blocks until there are frames. Returns false once the stream has ended.
  virtual bool Read(v1::ExecuteResponse* response) = 0;
  // Ends the stream and its executions now.
  virtual void Cancel() = 0;
  // Once Read has returned false: why the stream ended, or empty if it ended well.
  virtual std::string error() const = 0;
};

// Any thread. It must outlive its streams. A request's quotas default to the server's, but may be
// raised without bound, and there is no default deadline.
class EmbeddedService {
 public:
  EmbeddedService();
  ~EmbeddedService();

  v1::CompileResponse Compile(v1::CompileRequest request);
  v1::RunResponse Run(v1::RunRequest request);
  std::unique_ptr<EmbeddedStream> Execute();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sandglass::server
