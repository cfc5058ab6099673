#include "server/tenants/api_key.h"

#include <openssl/rand.h>

#include <stdexcept>

#include "core/base/digest.h"

namespace sandglass::server {
namespace {

constexpr std::string_view kHashPrefix = "sha256:";
constexpr size_t kHashDigits = 64;
constexpr size_t kKeyBytes = 32;

}  // namespace

std::string NewApiKey() {
  std::string secret(kKeyBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(secret.data()), kKeyBytes) != 1) {
    throw std::runtime_error("no random bytes");
  }
  return "sgk_" + ToHex(secret);
}

std::string HashApiKey(std::string_view key) {
  return std::string(kHashPrefix) + ToHex(Sha256(key));
}

bool IsApiKeyHash(std::string_view text) {
  return text.starts_with(kHashPrefix) && text.size() == kHashPrefix.size() + kHashDigits &&
         text.find_first_not_of("0123456789abcdef", kHashPrefix.size()) == std::string_view::npos;
}

}  // namespace sandglass::server
