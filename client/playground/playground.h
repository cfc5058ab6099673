// An editor and debugger in the browser.

#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "client/cpp/client.h"

namespace sandglass::playground {

// Serves the page on loopback until the process ends, and returns only if it cannot listen. Port 0
// picks a free one. Programs run through `client`.
Failure Serve(client::Client& client, uint16_t port,
              const std::function<void(const std::string& url)>& on_listening);

}  // namespace sandglass::playground
