# Builds against an installed Sandglass or, given -DSANDGLASS_GIT_URL=..., against its source.
cmake_minimum_required(VERSION 3.25)
project(Embedder LANGUAGES C CXX)

if(SANDGLASS_GIT_URL)
  include(FetchContent)
  set(SANDGLASS_BUILD_CLIENT ON)
  FetchContent_Declare(Sandglass GIT_REPOSITORY ${SANDGLASS_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Sandglass)
else()
  find_package(Sandglass 0.1 REQUIRED COMPONENTS client)
endif()

foreach(example in_process session pipeline)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE Sandglass::core)
endforeach()

add_executable(remote remote.cc)
target_link_libraries(remote PRIVATE Sandglass::client)
