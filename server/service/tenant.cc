#include "server/service/tenant.h"

#include <algorithm>
#include <utility>

namespace sandglass::server {
namespace {

using namespace std::chrono_literals;

constexpr Duration kUsualRetry = 100ms;
constexpr Duration kLongestRetry = 3s;
// The last of a fuel budget is for runs under way. Were new ones to take it as it came, they would
// pile up half done.
constexpr Duration kFuelReserve = 1s;
constexpr uint64_t kShorteningInOverload = 10;
// Runs so short that many start in this time cost a third more if they wait for much longer.
constexpr uint64_t kDelayOfManyStartsMs = 5;

// As memory fills, the newest and the largest work goes first, which leaves the rest room to
// finish. These are percentages of a limit.
constexpr uint64_t kLevelToAdmit = 80;
constexpr uint64_t kLevelToBegin = 85;
constexpr uint64_t kLevelForLargeRuns = 90;
constexpr uint64_t kLargeRunBytes = 256 << 10;

bool HasReached(const MemoryAccount& account, uint64_t limit, uint64_t percent) {
  return account.used() >= limit / 100 * percent;
}

}  // namespace

Tenant::Tenant(Node& node, const std::string& name)
    : node_(node),
      observer_(node.observer.ObserveTenant(name)),
      memory_(&node.memory),
      cache_(memory_),
      request_budget_(std::make_shared<Budget>(1s)),
      fuel_budget_(std::make_shared<Budget>(1min)) {}

void Tenant::Configure(TenantSettings settings, uint64_t cache_share_bytes) {
  const TenantLimits& limits = settings.limits;
  const TimePoint now = Clock::now();
  share_.set_weight(settings.weight);
  cache_.SetCapacity(std::min({limits.cache_bytes, limits.memory_bytes / 4, cache_share_bytes}));
  request_budget_->SetCapacity(limits.requests_per_second, now);
  fuel_budget_->SetCapacity(limits.fuel_per_minute, now);

  auto shared = std::make_shared<const TenantSettings>(std::move(settings));
  const std::lock_guard lock(mutex_);
  settings_ = std::move(shared);
}

std::shared_ptr<const TenantSettings> Tenant::settings() const {
  const std::lock_guard lock(mutex_);
  return settings_;
}

std::optional<Refusal> Tenant::Admit(const TenantSettings& settings, TimePoint now) {
  const std::optional<Refusal> refusal = CheckLimits(settings.limits, now);
  if (refusal) {
    NoteRefused(*refusal, now);
  } else {
    request_budget_->Spend(1, now);
  }
  return refusal;
}

std::optional<Refusal> Tenant::ConfirmAdmission(const TenantSettings& settings, TimePoint now) {
  const std::optional<Refusal> refusal = CheckMemory(settings.limits, kLevelToBegin);
  if (refusal) NoteRefused(*refusal, now);
  return refusal;
}

std::optional<Refusal> Tenant::RefusalInOverload(TimePoint now) {
  if (!share_.IsOverloaded(now)) return std::nullopt;
  return CheckLimits(settings()->limits, now);
}

void Tenant::NoteRefused(const Refusal& refusal, TimePoint now) {
  observer_->OnRefused(refusal.limit);
  if (refusal.limit == AdmissionLimit::kQueueDelay) node_.scheduler.NoteOverload(share_, now);
}

std::optional<Refusal> Tenant::CheckLimits(const TenantLimits& limits, TimePoint now) {
  if (runs_ >= limits.concurrent_runs) return Refusal{AdmissionLimit::kConcurrentRuns, kUsualRetry};
  if (auto refusal = CheckMemory(limits, kLevelToAdmit)) return refusal;
  if (auto refusal = CheckQueueDelay(limits, now)) return refusal;
  if (const Duration wait = fuel_budget_->Wait(now, kFuelReserve); wait > 0s) {
    return Refusal{AdmissionLimit::kFuel, wait};
  }
  if (const Duration wait = request_budget_->Wait(now); wait > 0s) {
    return Refusal{AdmissionLimit::kRate, wait};
  }
  return std::nullopt;
}

std::optional<Refusal> Tenant::CheckMemory(const TenantLimits& limits, uint64_t percent) const {
  if (HasReached(memory_, limits.memory_bytes, percent)) {
    return Refusal{AdmissionLimit::kTenantMemory, kUsualRetry};
  }
  if (HasReached(node_.memory, node_.options.memory_bytes, percent)) {
    return Refusal{AdmissionLimit::kNodeMemory, kUsualRetry};
  }
  return std::nullopt;
}

// By the time that the oldest start is late, a steady overload has queued far too many. So once it
// has been, starts go by a forecast, until the overload is over. A queue that never
// empties gains nothing by being long, so the limit is lower meanwhile.
std::optional<Refusal> Tenant::CheckQueueDelay(const TenantLimits& limits, TimePoint now) const {
  const bool overloaded = share_.IsOverloaded(now);
  const Duration delay =
      share_.QueueDelay(now, overloaded ? StartDelay::kForecast : StartDelay::kSoFar);
  uint64_t limit_ms = limits.queue_delay_ms / (overloaded ? kShorteningInOverload : 1);
  if (overloaded && share_.has_many_starts()) limit_ms = std::min(limit_ms, kDelayOfManyStartsMs);
  if (WholeMs(delay) <= limit_ms) return std::nullopt;
  return Refusal{AdmissionLimit::kQueueDelay, std::min(delay, kLongestRetry)};
}

bool Tenant::AddStream(const TenantSettings& settings) {
  if (++streams_ <= settings.limits.streams) return true;
  RemoveStream();
  return false;
}

Footprint::Footprint(Tenant& tenant, uint64_t bytes) : tenant_(tenant) {
  ++tenant_.runs_;
  Record(bytes, false);
}

Footprint::~Footprint() {
  Record(0, false);
  --tenant_.runs_;
}

std::optional<Failure> Footprint::Update(uint64_t bytes, bool holds_stack,
                                         const TenantLimits& limits) {
  const bool grew = bytes > bytes_;
  const bool took_stack = holds_stack && !holds_stack_;
  Record(bytes, holds_stack);

  if (took_stack && tenant_.stacks_ > limits.stacks) {
    return Failure{.code = ErrorCode::kOverloaded,
                   .message =
                       "The limit `stacks` has been reached: too many of this tenant's runs "
                       "are computing or in a blocking call."};
  }
  if (grew && tenant_.memory_.used() > limits.memory_bytes) {
    return Failure{.code = ErrorCode::kMemory,
                   .message = "This tenant's runs together need more than its limit of " +
                              std::to_string(limits.memory_bytes) + " bytes."};
  }
  const Node& node = tenant_.node_;
  const uint64_t level = bytes > kLargeRunBytes ? kLevelForLargeRuns : 100;
  if (grew && HasReached(node.memory, node.options.memory_bytes, level)) {
    return Failure{.code = ErrorCode::kOverloaded, .message = "The server has no memory left."};
  }
  return std::nullopt;
}

void Footprint::Record(uint64_t bytes, bool holds_stack) {
  tenant_.memory_.Add(static_cast<int64_t>(bytes - std::exchange(bytes_, bytes)));
  if (holds_stack == std::exchange(holds_stack_, holds_stack)) return;
  if (holds_stack) {
    ++tenant_.stacks_;
  } else {
    --tenant_.stacks_;
  }
}

}  // namespace sandglass::server
