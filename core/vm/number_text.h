// Numbers to text and back, by JavaScript's rules.

#pragma once

#include <array>
#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

using NumberBuffer = std::array<char, 32>;

// The text of String(number), held in `buffer`.
std::string_view FormatNumber(double number, NumberBuffer& buffer);

// Number(text): NaN if it is not a number. Takes linear time, and pays no fuel.
double ParseNumber(StringView text);

// White space or a line terminator, as trim() and \s see it.
bool IsWhiteSpace(char16_t unit);
StringView TrimWhiteSpace(StringView text);

}  // namespace sandglass
