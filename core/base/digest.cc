#include "core/base/digest.h"

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

#include <new>

namespace sandglass {

std::string Sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
             reinterpret_cast<unsigned char*>(digest.data())) == nullptr) {
    throw std::bad_alloc();
  }
  return digest;
}

std::string ToHex(std::string_view bytes) {
  return absl::BytesToHexString(absl::string_view(bytes.data(), bytes.size()));
}

}  // namespace sandglass
