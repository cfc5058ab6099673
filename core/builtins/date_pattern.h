// Writes a time in English and in UTC, by a pattern such as "EEE, dd MMM yyyy".

#pragma once

#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

// The pattern is ASCII, with the letters of Unicode's date formats; except that "u" is the signed
// year in four digits or more, and "i" is the year as ISO 8601 writes it. `time` is not NaN. Pays
// fuel.
String* FormatDatePattern(Vm& vm, std::string_view pattern, double time);

}  // namespace sandglass
