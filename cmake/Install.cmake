# `cmake --install` has two components: `runtime` for the programs, and `development` for the
# libraries, their headers and the CMake package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/sandglass)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Sandglass)

# Installs the libraries of FOLDERS as one component of the CMake package.
function(sandglass_install_libraries component)
  foreach(folder IN LISTS ARGN)
    get_directory_property(libraries DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    install(TARGETS ${libraries} EXPORT ${component}
            ARCHIVE COMPONENT development
            INCLUDES DESTINATION ${header_dir})
  endforeach()
  install(EXPORT ${component} NAMESPACE Sandglass:: DESTINATION ${package_dir}
          COMPONENT development)
endfunction()

function(sandglass_install_headers folder destination)
  install(DIRECTORY ${folder} DESTINATION ${header_dir}/${destination} COMPONENT development
          FILES_MATCHING PATTERN *.h PATTERN *.proto)
endfunction()

get_directory_property(core_folders DIRECTORY core SUBDIRECTORIES)
sandglass_install_libraries(core ${core_folders})
sandglass_install_headers(core .)

if(TARGET sandglass_client)
  sandglass_install_libraries(client proto client/cpp)
  sandglass_install_headers(client/cpp client)
  sandglass_install_headers(proto/sandglass .)
  sandglass_install_headers(${PROJECT_BINARY_DIR}/proto/sandglass .)
endif()

write_basic_package_version_file(SandglassConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/SandglassConfig.cmake ${PROJECT_BINARY_DIR}/SandglassConfigVersion.cmake
        DESTINATION ${package_dir} COMPONENT development)

if(SANDGLASS_BUILD_SERVICE)
  install(TARGETS sandglass sandglassd COMPONENT runtime)
  install(FILES deploy/systemd/sandglassd.service DESTINATION lib/systemd/system COMPONENT runtime)
  install(DIRECTORY deploy/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sandglass COMPONENT runtime
          PATTERN compose EXCLUDE PATTERN systemd EXCLUDE)
endif()
