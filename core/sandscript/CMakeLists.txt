find_package(absl REQUIRED)
find_package(double-conversion REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

sandglass_library(sandscript
  PUBLIC sandglass_base
  PRIVATE sandglass_builtins sandglass_regexp absl::hash absl::strings double-conversion::double-conversion ICU::uc)
