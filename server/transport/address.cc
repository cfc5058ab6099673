#include "server/transport/address.h"

#include <charconv>
#include <cstdint>
#include <string_view>

namespace sandglass::server {

std::optional<HostAndPort> SplitAddress(const std::string& address) {
  const size_t colon = address.rfind(':');
  if (colon == std::string::npos) return std::nullopt;
  uint16_t port = 0;
  const char* end = address.data() + address.size();
  const auto [stop, error] = std::from_chars(address.data() + colon + 1, end, port);
  if (error != std::errc() || stop != end) return std::nullopt;

  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty()) return std::nullopt;
  return HostAndPort{host, port};
}

std::optional<std::string> UnixSocketPath(const std::string& address) {
  for (const std::string_view prefix : {"unix://", "unix:"}) {
    if (address.starts_with(prefix)) return address.substr(prefix.size());
  }
  return std::nullopt;
}

}  // namespace sandglass::server
