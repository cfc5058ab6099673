#pragma once

#include "core/vm/realm_builder.h"

namespace sandglass {

// V(Name) for each function InstallName, in the order in which they run.
// clang-format off
#define SANDGLASS_INSTALLERS(V) \
  /* The object model. */ \
  V(Boolean) \
  /* Numbers, dates and data. */ \
  /* Text. */ \
  /* The event loop. */ \
  V(Timers) \
  /* What is left out. */
// clang-format on

#define V(name) void Install##name(RealmBuilder& realm);
SANDGLASS_INSTALLERS(V)
#undef V

}  // namespace sandglass
