#include "server/service/program_cache.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace sandglass::server {
namespace {

constexpr uint64_t kEntryOverheadBytes = 256;

class ChargedProgram {
 public:
  ChargedProgram(ProgramPtr program, MemoryAccount& memory)
      : program_(std::move(program)), memory_(memory) {
    memory_.Add(bytes());
  }
  ChargedProgram(const ChargedProgram&) = delete;
  ~ChargedProgram() { memory_.Add(-bytes()); }

  const Program* get() const { return program_.get(); }

 private:
  int64_t bytes() const { return static_cast<int64_t>(program_->size_bytes()); }

  const ProgramPtr program_;
  MemoryAccount& memory_;
};

}  // namespace

struct ProgramCache::Flight {
  std::optional<Result<ProgramPtr>> program;
  std::vector<std::weak_ptr<Actor>> waiters;
};

// The second level, as one compile sees it.
class ProgramCache::SharedCode final : public CodeCache {
 public:
  explicit SharedCode(ProgramCache& cache) : cache_(cache) {}

  bool hit() const { return hit_; }

  std::shared_ptr<const Module> Find(const std::string& key) override {
    const std::lock_guard lock(cache_.mutex_);
    const Entry* entry = cache_.Touch(key);
    hit_ = entry != nullptr;
    return hit_ ? entry->code : nullptr;
  }

  void Insert(const std::string& key, std::shared_ptr<const Module> module,
              size_t size_bytes) override {
    Entries evicted;
    const std::lock_guard lock(cache_.mutex_);
    cache_.Insert({.key = key, .code = std::move(module), .size_bytes = size_bytes}, evicted);
  }

 private:
  ProgramCache& cache_;
  bool hit_ = false;
};

void ProgramCache::SetCapacity(uint64_t bytes) {
  Entries evicted;
  const std::lock_guard lock(mutex_);
  capacity_bytes_ = bytes;
  Evict(evicted);
}

uint64_t ProgramCache::size_bytes() const {
  const std::lock_guard lock(mutex_);
  return size_bytes_;
}

std::optional<ProgramCache::Found> ProgramCache::Find(const std::string& id,
                                                      std::optional<uint64_t> sent_bytes) {
  const std::lock_guard lock(mutex_);
  Entry* entry = Touch(id);
  if (entry == nullptr) return std::nullopt;
  if (sent_bytes) entry->source_bytes = std::min(entry->source_bytes, *sent_bytes);
  return Found{entry->program, entry->source_bytes};
}

std::optional<ProgramCache::Outcome> ProgramCache::Compile(const std::string& id,
                                                           ProgramSource source,
                                                           uint64_t source_bytes,
                                                           std::weak_ptr<Actor> waiter,
                                                           std::shared_ptr<Flight>& flight) {
  Entries evicted;
  std::unique_lock lock(mutex_);
  if (const Entry* entry = Touch(id)) return Outcome{entry->program, CacheOutcome::kExactHit};
  if (const auto found = flights_.find(id); found != flights_.end()) {
    flight = found->second;
    flight->waiters.push_back(std::move(waiter));
    return std::nullopt;
  }
  const auto own_flight = flights_[id] = std::make_shared<Flight>();
  lock.unlock();

  Outcome outcome = CompileAndCharge(std::move(source));

  lock.lock();
  flights_.erase(id);
  own_flight->program = outcome.program;
  if (outcome.program.ok()) {
    const ProgramPtr& program = *outcome.program;
    Insert({.key = id,
            .program = program,
            .size_bytes = program->size_bytes(),
            .source_bytes = source_bytes},
           evicted);
  }
  lock.unlock();

  for (const std::weak_ptr<Actor>& other : own_flight->waiters) {
    if (const auto actor = other.lock()) actor->Wake();
  }
  return outcome;
}

std::optional<ProgramCache::Outcome> ProgramCache::Poll(const Flight& flight) {
  const std::lock_guard lock(mutex_);
  if (!flight.program) return std::nullopt;
  return Outcome{*flight.program,
                 flight.program->ok() ? CacheOutcome::kExactHit : CacheOutcome::kMiss};
}

ProgramCache::Outcome ProgramCache::CompileAndCharge(ProgramSource source) {
  try {
    SharedCode shared_code(*this);
    Result<ProgramPtr> program = Program::Compile(std::move(source), &shared_code);
    if (!program.ok()) return {std::move(program), CacheOutcome::kMiss};
    const auto charged = std::make_shared<ChargedProgram>(*std::move(program), memory_);
    return {ProgramPtr(charged, charged->get()),
            shared_code.hit() ? CacheOutcome::kNormalizedHit : CacheOutcome::kMiss};
  } catch (const std::exception& error) {
    // Those who wait for this flight need an outcome whatever happens.
    return {Failure{.code = ErrorCode::kInternal, .message = error.what()}, CacheOutcome::kMiss};
  }
}

ProgramCache::Entry* ProgramCache::Touch(std::string_view key) {
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return &*found->second;
}

void ProgramCache::Insert(Entry entry, Entries& evicted) {
  entry.size_bytes += kEntryOverheadBytes;
  if (entry.size_bytes > capacity_bytes_ || index_.contains(entry.key)) return;
  size_bytes_ += entry.size_bytes;
  entries_.push_front(std::move(entry));
  index_.emplace(entries_.front().key, entries_.begin());
  Evict(evicted);
}

void ProgramCache::Evict(Entries& evicted) {
  while (size_bytes_ > capacity_bytes_) {
    size_bytes_ -= entries_.back().size_bytes;
    index_.erase(entries_.back().key);
    evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }
}

}  // namespace sandglass::server
