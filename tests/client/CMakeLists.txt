# The Python and TypeScript clients. Their tests share the harness of end_to_end/.

set(python_path ${PROJECT_SOURCE_DIR}/client/python/src:${PROJECT_SOURCE_DIR}/tests/end_to_end)
set(current_python ${PROJECT_SOURCE_DIR}/.cache/tools/current-python/bin/python)
set(environment PYTHONPATH=${python_path} CURRENT_PYTHON=${current_python})

add_test(NAME clients_generated_python COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate-python --check)
add_test(NAME clients_build COMMAND npm run build --workspace client/typescript
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(clients_build PROPERTIES FIXTURES_SETUP typescript_client)

sandglass_python_tests(clients ${environment})

file(GLOB node_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test.mjs)
foreach(file IN LISTS node_tests)
  string(REGEX REPLACE "^(.*)\\.test\\.mjs$" "clients_\\1" name ${file})
  add_test(NAME ${name} COMMAND node ${file} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

get_directory_property(tests TESTS)
list(REMOVE_ITEM tests clients_build clients_generated_python clients_python)
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED typescript_client)
