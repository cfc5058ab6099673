#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/safescript/sources.h"

namespace sandglass::safescript {

// Whether a call can be written with this name: one or more words, joined by dots.
bool IsOpName(std::string_view name);

// The ops sorted by name, each with its fields sorted and including its static ones. Throws
// CompileError with `argument` if one is malformed, or with `limit`.
std::vector<CustomOp> CheckedCustomOps(std::vector<CustomOp> ops);

// `ops` are sorted. Null if there is none.
const CustomOp* FindCustomOp(std::span<const CustomOp> ops, std::string_view name);

}  // namespace sandglass::safescript
