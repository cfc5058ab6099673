# From the bottom layer up: a folder links only to those before it.
add_subdirectory(egress)
add_subdirectory(tenants)
add_subdirectory(service)
add_subdirectory(embedded)
add_subdirectory(telemetry)
add_subdirectory(transport)
add_subdirectory(daemon)

find_package(CLI11 REQUIRED)
add_executable(sandglassd main.cc)
target_compile_definitions(sandglassd PRIVATE SANDGLASS_VERSION="${PROJECT_VERSION}")
target_link_libraries(sandglassd PRIVATE sandglass_daemon CLI11::CLI11)
