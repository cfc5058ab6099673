find_package(Threads REQUIRED)
sandglass_test(session sandglass_core_test_support Threads::Threads)
