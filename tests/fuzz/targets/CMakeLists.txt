find_package(absl REQUIRED)
sandglass_library(fuzz_targets
                  PUBLIC sandglass_core_test_support
                  PRIVATE sandglass_client sandglass_embedded sandglass_regexp
                          sandglass_transport absl::strings)
