file(GLOB host_tests CONFIGURE_DEPENDS *_test.cpp)
set_source_files_properties(${host_tests} PROPERTIES COMPILE_OPTIONS -O0)
set(sources BACKEND ${host_backend_sources}
  TESTS ${host_tests} allocation_count.cpp float_calls.cpp)

kuhn_add_programs(host ${sources})
kuhn_register_tests(host host 1000)

if(KUHN_TEST_SANITIZERS)
  kuhn_add_programs(host_tsan ${sources} LINK kuhn_tsan)
  kuhn_register_tests(host_tsan tsan 150 10001)
  kuhn_add_programs(host_asan ${sources} LINK kuhn_asan)
  kuhn_register_tests(host_asan asan 300 20001)
endif()

if(KUHN_TEST_OTHER_ISAS)
  kuhn_add_programs(avx512 BACKEND ${host_backend_sources}
    TESTS ../isa/avx512_test.cpp LINK kuhn_avx512_by_simde)
  kuhn_register_tests(avx512 isa 500 30001)
endif()
