// One tenant's compiled programs. No entry is shared with another tenant, so neither content nor
// timing tells one what another has run.

#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/session/program.h"
#include "server/service/actor.h"
#include "server/service/memory_account.h"
#include "server/service/observer.h"

namespace sandglass::server {

using ProgramPtr = std::shared_ptr<const Program>;

// Any thread. Programs are kept by id, and Safescript's bytecode also by its normalized key; the
// least recently used of either kind goes first.
class ProgramCache {
 public:
  // One compile, which concurrent requests for the same program share.
  struct Flight;

  struct Outcome {
    Result<ProgramPtr> program;
    CacheOutcome source;
  };

  struct Found {
    ProgramPtr program;
    // Sources with one id may differ in how their lines end. This is the least that was sent.
    uint64_t source_bytes;
  };

  // A program is charged to `memory` for as long as it lives, in the cache or in a run.
  explicit ProgramCache(MemoryAccount& memory) : memory_(memory) {}

  void SetCapacity(uint64_t bytes);
  uint64_t size_bytes() const;

  // `sent_bytes` is the size of the source, if the request has one.
  std::optional<Found> Find(const std::string& id, std::optional<uint64_t> sent_bytes);
  // Compiles `source` on this thread, unless it is cached by now. If another thread is compiling
  // it, returns nothing and sets `flight`; `waiter` is woken when Poll has an outcome.
  std::optional<Outcome> Compile(const std::string& id, ProgramSource source, uint64_t source_bytes,
                                 std::weak_ptr<Actor> waiter, std::shared_ptr<Flight>& flight);
  std::optional<Outcome> Poll(const Flight& flight);

 private:
  class SharedCode;
  struct Entry {
    std::string key;
    ProgramPtr program;
    std::shared_ptr<const Module> code;
    uint64_t size_bytes = 0;
    uint64_t source_bytes = 0;  // Of a program.
  };
  using Entries = std::list<Entry>;

  Outcome CompileAndCharge(ProgramSource source);
  // These need the lock. Evicted entries go to `evicted`, to be freed after it is released.
  Entry* Touch(std::string_view key);
  void Insert(Entry entry, Entries& evicted);
  void Evict(Entries& evicted);

  MemoryAccount& memory_;

  mutable std::mutex mutex_;  // Guards the rest, and every Flight.
  uint64_t capacity_bytes_ = 0;
  uint64_t size_bytes_ = 0;
  Entries entries_;  // The most recently used first.
  std::unordered_map<std::string_view, Entries::iterator> index_;
  std::unordered_map<std::string, std::shared_ptr<Flight>> flights_;
};

}  // namespace sandglass::server
