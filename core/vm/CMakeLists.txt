find_package(double-conversion REQUIRED)
sandglass_library(vm PUBLIC sandglass_base PRIVATE double-conversion::double-conversion)
