#include "server/service/refusal.h"

#include <array>
#include <string>

namespace sandglass::server {
namespace {

Failure FailureAt(AdmissionLimit limit, const std::string& label) {
  if (limit == AdmissionLimit::kDraining) {
    return {.code = ErrorCode::kUnavailable,
            .message = "This server is shutting down. Try again on a new connection."};
  }
  return {.code = ErrorCode::kOverloaded,
          .message =
              "The limit `" + label + "` has been reached, so nothing was run. Try again later."};
}

}  // namespace

const Failure& Refusal::failure() const {
  static const std::array kFailures = {
#define V(name, label) FailureAt(AdmissionLimit::k##name, label),
      SANDGLASS_ADMISSION_LIMITS(V)
#undef V
  };
  return kFailures[static_cast<size_t>(limit)];
}

}  // namespace sandglass::server
