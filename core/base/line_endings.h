#pragma once

#include <string>
#include <string_view>

namespace sandglass {

// `text` as Unix saves it: no byte-order mark, and LF for each CRLF or CR.
std::string AsUnixText(std::string_view text);

}  // namespace sandglass
