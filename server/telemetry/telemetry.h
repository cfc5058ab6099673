// Turns what the service observes into Prometheus metrics and log lines.

#pragma once

#include <memory>
#include <string>

#include "core/base/result.h"
#include "server/service/observer.h"
#include "server/telemetry/logger.h"

namespace sandglass::server {

class FleetBudgets;
class Service;

// Serves /metrics until it is destroyed.
class MetricsEndpoint {
 public:
  virtual ~MetricsEndpoint() = default;
  virtual int port() const = 0;
};

// Any thread. Every label has a bounded set of values: tenants' names, and fixed words.
class Telemetry final : public Observer {
 public:
  explicit Telemetry(Logger& logger);
  ~Telemetry() override;

  // `fleet` may be null. Both it and `service` must outlive the endpoint.
  Result<std::unique_ptr<MetricsEndpoint>> Expose(const std::string& address, Service& service,
                                                  const FleetBudgets* fleet);
  void OnReload(bool succeeded);

  std::unique_ptr<TenantObserver> ObserveTenant(const std::string& name) override;
  void OnCallEnded(CallEnd end) override;
  void OnInternalError(std::string_view reference, std::string_view what) override;

  struct Metrics;

 private:
  Logger& logger_;
  const std::unique_ptr<Metrics> metrics_;
};

}  // namespace sandglass::server
