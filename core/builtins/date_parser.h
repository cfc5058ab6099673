#pragma once

#include "core/vm/string.h"

namespace sandglass {

// Date.parse: the time value of ISO 8601 text, or of the English forms that Node reads, such as
// "July 4, 2024 3:06 PM EDT" and "7/4/24". NaN for anything else. With no zone, a time is UTC.
double ParseDate(Vm& vm, StringView text);

}  // namespace sandglass
