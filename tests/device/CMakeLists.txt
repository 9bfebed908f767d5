add_library(kuhn_gpu_backend OBJECT ${device_backend_sources})
target_link_libraries(kuhn_gpu_backend PUBLIC kuhn_test_support kuhn::gpu)

kuhn_add_test_programs(gpu FUZZ_CASES 4000 SOURCES ${device_test_sources})
