#include "core/base/tool_name.h"

namespace sandglass {

bool IsToolName(std::string_view name) {
  char previous = '.';
  for (const char c : name) {
    if (static_cast<unsigned char>(c) <= ' ' || c == ':') return false;
    if (c == '.' && previous == '.') return false;
    previous = c;
  }
  return previous != '.';
}

}  // namespace sandglass
