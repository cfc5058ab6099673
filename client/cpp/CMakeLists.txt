find_package(absl REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

sandglass_library(client
  PUBLIC sandglass_base sandglass_proto
  PRIVATE sandglass_proto_grpc absl::strings OpenSSL::Crypto Threads::Threads)
