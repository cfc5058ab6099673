find_package(absl REQUIRED)
sandglass_library(service
  PUBLIC sandglass_egress sandglass_proto sandglass_session sandglass_tenants
  PRIVATE absl::strings)
