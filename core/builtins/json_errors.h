// The errors of reading JSON. Their messages are Node's, since programs often report them.

#pragma once

#include <cstddef>
#include <string_view>

#include "core/vm/string.h"

namespace sandglass {

enum class JsonEncoding { kCodeUnits, kUtf8 };

// A place in JSON text. Each method pays fuel, and raises a SyntaxError.
struct JsonFault {
  // "PROBLEM at position 5 (line 1 column 6)"
  [[nodiscard]] Value Raise(Vm& vm, std::string_view problem) const;
  // For what cannot start or continue a value. UTF-8 text is the host's, and is not quoted: it may
  // hold a secret that is not yet known as one.
  [[nodiscard]] Value RaiseUnexpectedToken(Vm& vm) const;

  StringView text;
  size_t position;
  JsonEncoding encoding;
};

}  // namespace sandglass
