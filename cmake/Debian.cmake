# `cpack` in the build folder makes two Debian packages: sandglass and libsandglass-dev.

# Only the package writes to /etc: `cmake --install` stays within its prefix.
install(FILES deploy/tenants.toml DESTINATION /etc/sandglass COMPONENT settings EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sandglass project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs model-written programs under quotas")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_COMPONENTS_ALL runtime settings development)
set(CPACK_COMPONENT_RUNTIME_GROUP service)
set(CPACK_COMPONENT_SETTINGS_GROUP service)

set(CPACK_DEBIAN_SERVICE_PACKAGE_NAME sandglass)
set(CPACK_DEBIAN_SERVICE_PACKAGE_SECTION net)
set(CPACK_DEBIAN_SERVICE_DESCRIPTION "The server, sandglassd, and the command line, sandglass.")
set(CPACK_DEBIAN_SERVICE_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SERVICE_PACKAGE_DEPENDS ca-certificates)
file(GLOB CPACK_DEBIAN_SERVICE_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/*)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libsandglass-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The engine and the C++ client, as a CMake package.")
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
       libabsl-dev libboost-context1.81-dev libdouble-conversion-dev libgmp-dev libgrpc++-dev
       libicu-dev libprotobuf-dev libssl-dev pkg-config)

include(CPack)
