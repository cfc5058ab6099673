// What the service tells metrics and logs. None of it is source, arguments or results.

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/failure.h"
#include "core/session/quotas.h"
#include "server/tenants/clock.h"

namespace sandglass::server {

// How a gRPC call ends. V(name, label)
#define SANDGLASS_CALL_ENDS(V)             \
  V(Ok, "ok")                              \
  V(Cancelled, "cancelled")                \
  V(Unauthenticated, "unauthenticated")    \
  V(Malformed, "malformed")                \
  V(TooManyStreams, "too_many_streams")    \
  V(Silent, "silent")   /* sent nothing */ \
  V(Stalled, "stalled") /* read nothing */

enum class CallEnd : uint8_t {
#define V(name, label) k##name,
  SANDGLASS_CALL_ENDS(V)
#undef V
};

// What a start or a compile can be refused for. V(name, label)
#define SANDGLASS_ADMISSION_LIMITS(V)  \
  V(Draining, "draining")              \
  V(ConcurrentRuns, "concurrent_runs") \
  V(TenantMemory, "memory_bytes")      \
  V(NodeMemory, "node_memory")         \
  V(QueueDelay, "queue_delay_ms")      \
  V(Fuel, "fuel_per_minute")           \
  V(Rate, "requests_per_second")

enum class AdmissionLimit : uint8_t {
#define V(name, label) k##name,
  SANDGLASS_ADMISSION_LIMITS(V)
#undef V
};

enum class CacheOutcome : uint8_t { kExactHit, kNormalizedHit, kMiss };

using CallCounts = std::map<std::string, uint64_t, std::less<>>;

struct RunReport {
  uint64_t stream_id = 0;  // Unique in this process.
  uint64_t execution_id = 0;
  std::string_view trace_id;
  std::string_view program_id;     // Empty for a session, and if nothing compiled.
  std::optional<ErrorCode> error;  // Absent if it ended well, or moved.
  bool moved = false;              // It stopped here, to be resumed on another replica.
  bool began = false;              // It was admitted and compiled, and its policies were checked.
  Usage usage;
  const CallCounts* calls = nullptr;  // Counted only if the observer asks.
  Duration cpu_time{};
  Duration latency{};
};

// The methods of both observers are called on any thread, and must not block.
class TenantObserver {
 public:
  virtual ~TenantObserver() = default;

  virtual bool WantsCallCounts() const { return false; }
  virtual void OnRunEnded(const RunReport& /*report*/) {}
  // A run or a compile was refused at once. It is not reported as ended.
  virtual void OnRefused(AdmissionLimit /*limit*/) {}
  virtual void OnCacheLookup(CacheOutcome /*outcome*/) {}
  virtual void OnQueueDelay(Duration /*delay*/) {}
  virtual void OnCallAnswered(Duration /*wait*/) {}
  virtual void OnFuelSpent(uint64_t /*fuel*/) {}
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual std::unique_ptr<TenantObserver> ObserveTenant(const std::string& /*name*/) {
    return std::make_unique<TenantObserver>();
  }
  virtual void OnCallEnded(CallEnd /*end*/) {}
  // A fault of ours. The tenant sees only `reference`.
  virtual void OnInternalError(std::string_view /*reference*/, std::string_view /*what*/) {}
};

}  // namespace sandglass::server
