#include "core/builtins/combining_marks.h"

#include <unicode/utf16.h>

#include <algorithm>

namespace sandglass {

MarkRuns MeasureMarkRuns(const icu::Normalizer2& normalizer, StringView text) {
  constexpr UChar32 kFirstMark = 0x300;
  MarkRuns runs;
  uint64_t length = 0;
  for (size_t i = 0; i < text.length();) {
    const auto code_point = static_cast<UChar32>(text.CodePointAt(i));
    i += U16_LENGTH(code_point);
    if (code_point < kFirstMark || normalizer.hasBoundaryBefore(code_point)) {
      length = 0;
      continue;
    }
    runs.sum_of_squares += 2 * length + 1;  // From one square to the next.
    runs.longest = std::max(runs.longest, ++length);
  }
  return runs;
}

}  // namespace sandglass
