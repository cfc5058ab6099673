sandglass_library(base)
