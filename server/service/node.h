#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

#include "core/session/pools.h"
#include "server/egress/https_client.h"
#include "server/service/alarms.h"
#include "server/service/memory_account.h"
#include "server/service/observer.h"
#include "server/service/scheduler.h"
#include "server/tenants/settings.h"

namespace sandglass::server {

struct NodeOptions {
  unsigned threads = 1;
  uint64_t memory_bytes = kUnlimited;  // For all runs, caches and queued frames.
  // How long a stream may go without a first message, or without reading one that was written.
  Duration stall_timeout = std::chrono::seconds(30);
  egress::HttpsClientOptions https;
};

// A compile's own memory is not counted, and can be 700 MB for 4 MiB of source. That fits in what
// the default budget leaves of a machine's memory, once for each so much of the budget.
inline constexpr uint64_t kMemoryPerBulkyCompile = uint64_t{2} << 30;

// What the tenants of one server share. Any thread.
struct Node {
  Node(NodeOptions node_options, Observer& node_observer)
      : options(std::move(node_options)),
        observer(node_observer),
        scheduler(options.threads,
                  std::max<uint64_t>(options.memory_bytes / kMemoryPerBulkyCompile, 1), stacks),
        https(options.https) {}

  const NodeOptions options;
  Observer& observer;
  MemoryAccount memory;
  StackBudget stacks;
  Alarms alarms;
  Scheduler scheduler;
  egress::HttpsClient https;
  std::atomic<bool> draining = false;
};

}  // namespace sandglass::server
