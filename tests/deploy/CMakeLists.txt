sandglass_python_tests(deploy PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/fleet)
