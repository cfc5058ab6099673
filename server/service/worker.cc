#include "server/service/worker.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sandglass::server {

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
