sandglass_python_tests(docs
  PYTHONPATH=${PROJECT_SOURCE_DIR}/client/python/src:${PROJECT_SOURCE_DIR}/tests/end_to_end)
set_tests_properties(docs_examples PROPERTIES FIXTURES_REQUIRED typescript_client)

# tests/deploy builds and runs these against the installed package. As targets here, they are linted.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/embedder/*.cc)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(example_${name} PRIVATE sandglass_session sandglass_client)
endforeach()
