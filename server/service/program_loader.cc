#include "server/service/program_loader.h"

#include <utility>

#include "server/service/from_wire.h"

namespace sandglass::server {

Lane LaneToCompile(uint64_t source_bytes) {
  constexpr uint64_t kBulkySourceBytes = 256 << 10;
  if (source_bytes > kBulkySourceBytes) return Lane::kBulky;
  return source_bytes > kQuickSourceBytes ? Lane::kUnbroken : Lane::kWoken;
}

std::optional<Failure> CheckSourceSize(uint64_t bytes, const RunQuotas& quotas) {
  if (bytes <= quotas.source_bytes) return std::nullopt;
  return Failure{.code = ErrorCode::kLimit,
                 .message = "The source has " + std::to_string(bytes) +
                            " bytes, and the quota `source_bytes` allows " +
                            std::to_string(quotas.source_bytes) + "."};
}

ProgramLoader::ProgramLoader(v1::Program& program, const RunQuotas& quotas)
    : quotas_(quotas), id_(std::move(*program.mutable_id())), sent_source_(id_.empty()) {
  if (!sent_source_) return;
  source_bytes_ = program.source().size();
  for (const v1::Module& module : program.modules()) source_bytes_ += module.ByteSizeLong();
  for (const v1::CustomOp& op : program.custom_ops()) source_bytes_ += op.ByteSizeLong();
  if (std::optional<Failure> failure = CheckSourceSize(source_bytes_, quotas)) {
    outcome_ = std::move(*failure);
  } else if (Result<ProgramSource> source = TakeSource(program); source.ok()) {
    source_ = *std::move(source);
  } else {
    outcome_ = source.failure();
  }
}

std::optional<Lane> ProgramLoader::Advance(Tenant& tenant, const Slice& slice, Actor& actor) {
  ProgramCache& cache = tenant.cache();
  if (outcome_) return std::nullopt;
  if (flight_) {
    Adopt(tenant, cache.Poll(*flight_));
    return std::nullopt;
  }

  const bool unbroken = Allows(slice.lane, Lane::kUnbroken);
  if (source_bytes_ > kQuickSourceBytes && !unbroken) return Lane::kUnbroken;
  if (id_.empty()) id_ = ProgramId(source_);

  const auto sent_bytes = sent_source_ ? std::optional(source_bytes_) : std::nullopt;
  if (std::optional<ProgramCache::Found> found = cache.Find(id_, sent_bytes)) {
    Adopt(tenant, {{std::move(found->program), CacheOutcome::kExactHit}});
    if (auto failure = CheckSourceSize(found->source_bytes, quotas_)) {
      outcome_ = std::move(*failure);
    }
  } else if (!sent_source_) {
    const Failure unknown{.code = ErrorCode::kUnknownProgram,
                          .message = "No program with this id is cached. Send its source."};
    Adopt(tenant, {{unknown, CacheOutcome::kMiss}});
  } else if (source_.language == Language::kSafescript && !unbroken) {
    return Lane::kUnbroken;  // Even a small one can take long to analyse.
  } else if (const Lane needed = LaneToCompile(source_bytes_); !Allows(slice.lane, needed)) {
    return needed;
  } else {
    Adopt(tenant,
          cache.Compile(id_, std::move(source_), source_bytes_, actor.weak_from_this(), flight_));
  }
  return std::nullopt;
}

void ProgramLoader::Adopt(Tenant& tenant, std::optional<ProgramCache::Outcome> outcome) {
  if (!outcome) return;
  tenant.observer().OnCacheLookup(outcome->source);
  was_cached_ = outcome->source != CacheOutcome::kMiss;
  outcome_ = std::move(outcome->program);
}

}  // namespace sandglass::server
