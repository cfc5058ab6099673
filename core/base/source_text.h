// Turns byte offsets, which is all that syntax trees and bytecode keep, into lines and columns.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/failure.h"

namespace sandglass {

// Each takes time in proportion to `offset`. A line ends with LF, CRLF or CR.
SourceLocation Locate(std::string_view source, uint32_t offset);
// The line that holds `offset`, without its ending.
std::string_view LineAt(std::string_view source, uint32_t offset);

// A failure placed at `offset` of `source`, which must be valid UTF-8. A very long source line is
// cut short.
Failure FailureAt(ErrorCode code, std::string message, std::string_view source, uint32_t offset);

}  // namespace sandglass
