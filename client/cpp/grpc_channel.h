#pragma once

#include <memory>
#include <string>

#include "client/cpp/channel.h"

namespace sandglass::client {

struct ConnectOptions {
  // HOST:PORT, or several of them with commas between, which are tried in turn.
  std::string address = "127.0.0.1:7433";
  // Use TLS. Giving any of the PEM texts below implies it.
  bool tls = false;
  std::string ca_pem;  // The certificates to trust; empty for the system's.
  // This client's identity, for mutual TLS.
  std::string certificate_pem;
  std::string private_key_pem;
  // Without TLS it is sent only to a loopback address, unless `allow_plain_key` is set.
  std::string api_key;
  bool allow_plain_key = false;
};

// Connects on first use. Options that make no sense fail each request, with `argument`.
std::unique_ptr<Channel> Connect(ConnectOptions options);

}  // namespace sandglass::client
