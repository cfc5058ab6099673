find_package(absl REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL 3 REQUIRED)
sandglass_library(base PRIVATE absl::strings ICU::uc OpenSSL::Crypto)
