#include "core/base/failure.h"

namespace sandglass {

std::string_view ErrorCodeName(ErrorCode code) {
  static constexpr std::string_view kNames[] = {
#define V(name, text) text,
      SANDGLASS_ERROR_CODES(V)
#undef V
  };
  return kNames[static_cast<size_t>(code)];
}

}  // namespace sandglass
