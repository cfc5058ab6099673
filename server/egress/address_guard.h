// Decides which IP addresses a program's request may reach.

#pragma once

#include <span>
#include <string>

namespace sandglass::egress {

// Whether `text` is an IPv4 or IPv6 address, with or without a prefix length ("10.0.0.0/8").
bool IsNetwork(const std::string& text);

// Whether `address` is on the public internet or in one of `allowed_networks`. An IPv6 address that
// stands for an IPv4 one is judged as that.
bool MayConnect(const std::string& address, std::span<const std::string> allowed_networks);

}  // namespace sandglass::egress
