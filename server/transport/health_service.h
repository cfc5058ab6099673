// The standard health service, on our own completion queues. gRPC's built-in one starts threads
// that poll the same sockets, and then every message of every call costs two further hand-offs.

#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "grpc/health/v1/health.grpc.pb.h"
#include "server/transport/grpc_call.h"

namespace sandglass::server {

// Any thread. It answers for the whole server, and for the one service that it is given.
class HealthService {
 public:
  explicit HealthService(std::string service_name) : service_name_(std::move(service_name)) {}

  grpc::Service& grpc_service() { return service_; }
  // Makes the queue accept health calls until the server shuts down.
  void AwaitCalls(CallQueue& queue);
  // For good. Watchers are told, and their calls end.
  void StopServing();

 private:
  class CheckCall;
  class WatchCall;

  grpc::health::v1::HealthCheckResponse StatusOf(const std::string& service_name);

  const std::string service_name_;
  grpc::health::v1::Health::AsyncService service_;

  std::mutex mutex_;  // Guards the rest.
  bool serving_ = true;
  std::set<std::shared_ptr<WatchCall>> watchers_;  // Whoever removes one finishes it.
};

}  // namespace sandglass::server
