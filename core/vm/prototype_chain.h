#pragma once

#include <cstdint>

#include "core/vm/vm.h"

namespace sandglass {

// Walks from an object up its prototypes, paying for an unusually long chain.
class PrototypeChain {
 public:
  // Caches cover only what is free, or fuel would depend on whether they hit.
  static constexpr uint32_t kFreeLength = 8;

  PrototypeChain(Vm& vm, Object* first) : vm_(vm), current_(first) {}

  // Null at the end.
  Object* current() const { return current_; }
  void Advance() {
    current_ = current_->prototype();
    if (++steps_ > kFreeLength) vm_.Charge(1);
  }

 private:
  Vm& vm_;
  Object* current_;
  uint32_t steps_ = 0;
};

}  // namespace sandglass
