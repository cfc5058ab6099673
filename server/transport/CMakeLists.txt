find_package(OpenSSL REQUIRED)
find_library(GRPCPP_REFLECTION grpc++_reflection REQUIRED)

sandglass_library(transport
  PUBLIC sandglass_service
  PRIVATE sandglass_proto_grpc ${GRPCPP_REFLECTION} OpenSSL::SSL)
