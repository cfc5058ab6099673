// The Executor service's calls. Messages pass through gRPC as bytes, so that a frame is serialized
// once, and one that does not parse is told apart from the end of a stream.

#pragma once

#include "sandglass/v1/executor.grpc.pb.h"
#include "server/service/service.h"
#include "server/transport/grpc_call.h"

namespace sandglass::server {

using RawExecutor = v1::Executor::WithRawMethod_Compile<
    v1::Executor::WithRawMethod_Run<v1::Executor::WithRawMethod_Execute<v1::Executor::Service>>>;

// What the calls of one completion queue share. Used only on the thread that drives it.
struct Loop {
  Loop(RawExecutor& raw, CallQueue& own_queue, Service& served, bool verifies)
      : executor(raw),
        queue(own_queue),
        service(served),
        verifies_clients(verifies),
        worker(served.node().stacks) {}

  RawExecutor& executor;
  CallQueue& queue;
  Service& service;
  const bool verifies_clients;
  Worker worker;
};

// Makes the queue accept calls until the server shuts down. `loop` must outlive the queue's thread.
void AwaitExecutorCalls(Loop& loop);

}  // namespace sandglass::server
