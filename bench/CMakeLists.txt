find_package(benchmark REQUIRED)

add_executable(request_bench request_bench.cc)
target_link_libraries(request_bench PRIVATE sandglass_core_test_support benchmark::benchmark_main)

add_executable(safescript_bench safescript_bench.cc)
target_link_libraries(safescript_bench
                      PRIVATE sandglass_core_test_support benchmark::benchmark_main)
