#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "sandglass/v1/program.pb.h"
#include "server/service/program_cache.h"
#include "server/service/tenant.h"

namespace sandglass::server {

// Sources up to this size are hashed, and SandScript's compiled, within an ordinary slice.
inline constexpr size_t kQuickSourceBytes = 16 << 10;

Lane LaneToCompile(uint64_t source_bytes);

// Refuses a source, or a session's chunk, that is over the quota.
std::optional<Failure> CheckSourceSize(uint64_t bytes, const RunQuotas& quotas);

// Gets one request's program from its tenant's cache or the compiler, over as many slices as that
// takes. For one thread at a time.
class ProgramLoader {
 public:
  // Takes the texts out of `program`.
  ProgramLoader(v1::Program& program, const RunQuotas& quotas);

  // Does what the slice allows. If there is no outcome after it, it returns the lane that it needs
  // next, or nothing if `actor` will be woken.
  std::optional<Lane> Advance(Tenant& tenant, const Slice& slice, Actor& actor);

  std::optional<Result<ProgramPtr>>& outcome() { return outcome_; }
  std::string& id() { return id_; }
  bool sent_source() const { return sent_source_; }
  bool was_cached() const { return was_cached_; }

 private:
  void Adopt(Tenant& tenant, std::optional<ProgramCache::Outcome> outcome);

  const RunQuotas quotas_;
  std::string id_;
  const bool sent_source_;
  ProgramSource source_;
  uint64_t source_bytes_ = 0;
  std::shared_ptr<ProgramCache::Flight> flight_;
  std::optional<Result<ProgramPtr>> outcome_;
  bool was_cached_ = false;
};

}  // namespace sandglass::server
