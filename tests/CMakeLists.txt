option(KUHN_TEST_DETAIL_HEADERS "Compile the detail/ headers alone too, not just the public ones" OFF)

# Later conda-forge builds do not link with g++ 12.
kuhn_find_dependency(Catch2 3 CONDA catch2=3.5.4 --no-deps
  RELEASE URL https://github.com/catchorg/Catch2/archive/refs/tags/v3.5.4.tar.gz
          URL_HASH SHA256=b7754b711242c167d8f60b890695347f90a1ebc95949a045385114165d606dbb)
list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
include(Catch)

add_library(kuhn_test_support STATIC
  support/backend.cpp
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

# Compiled once, for every back end. Optimising Catch2's macros would double their build time.
file(GLOB contract_sources CONFIGURE_DEPENDS contract/*.cpp)
add_library(kuhn_contract OBJECT ${contract_sources} support/main.cpp)
target_link_libraries(kuhn_contract PUBLIC kuhn_test_support Catch2::Catch2)
target_compile_definitions(kuhn_contract
  PRIVATE KUHN_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
target_compile_options(kuhn_contract PRIVATE -O0)

# Adds <backend>_tests and <backend>_fuzzer, from kuhn_<backend>_backend, under the label <backend>.
function(kuhn_add_test_programs backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FUZZ_CASES SOURCES)
  # Not by exit code: Catch2 also exits with its code for a skip when four checks fail.
  set(properties LABELS ${backend} SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)

  add_executable(${backend}_tests ${arg_SOURCES})
  target_link_libraries(${backend}_tests PRIVATE kuhn_${backend}_backend kuhn_contract)
  catch_discover_tests(${backend}_tests TEST_PREFIX "${backend}: " PROPERTIES ${properties})

  add_executable(${backend}_fuzzer)
  target_link_libraries(${backend}_fuzzer PRIVATE kuhn_${backend}_backend kuhn_fuzzer)
  add_test(NAME "${backend}: fuzzer" COMMAND ${backend}_fuzzer ${arg_FUZZ_CASES})
  set_tests_properties("${backend}: fuzzer" PROPERTIES ${properties} COST 10)
endfunction()

file(GLOB device_test_sources CONFIGURE_DEPENDS device/*_test.cu gpu/*.cu)
file(GLOB device_backend_sources CONFIGURE_DEPENDS device/*.cu)
list(REMOVE_ITEM device_backend_sources ${device_test_sources})

add_subdirectory(host)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND AND LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_subdirectory(standin)
  add_subdirectory(emulated)
else()
  message(STATUS "kuhn: no emulated CUDA tests: they need Linux, g++ and the CUDA toolkit's headers")
endif()
if(KUHN_CUDA)
  add_subdirectory(device)
endif()

add_subdirectory(build_checks)
