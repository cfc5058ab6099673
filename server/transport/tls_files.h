#pragma once

#include <optional>
#include <string>

#include "core/base/failure.h"

namespace sandglass::server {

// PEM files, which are read again whenever they change.
struct TlsFiles {
  std::string certificate;  // With its chain. Empty for no TLS.
  std::string key;
  std::string client_ca;  // If given, every caller must present a certificate that it signed.
};

// gRPC starts with files that it cannot use, and then fails each handshake, so check them first.
std::optional<Failure> CheckTlsFiles(const TlsFiles& files);

}  // namespace sandglass::server
