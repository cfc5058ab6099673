# Input just past each limit of docs/limits.md, at its default. Others have their tests beside the
# rest of their subject's.
set(python_path ${PROJECT_SOURCE_DIR}/client/python/src:${PROJECT_SOURCE_DIR}/tests/end_to_end)
sandglass_python_tests(limits PYTHONPATH=${python_path})
set_tests_properties(limits_waits PROPERTIES FIXTURES_REQUIRED typescript_client)

# These run only with `ctest -C Slow`.
foreach(case IdleConnection CountsInARun)
  add_test(NAME slow_${case} CONFIGURATIONS Slow
           COMMAND ${SYSTEM_PYTHON} -B -m unittest slow_limits.${case}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(slow_${case} PROPERTIES TIMEOUT 3600
    ENVIRONMENT "SANDGLASS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${python_path}")
endforeach()
