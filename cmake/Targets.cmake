# Each folder is one target, made of the sources in it.

function(sandglass_folder_sources variable)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cc)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# sandglass_library(NAME [PUBLIC libraries...] [PRIVATE libraries...]) defines sandglass_NAME.
function(sandglass_library name)
  cmake_parse_arguments(PARSE_ARGV 1 link "" "" "PUBLIC;PRIVATE")
  sandglass_folder_sources(sources)
  add_library(sandglass_${name} STATIC ${sources})
  target_compile_features(sandglass_${name} PUBLIC cxx_std_20)
  target_include_directories(sandglass_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(sandglass_${name} PUBLIC ${link_PUBLIC} PRIVATE ${link_PRIVATE})
endfunction()

# sandglass_test(NAME libraries...) defines the GoogleTest program NAME_test.
function(sandglass_test name)
  sandglass_folder_sources(sources)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # Optimizing GoogleTest's macros takes far longer than running them.
  target_compile_options(${name}_test PRIVATE -O0)
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# sandglass_embed(TARGET SYMBOL FILE) adds `extern const char SYMBOL[]`, which holds FILE's text.
function(sandglass_embed target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
asm(R"(
  .section .rodata
  .globl @symbol@
  @symbol@:
  .incbin "@file@"
  .byte 0
  .previous
)");
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} COMPILE_OPTIONS -fno-lto)
  target_sources(${target} PRIVATE ${source})
endfunction()

# sandglass_python_tests(PREFIX [NAME=VALUE...]) makes each test_NAME.py the test PREFIX_NAME, which
# finds the programs through $SANDGLASS_BIN.
function(sandglass_python_tests prefix)
  # Debian's own Python, which sees Debian's Python packages, comes before any other on PATH.
  find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
  set(environment SANDGLASS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${ARGN})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  foreach(module IN LISTS modules)
    string(REGEX REPLACE "^test_(.*)\\.py$" "${prefix}_\\1" name ${module})
    add_test(NAME ${name} COMMAND ${SYSTEM_PYTHON} -B -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
  endforeach()
endfunction()
