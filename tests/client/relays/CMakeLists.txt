find_package(absl REQUIRED)

add_executable(scenario_relay relay.cc)
target_link_libraries(scenario_relay PRIVATE sandglass_client absl::strings)
set_target_properties(scenario_relay PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
