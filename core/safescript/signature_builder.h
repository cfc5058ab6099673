#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/safescript/linkage.h"
#include "core/safescript/signature.h"

namespace sandglass::safescript {

// The signatures of functions of the DAG, in the order given. Throws CompileError with `limit`.
std::vector<Signature> BuildSignatures(const Linkage& linkage, std::span<const uint32_t> functions);

}  // namespace sandglass::safescript
