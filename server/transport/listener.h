// Accepts connections for gRPC. Its own listener stops for good when the process runs out of
// descriptors, and takes over a Unix socket on which another server is listening.

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/base/result.h"

namespace sandglass::server {

// For one thread at a time. Destroying it closes its sockets, and no handler runs afterwards.
class Listener {
 public:
  // Takes over a connected, non-blocking socket. Runs on the listener's own thread.
  using Handler = std::function<void(int descriptor)>;

  // `address` is HOST:PORT, where port 0 picks a free one, or unix:PATH. A name stands for all its
  // addresses, and 0.0.0.0 or [::] for every address of both IP versions.
  static Result<std::unique_ptr<Listener>> Open(const std::string& address);
  virtual ~Listener() = default;

  // Once. Until then, connections wait.
  virtual void Start(Handler handler) = 0;
  // 0 for a Unix socket.
  virtual int port() const = 0;
};

}  // namespace sandglass::server
