#include "server/tenants/api_key.h"

#include <absl/strings/escaping.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <stdexcept>

namespace sandglass::server {
namespace {

constexpr std::string_view kHashPrefix = "sha256:";
constexpr size_t kKeyBytes = 32;

unsigned char* Bytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

std::string NewApiKey() {
  std::string secret(kKeyBytes, '\0');
  if (RAND_bytes(Bytes(secret), kKeyBytes) != 1) throw std::runtime_error("no random bytes");
  return "sgk_" + absl::BytesToHexString(secret);
}

std::string HashApiKey(std::string_view key) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(key.data()), key.size(), Bytes(digest));
  return std::string(kHashPrefix) + absl::BytesToHexString(digest);
}

bool IsApiKeyHash(std::string_view text) {
  return text.starts_with(kHashPrefix) &&
         text.size() == kHashPrefix.size() + size_t{2} * SHA256_DIGEST_LENGTH &&
         text.find_first_not_of("0123456789abcdef", kHashPrefix.size()) == std::string_view::npos;
}

}  // namespace sandglass::server
