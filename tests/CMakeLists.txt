find_package(GTest REQUIRED)

# Every folder below this one that has a CMakeLists.txt is a suite, or a library for suites.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(REMOVE_ITEM suites CMakeLists.txt)
if(NOT SANDGLASS_BUILD_SERVICE)
  list(FILTER suites INCLUDE REGEX "^core/")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
