#pragma once

#include <cstdint>
#include <string>

namespace sandglass {

// A valid program that mixes much of the syntax, always ends, and returns a string that records
// what it did. The same seed gives the same program everywhere.
std::string GenerateProgram(uint32_t seed);

}  // namespace sandglass
