#pragma once

#include <cstddef>

namespace sandglass {

// Counts work that no fuel pays for, so that a small input cannot cause much of it.
class StepBudget {
 public:
  explicit StepBudget(size_t steps) : left_(steps) {}

  // False once it has run out.
  bool Spend(size_t steps) {
    left_ = steps < left_ ? left_ - steps : 0;
    return left_ > 0;
  }
  bool exhausted() const { return left_ == 0; }
  size_t left() const { return left_; }

 private:
  size_t left_;
};

}  // namespace sandglass
