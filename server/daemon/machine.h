// What this process may use of its machine, or of its container.

#pragma once

#include <cstdint>

namespace sandglass::server {

// By the processor affinity and the control group's quota. At least 1.
unsigned AvailableCores();
// By the physical memory and the control group's limit.
uint64_t AvailableMemoryBytes();

}  // namespace sandglass::server
