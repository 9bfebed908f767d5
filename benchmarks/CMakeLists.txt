option(KUHN_GOOGLE_BENCHMARK "Build the programs that need Google Benchmark" ON)

add_library(bench_common STATIC
  common/baseline.cpp
  common/check.cpp
  common/families.cpp
  common/host_trials.cpp
  common/timing.cpp
  common/workload.cpp)
target_link_libraries(bench_common PUBLIC kuhn::kuhn kuhn_warnings)

add_executable(main_job main_job.cpp)
target_link_libraries(main_job PRIVATE bench_common)

if(KUHN_CUDA)
  add_library(bench_device STATIC common/device_trials.cu)
  target_link_libraries(bench_device PUBLIC bench_common PRIVATE kuhn::gpu)
  target_compile_definitions(bench_device INTERFACE KUHN_BENCH_HAS_CUDA)
  target_link_libraries(main_job PRIVATE bench_device)
endif()

if(NOT KUHN_GOOGLE_BENCHMARK)
  return()
endif()

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
kuhn_find_dependency(benchmark 1.7 CONDA benchmark=1.8.4 --no-deps
  RELEASE URL https://github.com/google/benchmark/archive/refs/tags/v1.8.4.tar.gz
          URL_HASH SHA256=3e7059b6b11fb1bbe28e33e02519398ca94c1818874ebed18e504dc6f709be45)

add_library(bench_suite STATIC common/jobs.cpp common/report.cpp common/suite.cpp)
target_link_libraries(bench_suite PUBLIC bench_common benchmark::benchmark)
target_compile_definitions(bench_suite
  PRIVATE KUHN_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")

add_executable(host_bench host.cpp)
target_link_libraries(host_bench PRIVATE bench_suite)
add_test(NAME bench.host COMMAND host_bench --smoke)

if(KUHN_CUDA)
  add_executable(device_bench device.cpp)
  target_link_libraries(device_bench PRIVATE bench_suite bench_device)
  add_test(NAME bench.device COMMAND device_bench --smoke)
  set_tests_properties(bench.device PROPERTIES SKIP_REGULAR_EXPRESSION "needs a CUDA GPU")
endif()

if(TARGET kuhn_standin)
  add_subdirectory(standin)
endif()
