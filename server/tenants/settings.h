// What the operator says of each tenant.

#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/base/policy.h"
#include "core/session/quotas.h"

namespace sandglass::server {

inline constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

// The quotas on a run that the server enforces rather than the core.
// V(name, default, what it bounds)
#define SANDGLASS_SERVER_QUOTAS(V)                                    \
  V(deadline_ms, 3'600'000, "the run's whole time, waiting included") \
  V(reply_wait_ms, 300'000, "the wait for one reply")                 \
  V(source_bytes, uint64_t{4} << 20, "the source and its modules")

#define SANDGLASS_RUN_QUOTAS(V) SANDGLASS_QUOTAS(V) SANDGLASS_SERVER_QUOTAS(V)

// The limits on all of a tenant's work together. V(name, default, what it bounds)
#define SANDGLASS_TENANT_LIMITS(V)                                                     \
  V(concurrent_runs, 100'000, "runs, sessions and compiles in progress")               \
  V(stacks, 10'000, "sessions, and runs that are stopped in the middle of a function") \
  V(streams, 10'000, "open Execute streams")                                           \
  V(memory_bytes, uint64_t{2} << 30, "its runs and the frames queued for them")        \
  V(cache_bytes, uint64_t{64} << 20, "its compiled programs")                          \
  V(queue_delay_ms, 1000, "the wait for a processor, beyond which starts are refused") \
  V(requests_per_second, kUnlimited, "starts and compiles, across the fleet")          \
  V(fuel_per_minute, kUnlimited, "fuel, across the fleet")

#define SANDGLASS_DECLARE_LIMIT(name, default_value, description) uint64_t name = default_value;

struct RunQuotas : Quotas {
  SANDGLASS_SERVER_QUOTAS(SANDGLASS_DECLARE_LIMIT)
};

struct TenantLimits {
  SANDGLASS_TENANT_LIMITS(SANDGLASS_DECLARE_LIMIT)
};

#undef SANDGLASS_DECLARE_LIMIT

// Which `httpRequest`s the server sends itself.
struct EgressSettings {
  std::vector<std::string> hosts;             // Patterns. Requests to others go to the caller.
  std::vector<std::string> private_networks;  // What may be reached although it is not public.
};

struct TenantSettings {
  std::string name;

  std::vector<std::string> api_key_hashes;  // As HashApiKey writes them.
  std::vector<std::string> client_names;    // In a verified client certificate.
  bool anonymous = false;                   // Serves callers who present neither.

  uint32_t weight = 1;
  RunQuotas run;
  bool may_raise_quotas = false;  // For a caller who owns the process.
  TenantLimits limits;
  std::shared_ptr<const Policy> policy;  // Null allows everything.
  EgressSettings egress;
};

// The only tenant of a server that has no configuration.
inline TenantSettings DefaultTenant() {
  return {.name = "default", .anonymous = true};
}

}  // namespace sandglass::server
