if(NOT SANDGLASS_SANITIZER STREQUAL "address")
  # It links only with libFuzzer, but as a target it is linted.
  add_library(fuzzer OBJECT EXCLUDE_FROM_ALL fuzzer.cc)
  target_link_libraries(fuzzer PRIVATE sandglass_fuzz_targets)
  return()
endif()

set(SANDGLASS_FUZZ_SECONDS 600 CACHE STRING "How long the target `fuzz` runs each fuzzer")

add_executable(fuzzer fuzzer.cc)
target_link_libraries(fuzzer PRIVATE sandglass_fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# `fuzz_NAME` runs one target, and `fuzz` all. Each keeps its corpus in the build folder, and
# writes an input that fails to its folder of findings, from which the tests replay it.
add_custom_target(fuzz)
set(table ${PROJECT_SOURCE_DIR}/tests/fuzz/targets/targets.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} text)
set(row_pattern "V\\([A-Za-z]+, \"([a-z_]+)\", \"([a-z/]*)\"\\)")
string(REGEX MATCHALL "${row_pattern}" rows "${text}")
foreach(row IN LISTS rows)
  string(REGEX MATCH "${row_pattern}" row "${row}")
  set(name ${CMAKE_MATCH_1})
  set(corpus ${PROJECT_BINARY_DIR}/corpus/${name})
  set(findings tests/fuzz/findings/${name})
  # LeakSanitizer misses the stack of a thread that is on a fiber, so with the service's threads
  # about, leaks are looked for only at exit.
  add_custom_target(fuzz_${name}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${corpus} ${findings}
    COMMAND fuzzer --target=${name} -max_total_time=${SANDGLASS_FUZZ_SECONDS} -max_len=2048
            -len_control=0 -timeout=20 -verbosity=0 -print_final_stats=1
            -detect_leaks=$<NOT:$<STREQUAL:${name},frames>>
            -artifact_prefix=${findings}/ ${corpus} ${findings} ${CMAKE_MATCH_2}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_dependencies(fuzz fuzz_${name})
endforeach()
