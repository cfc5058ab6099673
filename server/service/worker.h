#pragma once

#include <array>
#include <cstdint>

#include "core/session/pools.h"

namespace sandglass::server {

// What a thread needs in order to run programs. For one thread at a time.
class Worker {
 public:
  explicit Worker(StackBudget& stacks) : pools_(&stacks) {}

  Pools& pools() { return pools_; }
  // Says nothing of any other seed, since those go to other tenants.
  uint64_t NextSeed();

 private:
  Pools pools_;
  std::array<uint64_t, 32> seeds_{};
  size_t seeds_left_ = 0;
};

}  // namespace sandglass::server
