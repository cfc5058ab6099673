#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/base/failure.h"

namespace sandglass::playground {

struct WebRequest {
  bool is_post = false;
  std::string path;
  std::string body;
};

struct WebResponse {
  unsigned status = 200;
  std::string content_type = "text/plain";
  std::string body;
};

// Called on each connection's own thread.
using WebHandler = std::function<WebResponse(const WebRequest&)>;

// Serves HTTP on loopback, and returns only if it cannot listen. The handler sees no request that
// is addressed to another host name, and no POST that another page made.
Failure ServeWeb(uint16_t port, const std::function<void(const std::string& url)>& on_listening,
                 const WebHandler& handler);

}  // namespace sandglass::playground
