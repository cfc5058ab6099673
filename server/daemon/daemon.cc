#include "server/daemon/daemon.h"

#include <arpa/inet.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "server/service/service.h"
#include "server/tenants/settings_file.h"
#include "server/transport/address.h"

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

// While runs are left: how long a new connection can still learn from a health check that we drain.
constexpr Duration kListenTime = 3s;
// After the grace period: the time for the last frames to reach their callers.
constexpr Duration kLastFramesTime = 1500ms;

std::string HostOf(const std::string& address) {
  return address.substr(0, address.rfind(':'));
}

bool IsLocal(const std::string& address) {
  const std::string host = HostOf(address);
  in_addr ipv4{};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return host == "localhost" || host == "[::1]" || UnixSocketPath(address);
}

Failure Unsafe(std::string message) {
  return {.code = ErrorCode::kArgument, .message = std::move(message)};
}

}  // namespace

Result<std::vector<TenantSettings>> LoadTenants(const DaemonOptions& options) {
  Result<std::vector<TenantSettings>> tenants = options.config_file.empty()
                                                    ? std::vector{DefaultTenant()}
                                                    : ReadSettings(options.config_file);
  if (!tenants.ok()) return tenants;

  const bool exposed = !IsLocal(options.listen);
  if (exposed && options.tls.certificate.empty() && !options.allow_plaintext) {
    return Unsafe(options.listen +
                  " is not a loopback address, so it needs --tls-cert and --tls-key, or else "
                  "--allow-plaintext");
  }
  const bool verifies_clients = !options.tls.client_ca.empty();
  for (const TenantSettings& tenant : *tenants) {
    if (exposed && tenant.anonymous && !verifies_clients && !options.allow_anonymous) {
      return Unsafe(options.listen + " is not a loopback address, and tenant `" + tenant.name +
                    "` serves anyone: give --config a file of tenants with API keys, or else pass "
                    "--allow-anonymous");
    }
    if (!tenant.client_names.empty() && !verifies_clients) {
      return Unsafe("tenant `" + tenant.name + "` has `client_names`, which needs --tls-client-ca");
    }
  }
  return tenants;
}

Daemon::Daemon(DaemonOptions options, Logger& logger)
    : options_(std::move(options)),
      logger_(logger),
      telemetry_(logger),
      service_(std::make_unique<Service>(options_.node, telemetry_)) {
  if (!options_.redis) return;
  fleet_ = std::make_unique<FleetBudgets>(*options_.redis, [&logger](const std::string& error) {
    if (error.empty()) return logger.Write(Severity::kInfo, "redis_up");
    logger.Write(Severity::kWarning, "redis_down", JsonObjectWriter().String("error", error));
  });
}

Daemon::~Daemon() = default;

Result<std::unique_ptr<Daemon>> Daemon::Start(DaemonOptions options, Logger& logger) {
  Result<std::vector<TenantSettings>> tenants = LoadTenants(options);
  if (!tenants.ok()) return tenants.failure();
  std::unique_ptr<Daemon> daemon(new Daemon(std::move(options), logger));
  daemon->Adopt(*std::move(tenants));
  if (std::optional<Failure> failure = daemon->Listen()) return *failure;
  return daemon;
}

std::optional<Failure> Daemon::Listen() {
  if (!options_.metrics.empty()) {
    auto metrics = telemetry_.Expose(options_.metrics, *service_, fleet_.get());
    if (metrics.ok()) {
      metrics_ = *std::move(metrics);
    } else if (options_.metrics_required) {
      return metrics.failure();
    } else {
      logger_.Write(Severity::kWarning, "no_metrics",
                    JsonObjectWriter().String("error", metrics.failure().message));
    }
  }
  auto grpc = GrpcServer::Start(options_.listen, options_.tls, *service_);
  if (!grpc.ok()) return grpc.failure();
  grpc_ = *std::move(grpc);

  logger_.Write(Severity::kInfo, "listening",
                JsonObjectWriter()
                    .String("address", address())
                    .String("metrics", metrics_address())
                    .Number("tenants", service_->Tenants().size())
                    .Number("threads", options_.node.threads)
                    .Number("memory_bytes", options_.node.memory_bytes));
  return std::nullopt;
}

std::string Daemon::address() const {
  if (UnixSocketPath(options_.listen)) return options_.listen;
  return HostOf(options_.listen) + ":" + std::to_string(grpc_->port());
}

std::string Daemon::metrics_address() const {
  return metrics_ ? HostOf(options_.metrics) + ":" + std::to_string(metrics_->port()) : "";
}

void Daemon::Adopt(std::vector<TenantSettings> tenants) {
  service_->Configure(std::move(tenants));
  if (!fleet_) return;
  std::vector<FleetBudgets::Account> accounts;
  for (const auto& tenant : service_->Tenants()) {
    const std::string prefix = "sandglass:" + tenant->settings()->name;
    accounts.push_back({prefix + ":requests", tenant->request_budget()});
    accounts.push_back({prefix + ":fuel", tenant->fuel_budget()});
  }
  fleet_->SetAccounts(std::move(accounts));
}

std::optional<Failure> Daemon::Reload() {
  Result<std::vector<TenantSettings>> tenants = LoadTenants(options_);
  telemetry_.OnReload(tenants.ok());
  if (!tenants.ok()) {
    logger_.Write(Severity::kError, "reload_refused",
                  JsonObjectWriter().String("error", tenants.failure().message));
    return tenants.failure();
  }
  const size_t count = tenants->size();
  Adopt(*std::move(tenants));
  logger_.Write(Severity::kInfo, "reloaded", JsonObjectWriter().Number("tenants", count));
  return std::nullopt;
}

void Daemon::Drain() {
  logger_.Write(Severity::kInfo, "draining");
  grpc_->FailHealthChecks();
  // Balancers need a while to notice, and what they send until then is served as usual.
  std::this_thread::sleep_for(options_.drain_delay);

  const TimePoint grace_end = Clock::now() + options_.drain_grace;
  service_->BeginDrain(grace_end);
  service_->AwaitIdle(std::min(Clock::now() + kListenTime, grace_end));

  // This sends GOAWAY, on which any gRPC client takes its next calls elsewhere.
  std::future<void> closed =
      std::async(std::launch::async, [&] { grpc_->Shutdown(grace_end + kLastFramesTime); });
  if (!service_->AwaitIdle(grace_end)) {
    logger_.Write(Severity::kWarning, "grace_period_over");
    service_->AbortExecutions();
  }
  closed.get();
  logger_.Write(Severity::kInfo, "stopped");
}

}  // namespace sandglass::server
