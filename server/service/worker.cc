#include "server/service/worker.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "server/service/frame_buffer.h"

namespace sandglass::server {

Worker::Worker(StackBudget& stacks) : pools_(&stacks), frames_(std::make_unique<FrameBuffer>()) {}

Worker::~Worker() = default;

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
