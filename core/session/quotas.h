// What one execution may use, and what it has used. The core has no clock of its own, so deadlines
// are the embedder's: it ends a late run with Execution::Cancel.

#pragma once

#include <cstdint>

namespace sandglass {

// V(name, default, what it bounds)
#define SANDGLASS_QUOTAS(V)                                                                 \
  V(fuel, 100'000'000, "work, at about one unit for a statement or a call")                 \
  V(memory_bytes, uint64_t{64} << 20, "the heap, the stack and calls that wait")            \
  V(calls, 100'000, "host calls in all")                                                    \
  V(calls_in_flight, 256, "unanswered promise-returning calls; the rest wait their turn")   \
  V(reply_bytes, uint64_t{16} << 20, "the JSON of one reply, or of the run's arguments")    \
  V(result_bytes, uint64_t{16} << 20, "the JSON of the result, or of one call's arguments") \
  V(log_bytes, uint64_t{4} << 20, "log lines in all")

// Zero never means unlimited.
struct Quotas {
#define V(name, default_value, description) uint64_t name = default_value;
  SANDGLASS_QUOTAS(V)
#undef V
};

struct Usage {
  uint64_t fuel = 0;          // The same on every run and machine, however it was sliced.
  uint64_t memory_bytes = 0;  // Now. Zero once the execution has ended.
  uint64_t peak_memory_bytes = 0;
  uint64_t calls = 0;
  uint64_t log_bytes = 0;
};

}  // namespace sandglass
