kuhn_add_programs(gpu BACKEND ${device_backend_sources} TESTS ${device_test_sources} LINK kuhn::gpu)
kuhn_register_tests(gpu gpu 4000)

add_executable(compare_profile compare_profile.cpp)
target_link_libraries(compare_profile PRIVATE CUDA::cudart_static kuhn_warnings)
