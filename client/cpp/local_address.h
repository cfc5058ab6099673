#pragma once

#include <string_view>

namespace sandglass::client {

// Whether traffic to `address`, which is HOST[:PORT] or unix:PATH, stays on this machine. It looks
// up no name, so only `localhost` counts among names.
bool IsLocalAddress(std::string_view address);

}  // namespace sandglass::client
