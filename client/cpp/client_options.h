#pragma once

#include <cstddef>
#include <cstdint>

namespace sandglass::client {

struct ClientOptions {
  // The most streams that take new runs. Another is opened only when those open are all in use.
  size_t streams = 2;
  // How often a journalled run is resumed after losing its server. It may be what brings servers
  // down, so it must not walk through a fleet. A move from a draining server does not count.
  uint32_t max_resumes = 3;
  // How often in a row a run is sent again after a refusal that had no effect. The wait starts at
  // 20 ms and doubles, up to a second.
  uint32_t max_retries = 9;
  // Whether `overloaded` is among those refusals.
  bool retry_overloaded = true;
};

}  // namespace sandglass::client
