#include "core/session/machine.h"

#include <algorithm>
#include <utility>

#include "core/builtins/shared_realm.h"

namespace sandglass {
namespace {

// Leaves the VM's signed counter room for what is charged and given back.
constexpr uint64_t kMaxGrant = uint64_t{1} << 60;

}  // namespace

Pools::Pools(StackBudget* stacks) : parts_(new Parts{{}, FiberPool(stacks)}) {}

Pools::~Pools() = default;

Machine::Machine(Host& host, const RunOptions& options)
    : host_(host), options_(options), segment_memory_(options.segment) {}

void Machine::CreateVm() {
  HeapOptions heap = {.limit_bytes = options_.quotas.memory_bytes,
                      .source = &pooled_memory_,
                      .collect_at_every_allocation = options_.collect_at_every_allocation};
  if (!options_.segment.empty()) {
    heap.limit_bytes = std::min(heap.limit_bytes, options_.segment.size());
    heap.source = &segment_memory_;
  }
  vm_.emplace(SharedRealm(), host_, heap);
}

void Machine::DestroyVm(Pools* pools) {
  if (!vm_) return;
  fuel_granted_ = fuel_used();
  earlier_peak_bytes_ = std::max<uint64_t>(earlier_peak_bytes_, vm_->heap().stats().peak_bytes);
  pooled_memory_.set_pool(pools ? &pools->parts().blocks : nullptr);
  vm_.reset();
  pooled_memory_.set_pool(nullptr);
}

bool Machine::DismantleHeapPiece(Pools& pools) {
  pooled_memory_.set_pool(&pools.parts().blocks);
  const bool more = vm_->heap().DismantlePiece();
  pooled_memory_.set_pool(nullptr);
  return more;
}

void Machine::GrantFuel(uint64_t units) {
  const uint64_t used = fuel_used();
  fuel_granted_ = std::min(options_.quotas.fuel, used + std::min(units, kMaxGrant));
  vm_->set_fuel(static_cast<int64_t>(fuel_granted_ - used));
}

void Machine::LendFuel() {
  fuel_granted_ = fuel_used();
  fuel_lent_ = true;
}

void Machine::EndLoan() {
  fuel_lent_ = false;
  vm_->set_fuel(0);
}

uint64_t Machine::fuel_used() const {
  return vm_ && !fuel_lent_ ? fuel_granted_ - vm_->fuel() : fuel_granted_;
}

void Machine::ReportUsage(Usage& usage) const {
  const HeapStats stats = vm_ ? vm_->heap().stats() : HeapStats();
  usage.fuel = std::min(fuel_used(), options_.quotas.fuel);
  usage.memory_bytes = stats.held_bytes;
  usage.peak_memory_bytes = std::max<uint64_t>(earlier_peak_bytes_, stats.peak_bytes);
}

bool Machine::Run(Pools* pools, Fiber::Task task, void* argument) {
  const bool resuming = suspended();
  if (!resuming) {
    fiber_ = pools ? pools->parts().fibers.Take() : Fiber::Create(nullptr);
    if (!fiber_) return false;
    vm_->SetStacks(fiber_->stacks());
  }
  pooled_memory_.set_pool(pools ? &pools->parts().blocks : nullptr);
  resuming ? fiber_->Resume() : fiber_->Start(task, argument);
  pooled_memory_.set_pool(nullptr);
  if (fiber_->suspended()) return true;

  ReleaseStacks();
  if (pools) pools->parts().fibers.Give(std::move(fiber_));
  fiber_.reset();
  return true;
}

void Machine::ReleaseStacks() {
  if (vm_->stack_bytes() > Fiber::kWarmBytes) fiber_->Trim();
  vm_->SetStacks(fiber_->stacks());
}

}  // namespace sandglass
