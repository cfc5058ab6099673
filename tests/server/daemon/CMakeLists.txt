find_package(OpenSSL REQUIRED)
sandglass_test(daemon sandglass_daemon sandglass_embedded sandglass_proto_grpc OpenSSL::SSL)
add_dependencies(daemon_test sandglassd)
target_compile_definitions(daemon_test PRIVATE SANDGLASSD="$<TARGET_FILE:sandglassd>")
