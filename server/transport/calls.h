// The state machines of gRPC calls. Messages pass through gRPC as bytes, so that a frame is
// serialized once, and one that does not parse is told apart from the end of a stream.

#pragma once

#include <grpcpp/completion_queue.h>

#include <latch>

#include "sandglass/v1/executor.grpc.pb.h"
#include "server/service/service.h"

namespace sandglass::server {

using RawExecutor = v1::Executor::WithRawMethod_Compile<
    v1::Executor::WithRawMethod_Run<v1::Executor::WithRawMethod_Execute<v1::Executor::Service>>>;

// Accepts and drives calls on this thread, until `queue` has been shut down, which must not
// happen before this has counted `accepting` down.
void ServeCalls(RawExecutor& executor, grpc::ServerCompletionQueue& queue, Service& service,
                bool verifies_clients, std::latch& accepting);

}  // namespace sandglass::server
