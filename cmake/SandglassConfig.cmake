# find_package(Sandglass [COMPONENTS client]) defines Sandglass::core, the engine. The component
# `client` adds Sandglass::client, and needs gRPC as well.

include(CMakeFindDependencyMacro)

# The libraries are static, so whoever links them links what they use.
find_dependency(absl)
find_dependency(Boost 1.81 COMPONENTS context)
find_dependency(double-conversion)
find_dependency(ICU COMPONENTS uc i18n data)
find_dependency(OpenSSL 3)
include(${CMAKE_CURRENT_LIST_DIR}/core.cmake)
set(Sandglass_core_FOUND TRUE)

if("client" IN_LIST Sandglass_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/client.cmake)
  find_dependency(PkgConfig)
  find_dependency(Protobuf)
  find_dependency(Threads)
  pkg_check_modules(GRPCPP QUIET IMPORTED_TARGET grpc++)
  if(GRPCPP_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/client.cmake)
    set(Sandglass_client_FOUND TRUE)
  endif()
endif()

foreach(component IN LISTS Sandglass_FIND_COMPONENTS)
  if(Sandglass_FIND_REQUIRED_${component} AND NOT Sandglass_${component}_FOUND)
    set(Sandglass_FOUND FALSE)
    set(Sandglass_NOT_FOUND_MESSAGE
        "There is no component `${component}`. There are `core` and, if it was built and \
pkg-config finds grpc++, `client`.")
  endif()
endforeach()
