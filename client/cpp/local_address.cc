#include "client/cpp/local_address.h"

#include <arpa/inet.h>

#include <string>

namespace sandglass::client {
namespace {

std::string_view HostOf(std::string_view address) {
  const size_t colon = address.find_last_not_of("0123456789");
  const bool has_port = colon != address.npos && address[colon] == ':' && address.back() != ':';
  return has_port ? address.substr(0, colon) : address;
}

}  // namespace

bool IsLocalAddress(std::string_view address) {
  if (address.starts_with("unix:")) return true;
  const std::string host(HostOf(address));
  if (host == "localhost" || host == "[::1]") return true;
  in_addr parsed = {};
  return inet_pton(AF_INET, host.c_str(), &parsed) == 1 &&
         ntohl(parsed.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

}  // namespace sandglass::client
