#include "server/telemetry/readings.h"

#include <prometheus/metric_family.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <vector>

#include "server/service/service.h"
#include "server/tenants/fleet_budgets.h"

namespace sandglass::server {
namespace {

using prometheus::MetricType;

template <typename Subject>
struct Reading {
  const char* name;
  const char* help;
  double (*read)(Subject&);
  MetricType type = MetricType::Gauge;
};

double ResidentBytes() {
  uint64_t total_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return static_cast<double>(resident_pages) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

constexpr Reading<Tenant> kTenantReadings[] = {
    {"sandglass_active_runs", "Runs, sessions and compiles in progress.",
     [](Tenant& tenant) -> double { return tenant.runs(); }},
    {"sandglass_open_streams", "Open Execute streams.",
     [](Tenant& tenant) -> double { return tenant.streams(); }},
    {"sandglass_memory_bytes", "Memory held by runs, programs and queued frames.",
     [](Tenant& tenant) -> double { return tenant.memory().used(); }},
    {"sandglass_cache_bytes", "The size of the cached programs.",
     [](Tenant& tenant) -> double { return tenant.cache().size_bytes(); }},
    {"sandglass_cpu_seconds_total", "Time in slices, compiling included.",
     [](Tenant& tenant) { return Seconds(tenant.share().cpu_time()); }, MetricType::Counter},
};

constexpr Reading<Node> kNodeReadings[] = {
    {"sandglass_node_memory_bytes", "Memory held by all tenants.",
     [](Node& node) -> double { return node.memory.used(); }},
    {"sandglass_node_memory_limit_bytes", "The node's memory budget.",
     [](Node& node) -> double { return node.options.memory_bytes; }},
    {"sandglass_node_stacks", "Fiber stacks, in use or kept for reuse.",
     [](Node& node) -> double { return node.stacks.in_use(); }},
    {"sandglass_node_stacks_limit", "The most fiber stacks that there may be.",
     [](Node& node) -> double { return node.stacks.limit(); }},
    {"sandglass_node_threads", "The threads that run programs.",
     [](Node& node) -> double { return node.options.threads; }},
    {"sandglass_draining", "1 once the server has begun to shut down.",
     [](Node& node) { return node.draining ? 1.0 : 0.0; }},
    {"process_resident_memory_bytes", "The process's resident memory.",
     [](Node&) { return ResidentBytes(); }},
    {"process_cpu_seconds_total", "The process's user and system time.",
     [](Node&) { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }, MetricType::Counter},
};

constexpr Reading<const FleetBudgets> kFleetReading = {
    "sandglass_redis_up", "0 while budgets are local, because Redis is out of reach.",
    [](const FleetBudgets& fleet) { return fleet.up() ? 1.0 : 0.0; }};

template <typename Subject>
prometheus::MetricFamily FamilyOf(const Reading<Subject>& reading) {
  return {.name = reading.name, .help = reading.help, .type = reading.type};
}

template <typename Subject>
prometheus::ClientMetric& AddSample(const Reading<Subject>& reading, Subject& subject,
                                    prometheus::MetricFamily& family) {
  prometheus::ClientMetric& sample = family.metric.emplace_back();
  sample.counter.value = sample.gauge.value = reading.read(subject);
  return sample;
}

class ServiceReadings final : public prometheus::Collectable {
 public:
  ServiceReadings(Service& service, const FleetBudgets* fleet) : service_(service), fleet_(fleet) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families;
    const std::vector<std::shared_ptr<Tenant>> tenants = service_.Tenants();
    for (const Reading<Tenant>& reading : kTenantReadings) {
      prometheus::MetricFamily& family = families.emplace_back(FamilyOf(reading));
      for (const auto& tenant : tenants) {
        AddSample(reading, *tenant, family).label = {{"tenant", tenant->settings()->name}};
      }
    }
    for (const Reading<Node>& reading : kNodeReadings) {
      AddSample(reading, service_.node(), families.emplace_back(FamilyOf(reading)));
    }
    if (fleet_ != nullptr) {
      AddSample(kFleetReading, *fleet_, families.emplace_back(FamilyOf(kFleetReading)));
    }
    return families;
  }

 private:
  Service& service_;
  const FleetBudgets* const fleet_;
};

}  // namespace

std::shared_ptr<prometheus::Collectable> Readings(Service& service, const FleetBudgets* fleet) {
  return std::make_shared<ServiceReadings>(service, fleet);
}

}  // namespace sandglass::server
