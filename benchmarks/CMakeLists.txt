option(KUHN_GOOGLE_BENCHMARK "Build the programs that need Google Benchmark" ON)
option(KUHN_COCO "Let the benchmarks read COCO's annotations (needs nlohmann_json)" ON)

add_library(bench_common STATIC
  common/baseline.cpp
  common/check.cpp
  common/coco.cpp
  common/families.cpp
  common/host_trials.cpp
  common/timing.cpp
  common/workload.cpp)
target_link_libraries(bench_common PUBLIC kuhn::kuhn kuhn_warnings)
target_compile_definitions(bench_common
  PRIVATE KUHN_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")

if(KUHN_COCO)
  kuhn_find_dependency(nlohmann_json 3.11 CONDA nlohmann_json=3.11.3 --no-deps
    RELEASE URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
            URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
  target_link_libraries(bench_common PRIVATE nlohmann_json::nlohmann_json)
  set_source_files_properties(common/coco.cpp PROPERTIES COMPILE_DEFINITIONS KUHN_BENCH_HAS_JSON)
endif()

add_executable(main_job main_job.cpp)
target_link_libraries(main_job PRIVATE bench_common)

if(KUHN_CUDA)
  add_library(bench_device STATIC common/device_trials.cu)
  target_link_libraries(bench_device PUBLIC bench_common PRIVATE kuhn::gpu)
  target_compile_definitions(bench_device INTERFACE KUHN_BENCH_HAS_CUDA)
  target_link_libraries(main_job PRIVATE bench_device)
elseif(can_build_standin)
  target_link_libraries(main_job PRIVATE bench_device_standin)
endif()

if(can_build_standin AND (KUHN_BUILD_TESTS OR NOT KUHN_CUDA))
  add_subdirectory(standin)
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

add_executable(host_bench host.cpp)
target_link_libraries(host_bench PRIVATE bench_suite)
add_test(NAME bench.host COMMAND host_bench --smoke)

if(KUHN_CUDA)
  add_executable(device_bench device.cpp)
  target_link_libraries(device_bench PRIVATE bench_suite bench_device)
  add_test(NAME bench.device COMMAND device_bench --smoke)
  set_tests_properties(bench.device PROPERTIES SKIP_REGULAR_EXPRESSION "needs a CUDA GPU")
endif()
