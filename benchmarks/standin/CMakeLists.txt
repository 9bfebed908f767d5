# The device's programs on the stand-in runtime: their logic is tested, and their times mean nothing.
# A source's language is set for a whole directory, which is why this one exists.
set_source_files_properties(../common/device_trials.cu PROPERTIES LANGUAGE CXX)
add_library(bench_device_standin OBJECT ../common/device_trials.cu)
target_link_libraries(bench_device_standin PUBLIC bench_common kuhn_standin)
target_compile_definitions(bench_device_standin INTERFACE KUHN_BENCH_HAS_STANDIN)

if(NOT KUHN_BUILD_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/standin runtime)
  return()
endif()

add_executable(main_job_standin ../main_job.cpp)
target_link_libraries(main_job_standin PRIVATE bench_device_standin)

function(add_main_job_test name expected)
  add_test(NAME bench.${name} COMMAND main_job_standin)
  set_tests_properties(bench.${name} PROPERTIES ENVIRONMENT "${ARGN}" PASS_REGULAR_EXPRESSION
    "${expected}.*Kernels: +ran on the stand-in.*Timed on: +the CPU.*Speed-up: [^\n]* on the CPU")
endfunction()

add_main_job_test(main_job_on_standin "96 DETR matchings")
add_main_job_test(main_job_without_data "Targets: +generated" KUHN_DATA=${CMAKE_CURRENT_BINARY_DIR})
if(KUHN_COCO)
  # A made-up file in COCO's format. One image has two objects and a crowd, and the other nothing.
  configure_file(two_images.json made_up/instances_val2014_100.json COPYONLY)
  add_main_job_test(main_job_leaves_out_crowds "at most 2 targets\nTargets: +COCO.*Result: +96 pairs"
    KUHN_DATA=${CMAKE_CURRENT_BINARY_DIR}/made_up)
endif()

if(KUHN_GOOGLE_BENCHMARK)
  add_executable(device_bench_standin ../device.cpp)
  target_link_libraries(device_bench_standin PRIVATE bench_suite bench_device_standin)
  add_test(NAME bench.device_on_standin COMMAND device_bench_standin --smoke)
endif()

set_source_files_properties(count_work.cu PROPERTIES LANGUAGE CXX)
add_executable(count_work count_work.cu)
target_link_libraries(count_work PRIVATE bench_common kuhn_standin)
target_compile_definitions(count_work PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
add_test(NAME bench.count_work COMMAND count_work detr 300 50 uniform 512 512)
