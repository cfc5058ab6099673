#include "server/egress/address_guard.h"

#include <absl/strings/numbers.h>
#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

namespace sandglass::egress {
namespace {

constexpr const char* kAnyIpv4 = "0.0.0.0/0";
constexpr const char* kGlobalIpv6 = "2000::/3";
constexpr const char* kNat64 = "64:ff9b::/96";

// The special-purpose networks inside kAnyIpv4 and kGlobalIpv6.
constexpr const char* kNotPublic[] = {
    "0.0.0.0/8",       // This host.
    "10.0.0.0/8",      // Private.
    "100.64.0.0/10",   // Carrier-grade NAT.
    "127.0.0.0/8",     // Loopback.
    "169.254.0.0/16",  // Link-local.
    "172.16.0.0/12",   // Private.
    "192.0.0.0/24",    // Protocol assignments.
    "192.168.0.0/16",  // Private.
    "198.18.0.0/15",   // Benchmarking.
    "224.0.0.0/3",     // Multicast, reserved and broadcast.
    "2001::/23",       // Protocol assignments, Teredo among them.
    "2002::/16",       // 6to4, which can wrap a private address.
};

// IPv4 is held in its IPv6 form, ::ffff:a.b.c.d.
struct Network {
  std::array<uint8_t, 16> bytes{};
  unsigned prefix_bits = 128;
};

std::optional<Network> ParseNetwork(const std::string& text) {
  const size_t slash = text.find('/');
  std::string address = text.substr(0, slash);
  const bool is_ipv4 = address.find(':') == std::string::npos;
  if (is_ipv4) address.insert(0, "::ffff:");
  Network network;
  if (inet_pton(AF_INET6, address.c_str(), network.bytes.data()) != 1) return std::nullopt;
  if (is_ipv4 && address.find('.') == std::string::npos) return std::nullopt;
  if (slash == std::string::npos) return network;

  const unsigned width = is_ipv4 ? 32 : 128;
  unsigned bits = 0;
  if (!absl::SimpleAtoi(text.substr(slash + 1), &bits) || bits > width) return std::nullopt;
  network.prefix_bits = 128 - width + bits;
  return network;
}

bool Contains(const std::string& network_text, const Network& address) {
  const std::optional<Network> network = ParseNetwork(network_text);
  if (!network) return false;
  for (unsigned bit = 0; bit < network->prefix_bits; ++bit) {
    if ((network->bytes[bit / 8] ^ address.bytes[bit / 8]) & (0x80 >> bit % 8)) return false;
  }
  return true;
}

}  // namespace

bool IsNetwork(const std::string& text) {
  return ParseNetwork(text).has_value();
}

bool MayConnect(const std::string& text, std::span<const std::string> allowed_networks) {
  std::optional<Network> address = ParseNetwork(text);
  if (!address) return false;
  if (Contains(kNat64, *address)) {
    std::copy_n(ParseNetwork(kAnyIpv4)->bytes.begin(), 12, address->bytes.begin());
  }
  const auto holds_it = [&](const std::string& network) { return Contains(network, *address); };
  if (std::any_of(allowed_networks.begin(), allowed_networks.end(), holds_it)) return true;
  return (holds_it(kAnyIpv4) || holds_it(kGlobalIpv6)) &&
         std::none_of(std::begin(kNotPublic), std::end(kNotPublic), holds_it);
}

}  // namespace sandglass::egress
