cmake_minimum_required(VERSION 3.25)
project(Sandglass VERSION 0.1.0 LANGUAGES C CXX)

option(SANDGLASS_BUILD_SERVICE "Build the server, the client and the command line" ON)
option(SANDGLASS_BUILD_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
if(SANDGLASS_BUILD_SERVICE)
  add_subdirectory(proto)
  add_subdirectory(server)
  add_subdirectory(client)
endif()
if(SANDGLASS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
