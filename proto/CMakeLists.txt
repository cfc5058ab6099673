# sandglass_proto holds the messages, and sandglass_proto_grpc the service's stubs. Both are
# generated into the build folder, and included as "sandglass/v1/executor.pb.h" and so on.

find_package(Protobuf REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GRPCPP REQUIRED IMPORTED_TARGET GLOBAL grpc++)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sandglass/v1/*.proto)
list(TRANSFORM protos REPLACE "\\.proto$" ".pb.cc" OUTPUT_VARIABLE message_sources)
list(TRANSFORM protos REPLACE "\\.proto$" ".pb.h" OUTPUT_VARIABLE message_headers)
set(service sandglass/v1/executor)
# Going by way of a descriptor set puts each field's JSON name into what reflection serves. Without
# it, grpcurl writes result_json where the JSON mapping says resultJson.
set(descriptors ${CMAKE_CURRENT_BINARY_DIR}/descriptors.binpb)

add_custom_command(
  OUTPUT ${message_sources} ${message_headers} ${service}.grpc.pb.cc ${service}.grpc.pb.h
  COMMAND protobuf::protoc --descriptor_set_out=${descriptors} ${protos}
  COMMAND protobuf::protoc --descriptor_set_in=${descriptors}
          --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${protos}
  COMMAND protobuf::protoc --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
          --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${service}.proto
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the protocol's C++")

add_library(sandglass_proto STATIC ${message_sources})
target_include_directories(sandglass_proto SYSTEM
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(sandglass_proto PUBLIC protobuf::libprotobuf)

add_library(sandglass_proto_grpc STATIC ${service}.grpc.pb.cc)
target_link_libraries(sandglass_proto_grpc PUBLIC sandglass_proto PkgConfig::GRPCPP)
