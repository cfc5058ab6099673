#pragma once

#include <cstdint>

#include "core/regexp/regexp.h"

namespace sandglass::regexp {

// Adds up steps, and passes them to a meter (if there is one) in batches.
class StepCounter {
 public:
  static constexpr int64_t kBatch = 1 << 14;

  explicit StepCounter(Meter* meter) : meter_(meter) {}

  void Spend(uint64_t steps) {
    room_ -= static_cast<int64_t>(steps);
    if (room_ < 0) [[unlikely]] {
      Flush();
    }
  }

  void Flush() {
    const uint64_t steps = kBatch - room_;
    room_ = kBatch;
    if (meter_ != nullptr) meter_->Charge(steps);
  }

 private:
  Meter* meter_;
  int64_t room_ = kBatch;
};

}  // namespace sandglass::regexp
