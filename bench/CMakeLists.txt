find_package(benchmark REQUIRED)

add_library(bench_workload STATIC workload.cc)
target_link_libraries(bench_workload PUBLIC sandglass_core_test_support)

add_executable(request_bench request_bench.cc)
target_link_libraries(request_bench PRIVATE bench_workload benchmark::benchmark_main)

add_executable(safescript_bench safescript_bench.cc)
target_link_libraries(safescript_bench
                      PRIVATE sandglass_core_test_support benchmark::benchmark_main)

if(SANDGLASS_BUILD_SERVICE)
  foreach(source grpc/bare_server.cc grpc/call_load.cc fleet/flood.cc)
    cmake_path(GET source STEM program)
    add_executable(${program} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${program} PRIVATE bench_workload sandglass_proto_grpc)
  endforeach()
  add_executable(drive_cpp EXCLUDE_FROM_ALL clients/drive.cc)
  target_link_libraries(drive_cpp PRIVATE bench_workload sandglass_client)
  # The same allocator as sandglassd's, for a fair comparison.
  target_link_libraries(bare_server PRIVATE ${JEMALLOC})
  target_link_libraries(flood PRIVATE ${JEMALLOC})
endif()

# scripts/bench installs QuickJS to link with, and scripts/lint its headers.
set(tools ${PROJECT_SOURCE_DIR}/.cache/tools)
add_executable(quickjs_bench EXCLUDE_FROM_ALL peers/quickjs_bench.cc)
target_include_directories(quickjs_bench SYSTEM PRIVATE ${tools}/bench/include/quickjs
                                                        ${tools}/lint/include/quickjs)
target_link_libraries(quickjs_bench PRIVATE bench_workload benchmark::benchmark_main
                                            ${tools}/bench/lib/quickjs/libquickjs.a)

find_package(absl REQUIRED)
add_executable(fuel_bench fuel/builtin_cases.cc fuel/fuel_bench.cc fuel/judge.cc
                          fuel/safescript_cases.cc fuel/stopwatch.cc fuel/written_cases.cc)
target_link_libraries(fuel_bench PRIVATE sandglass_core_test_support absl::strings)
