find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS context)
sandglass_library(session
                  PUBLIC sandglass_safescript sandglass_sandscript
                  PRIVATE sandglass_builtins absl::btree absl::strings Boost::context)
