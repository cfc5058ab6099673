# Too short to show slow growth, but under a sanitizer it is the widest search for races.
add_test(NAME soak COMMAND ${PROJECT_SOURCE_DIR}/scripts/soak --seconds 20)
set_tests_properties(soak PROPERTIES TIMEOUT 300
                     ENVIRONMENT SANDGLASS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
