// ICU puts a run of combining marks in order in time that grows with the square of its length.

#pragma once

#include <unicode/normalizer2.h>

#include <cstdint>

#include "core/vm/string.h"

namespace sandglass {

struct MarkRuns {
  uint64_t longest = 0;
  uint64_t sum_of_squares = 0;
};

// A mark is a code point that `normalizer` may join with, or move past, the one before it. Takes
// linear time, and neither pays nor pauses.
MarkRuns MeasureMarkRuns(const icu::Normalizer2& normalizer, StringView text);

}  // namespace sandglass
