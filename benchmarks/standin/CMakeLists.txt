# The device benchmark on the stand-in runtime: its logic is tested, and its times mean nothing.
# A source's language is set for a whole directory, which is why this one exists.
set_source_files_properties(../common/device_trials.cu PROPERTIES LANGUAGE CXX)
add_executable(device_bench_standin ../device.cpp ../common/device_trials.cu)
target_link_libraries(device_bench_standin PRIVATE bench_suite kuhn_standin)
add_test(NAME bench.device_on_standin COMMAND device_bench_standin --smoke)

set_source_files_properties(count_work.cu PROPERTIES LANGUAGE CXX)
add_executable(count_work count_work.cu)
target_link_libraries(count_work PRIVATE bench_common kuhn_standin)
target_compile_definitions(count_work PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
add_test(NAME bench.count_work COMMAND count_work detr 300 50 uniform 512 512)
