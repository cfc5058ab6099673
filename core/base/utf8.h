#pragma once

#include <cstddef>
#include <string_view>

namespace sandglass {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The offset of the first byte that is not part of well-formed UTF-8, or else the size of `text`.
size_t ValidUtf8Length(std::string_view text);

}  // namespace sandglass
