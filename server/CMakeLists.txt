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

# jemalloc saves about a tenth of a short run's cost, and gives memory back once a burst is over. A
# sanitizer brings an allocator of its own.
if(NOT SANDGLASS_SANITIZER AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  find_library(JEMALLOC jemalloc REQUIRED)
  target_link_libraries(sandglassd PRIVATE ${JEMALLOC})
endif()
