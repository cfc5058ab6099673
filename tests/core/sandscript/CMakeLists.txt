find_package(Threads REQUIRED)
sandglass_test(sandscript sandglass_sandscript sandglass_vm Threads::Threads)
