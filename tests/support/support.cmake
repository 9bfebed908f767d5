# What needs no Catch2, and so can be cross-compiled: jobs, the oracle, the judge and the fuzzer.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH tests_dir)

file(GLOB support_sources CONFIGURE_DEPENDS ${tests_dir}/support/*.cpp)
list(REMOVE_ITEM support_sources ${tests_dir}/support/main.cpp)
add_library(kuhn_test_support STATIC ${support_sources} ${tests_dir}/fuzz/random_job.cpp)
target_include_directories(kuhn_test_support PUBLIC ${tests_dir})
target_link_libraries(kuhn_test_support PUBLIC kuhn::kuhn kuhn_warnings)

add_library(kuhn_fuzzer OBJECT ${tests_dir}/fuzz/main.cpp)
target_link_libraries(kuhn_fuzzer PUBLIC kuhn_test_support)

file(GLOB host_backend_sources CONFIGURE_DEPENDS
  ${tests_dir}/host/backend.cpp ${tests_dir}/host/detections.cpp)
