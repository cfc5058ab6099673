// Addresses as an operator writes them: HOST:PORT, [IPV6]:PORT or unix:PATH.

#pragma once

#include <optional>
#include <string>

namespace sandglass::server {

struct HostAndPort {
  std::string host;  // Without the brackets of an IPv6 address.
  int port = 0;
};

std::optional<HostAndPort> SplitAddress(const std::string& address);

// Of `unix:PATH`, or of `unix://PATH` with an absolute path.
std::optional<std::string> UnixSocketPath(const std::string& address);

}  // namespace sandglass::server
