// Serves a Service over gRPC, with health checks and reflection.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "server/tenants/clock.h"
#include "server/transport/tls_files.h"

namespace sandglass::server {

class Service;

// For one thread at a time. It has a completion queue and a thread for each of the node's threads.
class GrpcServer {
 public:
  // `address` is as Listener takes it. `service` must outlive the server.
  static Result<std::unique_ptr<GrpcServer>> Start(const std::string& address, const TlsFiles& tls,
                                                   Service& service);
  // Cancels the calls that are left.
  ~GrpcServer();

  int port() const;
  // Makes health checks answer NOT_SERVING.
  void FailHealthChecks();
  // Stops listening, and returns when every call has ended. Those left at `deadline` are cancelled.
  void Shutdown(TimePoint deadline);

 private:
  struct Parts;
  explicit GrpcServer(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

// Takes over what gRPC and protobuf would write to standard error, in the whole process.
void RedirectLibraryLogs(std::function<void(std::string_view message)> sink);

}  // namespace sandglass::server
