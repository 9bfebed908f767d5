find_package(Catch2 3 REQUIRED)
include(Catch)

add_library(kuhn_test_support STATIC
  support/caller_buffers.cpp
  support/cost_type.cpp
  support/guarded_buffer.cpp
  support/inputs.cpp
  support/job.cpp
  support/judge.cpp
  support/objective.cpp
  support/oracle.cpp
  support/random_costs.cpp
  support/result.cpp)
target_include_directories(kuhn_test_support PUBLIC .)
target_link_libraries(kuhn_test_support PUBLIC kuhn::kuhn kuhn_warnings)

add_library(kuhn_fuzzer OBJECT fuzz/main.cpp fuzz/random_job.cpp)
target_link_libraries(kuhn_fuzzer PUBLIC kuhn_test_support)

add_library(kuhn_host_backend OBJECT support/host_backend.cpp)
target_link_libraries(kuhn_host_backend PUBLIC kuhn_test_support)
add_executable(host_fuzzer)
target_link_libraries(host_fuzzer PRIVATE kuhn_fuzzer kuhn_host_backend)
