// Turns a program, with its imports and overrides, into one self-contained file.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/safescript/linked_program.h"

namespace sandglass::safescript {

enum class TargetLanguage : uint8_t { kTypeScript, kPython };

// Writes `function` and all that it calls. An empty name means `main`, or else every function.
// Fails with `argument` if there is no such function. The text ends with a line break.
Result<std::string> Transpile(const LinkedProgram& program, TargetLanguage language,
                              std::string_view function = {});

}  // namespace sandglass::safescript
