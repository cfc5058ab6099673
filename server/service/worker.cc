#include "server/service/worker.h"

#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "server/service/frame_buffer.h"

namespace sandglass::server {

Worker::Worker(StackBudget& stacks) : pools_(&stacks), frames_(std::make_unique<FrameBuffer>()) {}

Worker::~Worker() = default;

// It only saves time, so a refusal is ignored, and so is a policy that the operator has chosen.
void Worker::SetPatient(bool patient) {
  if (std::exchange(patient_, patient) == patient) return;
  if (sched_getscheduler(0) != (patient ? SCHED_OTHER : SCHED_BATCH)) return;
  const sched_param no_priority{};
  sched_setscheduler(0, patient ? SCHED_BATCH : SCHED_OTHER, &no_priority);
}

uint64_t Worker::NextSeed() {
  if (seeds_left_ == 0) {
    if (getentropy(seeds_.data(), sizeof(seeds_)) != 0) {
      throw std::system_error(errno, std::generic_category(), "getentropy");
    }
    seeds_left_ = seeds_.size();
  }
  return seeds_[--seeds_left_];
}

}  // namespace sandglass::server
