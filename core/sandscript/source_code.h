// Finds the code in a source, which may have a byte-order mark and a Markdown fence around it.

#pragma once

#include <cstdint>
#include <string_view>

namespace sandglass::sandscript {

struct SourceCode {
  std::string_view text;  // The source, from its first byte to the end of the code.
  uint32_t start = 0;     // Where the code begins.
  bool typescript = false;
};

// Throws CompileError if the source begins with a fence but is not just one.
SourceCode FindCode(std::string_view source);

}  // namespace sandglass::sandscript
