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

// As much of `text` as fits in `max_bytes`, cut between code points.
std::string_view Utf8Prefix(std::string_view text, size_t max_bytes);
std::string_view WithoutByteOrderMark(std::string_view text);

// A failure placed at `offset` of `source`, which must be valid UTF-8. A very long source line is
// cut short.
Failure FailureAt(ErrorCode code, std::string message, std::string_view source, uint32_t offset);

}  // namespace sandglass
