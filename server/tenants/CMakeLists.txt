find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(HIREDIS REQUIRED IMPORTED_TARGET GLOBAL hiredis)

sandglass_library(tenants
  PUBLIC sandglass_base Threads::Threads
  PRIVATE sandglass_egress absl::strings OpenSSL::Crypto PkgConfig::HIREDIS
          tomlplusplus::tomlplusplus)
