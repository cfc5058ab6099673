find_package(Boost 1.81 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
find_library(GRPCPP_REFLECTION grpc++_reflection REQUIRED)

sandglass_library(transport
  PUBLIC sandglass_service
  PRIVATE sandglass_proto_grpc ${GRPCPP_REFLECTION} Boost::headers OpenSSL::SSL)

# The health service's messages and stubs, from gRPC's own definition.
set(health grpc/health/v1/health)
find_path(GRPC_PROTO_DIR ${health}.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
add_custom_command(
  OUTPUT ${health}.pb.cc ${health}.pb.h ${health}.grpc.pb.cc ${health}.grpc.pb.h
  COMMAND protobuf::protoc -I ${GRPC_PROTO_DIR} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${health}.proto
  DEPENDS ${GRPC_PROTO_DIR}/${health}.proto
  COMMENT "Generating the health service's C++")
target_sources(sandglass_transport PRIVATE ${health}.pb.cc ${health}.grpc.pb.cc)
target_include_directories(sandglass_transport SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
