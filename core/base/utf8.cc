#include "core/base/utf8.h"

#include <unicode/utf8.h>

namespace sandglass {

size_t ValidUtf8Length(std::string_view text) {
  for (size_t next = 0; next < text.size();) {
    const size_t offset = next;
    UChar32 code_point = 0;
    U8_NEXT(text.data(), next, text.size(), code_point);
    if (code_point < 0) return offset;
  }
  return text.size();
}

}  // namespace sandglass
