#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/session/pools.h"
#include "server/service/saturation.h"

namespace sandglass::server {

class FrameBuffer;

// What a thread needs in order to run programs. For one thread at a time.
class Worker {
 public:
  explicit Worker(StackBudget& stacks);
  ~Worker();

  Pools& pools() { return pools_; }
  // Empty between slices.
  FrameBuffer& frames() { return *frames_; }
  // Says nothing of any other seed, since those go to other tenants.
  uint64_t NextSeed();
  bool IsSaturated(TimePoint now) { return saturation_.Check(now); }
  // A patient thread that is woken does not take a core from one that is running.
  void SetPatient(bool patient);

 private:
  Pools pools_;
  const std::unique_ptr<FrameBuffer> frames_;
  std::array<uint64_t, 32> seeds_{};
  size_t seeds_left_ = 0;
  Saturation saturation_;
  bool patient_ = false;
};

}  // namespace sandglass::server
