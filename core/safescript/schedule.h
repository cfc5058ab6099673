#pragma once

#include <cstdint>
#include <span>

#include "core/safescript/linkage.h"

namespace sandglass::safescript {

// Orders the steps of a function in which a name is read above its assignment. A step that calls
// the host or asserts keeps its place, and draws forward what it needs; any other waits for what it
// needs. Throws CompileError if the steps form a cycle.
std::span<const uint32_t> Schedule(Linkage& linkage, const Function& function);

}  // namespace sandglass::safescript
