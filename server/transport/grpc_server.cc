#include "server/transport/grpc_server.h"

#include <absl/synchronization/mutex.h>
#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "server/transport/executor_calls.h"
#include "server/transport/grpc_call.h"
#include "server/transport/health_service.h"
#include "server/transport/listener.h"

namespace sandglass::server {
namespace {

using Acceptor = grpc::experimental::ExternalConnectionAcceptor;

// Twice the default quota on a reply, so that the quota is what reports an excess.
constexpr int kMaxMessageBytes = 32 << 20;
// Reflection needs no key, and takes a thread for each of its calls.
constexpr int kReflectionThreads = 32;
// Bounds on gRPC's own buffers. As they fill, it slows callers down, and at last cuts some off.
constexpr uint64_t kLeastBufferBytes = uint64_t{256} << 20;
constexpr uint64_t kMostBufferBytes = uint64_t{4} << 30;
constexpr unsigned kCertificateCheckSeconds = 1;

constexpr std::pair<const char*, int> kChannelArguments[] = {
    // Frees the descriptor of a caller that connects and says nothing.
    {GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 20'000},
    // Notices a caller that vanished without closing its connection.
    {GRPC_ARG_KEEPALIVE_TIME_MS, 30'000},
    {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000},
    {GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1},
    {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0},
    {GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000},
    {GRPC_ARG_MAX_CONNECTION_IDLE_MS, 600'000},
    {GRPC_ARG_ENABLE_CHANNELZ, 0},
};

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const TlsFiles& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::experimental::TlsServerCredentialsOptions options(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          tls.key, tls.certificate, tls.client_ca, kCertificateCheckSeconds));
  options.watch_identity_key_cert_pairs();
  if (!tls.client_ca.empty()) {
    options.watch_root_certs();
    options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace

struct GrpcServer::Parts {
  RawExecutor executor;
  HealthService health{v1::Executor::service_full_name()};
  std::deque<CallQueue> queues;  // They outlive the server, which refers to them.
  std::unique_ptr<grpc::Server> server;
  std::deque<Loop> loops;
  std::unique_ptr<Listener> listener;  // Null once the server is shutting down.
  int port = 0;
};

Result<std::unique_ptr<GrpcServer>> GrpcServer::Start(const std::string& address,
                                                      const TlsFiles& tls, Service& service) {
  if (std::optional<Failure> failure = CheckTlsFiles(tls)) return *failure;
  // Debian's Abseil records the order of every lock that gRPC takes, unless it is told not to.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  Result<std::unique_ptr<Listener>> listener = Listener::Open(address);
  if (!listener.ok()) return listener.failure();

  auto parts = std::make_unique<Parts>();
  parts->listener = *std::move(listener);
  parts->port = parts->listener->port();
  grpc::ServerBuilder builder;
  const std::shared_ptr<Acceptor> acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, CredentialsOf(tls));
  builder.RegisterService(&parts->executor);
  builder.RegisterService(&parts->health.grpc_service());
  builder.SetResourceQuota(grpc::ResourceQuota()
                               .SetMaxThreads(kReflectionThreads)
                               .Resize(std::clamp(service.node().options.memory_bytes / 4,
                                                  kLeastBufferBytes, kMostBufferBytes)));
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC inflates a message before it looks at its size.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  for (const auto& [name, value] : kChannelArguments) builder.AddChannelArgument(name, value);
  const unsigned thread_count = service.node().options.threads;
  for (unsigned i = 0; i < thread_count; ++i)
    parts->queues.emplace_back(builder.AddCompletionQueue());

  parts->server = builder.BuildAndStart();
  if (!parts->server) return Failure{ErrorCode::kInternal, "gRPC did not start"};

  for (CallQueue& queue : parts->queues) {
    Loop& loop = parts->loops.emplace_back(parts->executor, queue, service, !tls.client_ca.empty());
    AwaitExecutorCalls(loop);
    parts->health.AwaitCalls(queue);
    queue.Start();
  }
  parts->listener->Start([acceptor](int descriptor) {
    Acceptor::NewConnectionParameters connection{.fd = descriptor};
    acceptor->HandleNewConnection(&connection);
  });
  return std::unique_ptr<GrpcServer>(new GrpcServer(std::move(parts)));
}

GrpcServer::GrpcServer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

GrpcServer::~GrpcServer() {
  Shutdown(Clock::now());
  for (CallQueue& queue : parts_->queues) queue.Stop();
}

int GrpcServer::port() const {
  return parts_->port;
}

void GrpcServer::FailHealthChecks() {
  parts_->health.StopServing();
}

void GrpcServer::Shutdown(TimePoint deadline) {
  // First, since gRPC neither serves nor closes a connection that it is given after its shutdown.
  parts_->listener.reset();
  parts_->server->Shutdown(std::chrono::system_clock::now() + (deadline - Clock::now()));
}

void RedirectLibraryLogs(std::function<void(std::string_view message)> sink) {
  // The libraries take plain functions, and may log while the process exits.
  static auto& installed = *new std::function<void(std::string_view)>;
  installed = std::move(sink);
  gpr_set_log_function([](gpr_log_func_args* entry) { installed(entry->message); });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*, int,
                                     const std::string& message) { installed(message); });
}

}  // namespace sandglass::server
