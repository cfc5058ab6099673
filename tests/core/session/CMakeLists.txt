find_package(Threads REQUIRED)
sandglass_test(session sandglass_core_test_support Threads::Threads)
# glibc then overwrites all freed memory, so that a use of it shows without a sanitizer.
set_tests_properties(session PROPERTIES
                     ENVIRONMENT "MALLOC_PERTURB_=165;GLIBC_TUNABLES=glibc.malloc.tcache_count=0")
