find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

sandglass_library(egress
  PUBLIC sandglass_base
  PRIVATE absl::strings absl::str_format Boost::headers ICU::uc OpenSSL::SSL Threads::Threads)
