# Debian's own Python, which sees Debian's Python packages, comes before any other on PATH.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "^test_(.*)\\.py$" "end_to_end_\\1" name ${module})
  add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT SANDGLASS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} TIMEOUT 300)
endforeach()
