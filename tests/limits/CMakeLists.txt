# Input just past each limit of docs/limits.md, at its default. Others have their tests beside the
# rest of their subject's.
sandglass_python_tests(limits
  PYTHONPATH=${PROJECT_SOURCE_DIR}/client/python/src:${PROJECT_SOURCE_DIR}/tests/end_to_end)
