#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <vector>

#include "core/builtins/shared_realm.h"
#include "core/vm/errors.h"
#include "core/vm/null_host.h"
#include "core/vm/vm.h"

namespace sandglass {

// A Vm on the test's own stack, which is refuelled in slices and counts what it was given.
class VmFixture : public testing::Test, public NullHost {
 protected:
  static constexpr int64_t kSlice = 1000;

  // Runs `body` in a frame below the caller's, so that the collector scans all of its variables.
  template <typename Body>
  void WithVm(const HeapOptions& options, Body body) {
    Vm& vm = vm_.emplace(SharedRealm(), *this, options);
    granted_ = 0;
    auto* const stack_end = static_cast<std::byte*>(__builtin_frame_address(0));
    constexpr size_t kStackBytes = size_t{4} << 20;
    vm.SetStacks({.native = {stack_end - kStackBytes, kStackBytes},
                  .registers = {registers_.get(), Stacks::kRegisterBytes}});
    [&]() __attribute__((noinline)) {
      body(vm);
    }
    ();
  }

  void Refuel() override {
    ++refuels_;
    while (vm_->fuel() < 0) {
      granted_ += kSlice;
      vm_->set_fuel(vm_->fuel() + kSlice);
    }
  }
  int64_t fuel_used() const { return granted_ - vm_->fuel(); }
  int refuels() const { return refuels_; }

 private:
  std::unique_ptr<std::byte[]> registers_{new std::byte[Stacks::kRegisterBytes]};
  std::optional<Vm> vm_;
  int64_t granted_ = 0;
  int refuels_ = 0;
};

}  // namespace sandglass
