#pragma once

#include "core/base/failure.h"
#include "server/service/observer.h"
#include "server/tenants/clock.h"

namespace sandglass::server {

// Why work was not admitted. It allocates nothing, since an overload makes more of these than runs.
struct Refusal {
  const Failure& failure() const;

  AdmissionLimit limit;
  Duration retry_after{};
};

}  // namespace sandglass::server
