// The whole server: puts its parts together, reloads them and shuts them down.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "server/service/node.h"
#include "server/telemetry/telemetry.h"
#include "server/tenants/fleet_budgets.h"
#include "server/transport/grpc_server.h"

namespace sandglass::server {

struct DaemonOptions {
  std::string listen = "127.0.0.1:7433";
  std::string metrics = "127.0.0.1:9433";  // Empty for none.
  bool metrics_required = true;            // Otherwise a busy port is only a warning.
  std::string config_file;                 // Empty for one anonymous tenant.
  TlsFiles tls;
  // Each waives a protection that any address other than loopback needs.
  bool allow_plaintext = false;
  bool allow_anonymous = false;
  std::optional<RedisOptions> redis;
  NodeOptions node;
  Duration drain_delay{};
  Duration drain_grace = std::chrono::seconds(25);
};

// The tenants, if they and the options together make a server that is safe to start.
Result<std::vector<TenantSettings>> LoadTenants(const DaemonOptions& options);

// For one thread at a time. Destroying it without Drain cancels whatever is running.
class Daemon {
 public:
  // `logger` must outlive the daemon.
  static Result<std::unique_ptr<Daemon>> Start(DaemonOptions options, Logger& logger);
  ~Daemon();

  // Where it listens, with the ports that were picked.
  std::string address() const;
  std::string metrics_address() const;

  // Reads the configuration again. If it has a fault, the old settings stay.
  std::optional<Failure> Reload();
  // Returns once every call has ended, which is soon after the grace period at the latest.
  void Drain();

 private:
  Daemon(DaemonOptions options, Logger& logger);

  void Adopt(std::vector<TenantSettings> tenants);
  std::optional<Failure> Listen();

  const DaemonOptions options_;
  Logger& logger_;
  // Each uses those above it.
  Telemetry telemetry_;
  std::unique_ptr<FleetBudgets> fleet_;
  std::unique_ptr<Service> service_;
  std::unique_ptr<MetricsEndpoint> metrics_;
  std::unique_ptr<GrpcServer> grpc_;
};

}  // namespace sandglass::server
