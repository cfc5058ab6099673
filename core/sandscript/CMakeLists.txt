find_package(absl REQUIRED)
find_package(double-conversion REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

sandglass_library(sandscript
  PUBLIC sandglass_base
  PRIVATE absl::hash absl::strings double-conversion::double-conversion ICU::uc)
