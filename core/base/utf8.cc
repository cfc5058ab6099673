#include "core/base/utf8.h"

#include <unicode/utf8.h>

#include <cstdint>
#include <cstring>

namespace sandglass {
namespace {

bool StartsWithAsciiWord(std::string_view text) {
  uint64_t word = 0;
  if (text.size() < sizeof(word)) return false;
  std::memcpy(&word, text.data(), sizeof(word));
  return (word & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

size_t ValidUtf8Length(std::string_view text) {
  for (size_t next = 0; next < text.size();) {
    if (StartsWithAsciiWord(text.substr(next))) {
      next += sizeof(uint64_t);
      continue;
    }
    const size_t offset = next;
    UChar32 code_point = 0;
    U8_NEXT(text.data(), next, text.size(), code_point);
    if (code_point < 0) return offset;
  }
  return text.size();
}

}  // namespace sandglass
