// A VM with what it needs to run: memory, a fiber while it has frames, and fuel in slices.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/session/execution.h"
#include "core/session/fiber.h"
#include "core/session/heap_memory.h"
#include "core/vm/vm.h"

namespace sandglass {

struct Pools::Parts {
  BlockPool blocks;
  FiberPool fibers;
};

class Machine {
 public:
  Machine(Host& host, const RunOptions& options);

  // Requires has_vm().
  Vm& vm() { return *vm_; }
  bool has_vm() const { return vm_.has_value(); }
  // Each requires that no task is suspended. Fuel and peak memory carry over to a new VM.
  void CreateVm();
  void DestroyVm(Pools* pools);
  // A piece of DestroyVm's work. Returns whether more is left.
  bool DismantleHeapPiece(Pools& pools);

  // Lets the VM use this much more fuel, within the quota, before it calls Host::Refuel.
  void GrantFuel(uint64_t units);
  // Until the loan ends, the VM's fuel may be set and used freely, and is not counted.
  void LendFuel();
  void EndLoan();
  // May be past the quota.
  uint64_t fuel_used() const;
  void ReportUsage(Usage& usage) const;

  // Starts `task` on a fiber, or resumes the task that is suspended, until it suspends or returns.
  // False if there was no fiber to be had. With no pools, memory comes from the system.
  bool Run(Pools* pools, Fiber::Task task, void* argument);
  bool suspended() const { return fiber_ != nullptr; }
  // Called by the task.
  void Suspend() { fiber_->Suspend(); }
  // Gives back what deep calls have touched, which stops counting as memory. Requires a task with
  // no script frame live.
  void ReleaseStacks();

 private:
  Host& host_;
  const RunOptions& options_;
  PooledMemory pooled_memory_;
  SegmentMemory segment_memory_;
  std::unique_ptr<Fiber> fiber_;
  uint64_t fuel_granted_ = 0;  // Since the start. What the VM still holds is not yet used.
  bool fuel_lent_ = false;
  uint64_t earlier_peak_bytes_ = 0;
  std::optional<Vm> vm_;
};

}  // namespace sandglass
