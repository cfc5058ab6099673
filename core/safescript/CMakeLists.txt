find_package(absl REQUIRED)
find_package(OpenSSL 3 REQUIRED)

sandglass_library(safescript
  PUBLIC sandglass_base
  PRIVATE sandglass_builtins sandglass_regexp absl::flat_hash_map absl::strings OpenSSL::Crypto)
