add_library(kuhn_host_backend OBJECT backend.cpp)
target_link_libraries(kuhn_host_backend PUBLIC kuhn_test_support)

kuhn_add_test_programs(host FUZZ_CASES 4000
  SOURCES allocation_count.cpp calls_test.cpp float_calls.cpp interface_test.cpp judge_test.cpp)
set_source_files_properties(calls_test.cpp interface_test.cpp judge_test.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
