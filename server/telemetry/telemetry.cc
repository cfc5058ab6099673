#include "server/telemetry/telemetry.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "server/telemetry/readings.h"

namespace sandglass::server {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;

// V(type, name after "sandglass_", help)
#define SANDGLASS_METRICS(V)                                                                   \
  V(Counter, runs_total, "Runs and sessions that have ended, by outcome.")                     \
  V(Counter, refusals_total, "Starts and compiles refused at once, by the limit reached.")     \
  V(Counter, fuel_total, "Fuel spent.")                                                        \
  V(Counter, cache_hits_total, "Programs found by exact source or id, or by normalized hash.") \
  V(Counter, cache_misses_total, "Programs that were not in the cache.")                       \
  V(Histogram, run_duration_seconds, "From a run's start to its end, waiting included.")       \
  V(Histogram, run_memory_bytes, "The most memory that a run held.")                           \
  V(Histogram, queue_delay_seconds, "From a run's input to its turn on a processor.")          \
  V(Histogram, host_call_seconds, "From a host call to its reply.")                            \
  V(Counter, grpc_calls_total, "Compile, Run and Execute calls that have ended, by how.")      \
  V(Gauge, config_reload_ok, "0 if the last reload was refused.")

struct Telemetry::Metrics {
  const std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();

#define V(type, name, help)        \
  prometheus::Family<type>& name = \
      prometheus::Build##type().Name("sandglass_" #name).Help(help).Register(*registry);
  SANDGLASS_METRICS(V)
#undef V

  const std::vector<Counter*> call_ends = {
#define V(name, label) &grpc_calls_total.Add({{"end", label}}),
      SANDGLASS_CALL_ENDS(V)
#undef V
  };
};

namespace {

Histogram::BucketBoundaries TimeBuckets() {
  return {0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300};
}

Histogram::BucketBoundaries MemoryBuckets() {
  return {32 << 10, 256 << 10, 2 << 20, 16 << 20, 128 << 20};
}

// Looks its series up once, since that takes a lock. They all start at zero, so that a rate sees
// the first event.
class TenantTelemetry final : public TenantObserver {
 public:
  TenantTelemetry(std::string name, Telemetry::Metrics& metrics, Logger& logger)
      : name_(std::move(name)),
        logger_(logger),
        succeeded_(metrics.runs_total.Add(Labels("outcome", OutcomeOf({})))),
        moved_(metrics.runs_total.Add(Labels("outcome", OutcomeOf({.moved = true})))),
        fuel_(metrics.fuel_total.Add(Labels())),
        cache_{&metrics.cache_hits_total.Add(Labels("level", "exact")),
               &metrics.cache_hits_total.Add(Labels("level", "normalized")),
               &metrics.cache_misses_total.Add(Labels())},
        duration_(metrics.run_duration_seconds.Add(Labels(), TimeBuckets())),
        memory_(metrics.run_memory_bytes.Add(Labels(), MemoryBuckets())),
        queue_delay_(metrics.queue_delay_seconds.Add(Labels(), TimeBuckets())),
        host_call_(metrics.host_call_seconds.Add(Labels(), TimeBuckets())) {
#define V(name, text) failed_.push_back(&metrics.runs_total.Add(Labels("outcome", text)));
    SANDGLASS_ERROR_CODES(V)
#undef V
#define V(name, text) refused_.push_back(&metrics.refusals_total.Add(Labels("limit", text)));
    SANDGLASS_ADMISSION_LIMITS(V)
#undef V
  }

  bool WantsCallCounts() const override {
    return logger_.keeps_usage();
  }

  void OnRunEnded(const RunReport& report) override {
    if (report.error) {
      failed_[static_cast<size_t>(*report.error)]->Increment();
    } else {
      (report.moved ? moved_ : succeeded_).Increment();
    }
    duration_.Observe(Seconds(report.latency));
    memory_.Observe(static_cast<double>(report.usage.peak_memory_bytes));
    logger_.WriteRun(name_, report);
  }

  void OnRefused(AdmissionLimit limit) override {
    refused_[static_cast<size_t>(limit)]->Increment();
  }
  void OnCacheLookup(CacheOutcome outcome) override {
    cache_[static_cast<size_t>(outcome)]->Increment();
  }
  void OnQueueDelay(Duration delay) override {
    queue_delay_.Observe(Seconds(delay));
  }
  void OnCallAnswered(Duration wait) override {
    host_call_.Observe(Seconds(wait));
  }
  void OnFuelSpent(uint64_t fuel) override {
    fuel_.Increment(static_cast<double>(fuel));
  }

 private:
  prometheus::Labels Labels() const {
    return {{"tenant", name_}};
  }
  prometheus::Labels Labels(const char* key, std::string_view value) const {
    return {{"tenant", name_}, {key, std::string(value)}};
  }

  const std::string name_;
  Logger& logger_;
  Counter& succeeded_;
  Counter& moved_;
  std::vector<Counter*> failed_;   // By ErrorCode.
  std::vector<Counter*> refused_;  // By AdmissionLimit.
  Counter& fuel_;
  const std::vector<Counter*> cache_;  // By CacheOutcome.
  Histogram& duration_;
  Histogram& memory_;
  Histogram& queue_delay_;
  Histogram& host_call_;
};

// For CivetWeb, where a connection holds a thread until it has sent its request or timed out. With
// the defaults, two silent connections would keep Prometheus out for 30 seconds.
std::vector<std::string> ServerOptions(const std::string& address) {
  return {"listening_ports", address, "num_threads", "8", "request_timeout_ms", "2000"};
}

class PrometheusEndpoint final : public MetricsEndpoint {
 public:
  PrometheusEndpoint(const std::string& address,
                     const std::shared_ptr<prometheus::Collectable>& registry,
                     std::shared_ptr<prometheus::Collectable> readings)
      : readings_(std::move(readings)),
        exposer_(std::make_unique<prometheus::Exposer>(ServerOptions(address))) {
    exposer_->RegisterCollectable(registry);
    exposer_->RegisterCollectable(readings_);
  }

  ~PrometheusEndpoint() override {
    exposer_->RemoveCollectable(readings_);  // Waits for a scrape that is reading the service.
    // Its HTTP server takes two seconds to notice that it should stop, which must not delay an
    // exit.
    std::thread([exposer = std::move(exposer_)]() mutable { exposer.reset(); }).detach();
  }

  int port() const override { return exposer_->GetListeningPorts().front(); }

 private:
  const std::shared_ptr<prometheus::Collectable> readings_;  // The exposer does not own it.
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace

Telemetry::Telemetry(Logger& logger) : logger_(logger), metrics_(std::make_unique<Metrics>()) {
  OnReload(true);
}

Telemetry::~Telemetry() = default;

Result<std::unique_ptr<MetricsEndpoint>> Telemetry::Expose(const std::string& address,
                                                           Service& service,
                                                           const FleetBudgets* fleet) {
  try {
    return std::unique_ptr<MetricsEndpoint>(
        new PrometheusEndpoint(address, metrics_->registry, Readings(service, fleet)));
  } catch (const std::exception&) {
    return Failure{.code = ErrorCode::kUnavailable,
                   .message = "cannot serve metrics on " + address +
                              ": the port is in use, or the address is not one of this machine's "
                              "IPv4 addresses"};
  }
}

void Telemetry::OnReload(bool succeeded) {
  metrics_->config_reload_ok.Add({}).Set(succeeded ? 1 : 0);
}

std::unique_ptr<TenantObserver> Telemetry::ObserveTenant(const std::string& name) {
  return std::make_unique<TenantTelemetry>(name, *metrics_, logger_);
}

void Telemetry::OnCallEnded(CallEnd end) {
  metrics_->call_ends[static_cast<size_t>(end)]->Increment();
}

void Telemetry::OnInternalError(std::string_view reference, std::string_view what) {
  logger_.Write(Severity::kError, "internal_error",
                JsonObjectWriter().String("reference", reference).String("error", what));
}

}  // namespace sandglass::server
