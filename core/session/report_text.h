// Bounds on what a report copies from a program, which chooses the length of its names and texts.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

inline constexpr size_t kMaxShownNameBytes = 256;
// Of one value, as text or as JSON.
inline constexpr size_t kMaxShownValueBytes = size_t{1} << 20;
// A list of variables or instructions ends once it has reached this.
inline constexpr size_t kMaxReportBytes = size_t{8} << 20;
inline constexpr std::string_view kCutMark = "…";

// Each ends in kCutMark if there was more.
std::string CutText(std::string_view text, size_t max_bytes);
// Reads only the start of the name, which must be flat.
std::string CutName(const String* name);

}  // namespace sandglass
