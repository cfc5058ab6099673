#pragma once

#include <string>

#include "core/safescript/linkage.h"

namespace sandglass::safescript {

// A digest of all that code generation reads: programs with equal keys get equal bytecode.
std::string DagKey(const Linkage& linkage);

}  // namespace sandglass::safescript
