// One tenant's state on this server, and the decision whether to take on more of its work.

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/base/failure.h"
#include "server/service/node.h"
#include "server/service/program_cache.h"
#include "server/service/refusal.h"
#include "server/tenants/budget.h"
#include "server/tenants/settings.h"

namespace sandglass::server {

// Any thread. It lasts across reloads, and after its removal until its work has ended.
class Tenant {
 public:
  Tenant(Node& node, const std::string& name);

  // `cache_share_bytes` is this tenant's part of what the node keeps for caches.
  void Configure(TenantSettings settings, uint64_t cache_share_bytes);
  // Work keeps the settings that it was admitted under.
  std::shared_ptr<const TenantSettings> settings() const;

  // If nothing is returned, the request has been charged, and the caller must make a Footprint.
  std::optional<Refusal> Admit(const TenantSettings& settings, TimePoint now);
  // For admitted work that has had to queue: what went before it may have filled the memory since.
  std::optional<Refusal> ConfirmAdmission(const TenantSettings& settings, TimePoint now);
  // During an overload: why any start that came now would be refused, if it would. Whoever refuses
  // one for that reason must call NoteRefused.
  std::optional<Refusal> RefusalInOverload(TimePoint now);
  void NoteRefused(const Refusal& refusal, TimePoint now);

  // Returns false if the tenant has too many already.
  [[nodiscard]] bool AddStream(const TenantSettings& settings);
  void RemoveStream() { --streams_; }

  Node& node() { return node_; }
  TenantObserver& observer() { return *observer_; }
  MemoryAccount& memory() { return memory_; }
  ProgramCache& cache() { return cache_; }
  Share& share() { return share_; }
  const std::shared_ptr<Budget>& request_budget() { return request_budget_; }
  const std::shared_ptr<Budget>& fuel_budget() { return fuel_budget_; }
  uint64_t runs() const { return runs_; }
  uint64_t streams() const { return streams_; }

 private:
  friend class Footprint;

  std::optional<Refusal> CheckLimits(const TenantLimits& limits, TimePoint now);
  std::optional<Refusal> CheckMemory(const TenantLimits& limits, uint64_t percent) const;
  std::optional<Refusal> CheckQueueDelay(const TenantLimits& limits, TimePoint now) const;

  Node& node_;
  const std::unique_ptr<TenantObserver> observer_;
  MemoryAccount memory_;
  ProgramCache cache_;
  Share share_;
  const std::shared_ptr<Budget> request_budget_;
  const std::shared_ptr<Budget> fuel_budget_;
  std::atomic<uint64_t> runs_ = 0;
  std::atomic<uint64_t> stacks_ = 0;
  std::atomic<uint64_t> streams_ = 0;

  mutable std::mutex mutex_;  // Guards the next.
  std::shared_ptr<const TenantSettings> settings_;
};

// What one admitted run, session or compile holds of its tenant's limits. For one thread at a time.
class Footprint {
 public:
  Footprint(Tenant& tenant, uint64_t bytes);
  Footprint(const Footprint&) = delete;
  ~Footprint();

  // Records what is held now. Returns why the work must end, if it grew past a shared limit.
  std::optional<Failure> Update(uint64_t bytes, bool holds_stack, const TenantLimits& limits);

 private:
  void Record(uint64_t bytes, bool holds_stack);

  Tenant& tenant_;
  uint64_t bytes_ = 0;
  bool holds_stack_ = false;
};

}  // namespace sandglass::server
