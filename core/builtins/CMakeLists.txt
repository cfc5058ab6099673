find_package(absl REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n data)
find_package(double-conversion REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
sandglass_library(builtins
                  PUBLIC sandglass_vm
                  PRIVATE sandglass_regexp absl::strings ICU::uc ICU::i18n ICU::data
                          double-conversion::double-conversion OpenSSL::Crypto)
