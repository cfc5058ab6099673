#include "server/daemon/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace sandglass::server {
namespace {

// The folders of this process's version 2 control group and of those above it.
std::vector<std::filesystem::path> ControlGroups() {
  std::vector<std::filesystem::path> folders = {"/sys/fs/cgroup"};
  std::ifstream membership("/proc/self/cgroup");
  for (std::string line; std::getline(membership, line);) {
    if (!line.starts_with("0::/")) continue;
    for (const auto& part : std::filesystem::path(line.substr(4))) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

}  // namespace

unsigned AvailableCores() {
  cpu_set_t allowed;
  uint64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : std::thread::hardware_concurrency();
  for (const std::filesystem::path& group : ControlGroups()) {
    uint64_t quota = 0;
    uint64_t period = 0;
    // With no limit the file says "max", and the read fails.
    if (std::ifstream(group / "cpu.max") >> quota >> period && period > 0) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
  }
  return std::max<uint64_t>(cores, 1);
}

uint64_t AvailableMemoryBytes() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const std::filesystem::path& group : ControlGroups()) {
    uint64_t limit = 0;
    if (std::ifstream(group / "memory.max") >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace sandglass::server
