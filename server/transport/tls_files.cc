#include "server/transport/tls_files.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <cstring>
#include <memory>

namespace sandglass::server {
namespace {

Failure Unusable(const std::string& file, const std::string& what) {
  const unsigned long error = ERR_peek_error();
  const char* reason = ERR_SYSTEM_ERROR(error) ? std::strerror(ERR_GET_REASON(error))
                                               : ERR_reason_error_string(error);
  ERR_clear_error();
  return {.code = ErrorCode::kArgument,
          .message = file + " is not " + what + ": " + (reason != nullptr ? reason : "unreadable")};
}

}  // namespace

std::optional<Failure> CheckTlsFiles(const TlsFiles& files) {
  if (files.certificate.empty()) return std::nullopt;
  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(SSL_CTX_new(TLS_server_method()),
                                                             &SSL_CTX_free);
  // An encrypted key is refused, rather than asked about on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) != 1) {
    return Unusable(files.certificate, "a PEM certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return Unusable(files.key, "the unencrypted PEM key of that certificate");
  }
  if (!files.client_ca.empty() &&
      SSL_CTX_load_verify_file(context.get(), files.client_ca.c_str()) != 1) {
    return Unusable(files.client_ca, "a PEM file of certificates");
  }
  return std::nullopt;
}

}  // namespace sandglass::server
