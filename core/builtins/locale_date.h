#pragma once

#include "core/vm/string.h"

namespace sandglass {

enum class DateParts { kDate, kTime, kDateAndTime };

// toLocaleDateString, toLocaleTimeString or toLocaleString, of a time that is not NaN.
String* FormatLocaleDate(Vm& vm, double time, DateParts parts, Value locales, Value options);

}  // namespace sandglass
