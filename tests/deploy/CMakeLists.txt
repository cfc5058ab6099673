set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/fleet)
if(SANDGLASS_SANITIZER)
  # The embedder links instrumented libraries, so it needs the same sanitizer's runtime.
  list(JOIN sanitizer_flags " " link_flags)
  list(APPEND environment CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
       "LDFLAGS=${link_flags}")
endif()
sandglass_python_tests(deploy ${environment})
