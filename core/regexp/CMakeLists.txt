find_package(ICU REQUIRED COMPONENTS uc)
sandglass_library(regexp PUBLIC sandglass_base PRIVATE ICU::uc)
