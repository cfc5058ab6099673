#include "core/vm/encoding.h"

#include <string>

#include "core/vm/errors.h"

namespace sandglass {

void RefuseToEncode(std::string_view capacity) {
  throw Abort{ErrorCode::kLimit,
              "a function needs more than " + std::string(capacity) + ": split it"};
}

}  // namespace sandglass
