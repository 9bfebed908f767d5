option(KUHN_TEST_SANITIZERS "Also test the host and the stand-in under sanitizers" OFF)
option(KUHN_TEST_KERNEL_CODE "Also inspect what nvcc makes of the kernels, for five architectures" OFF)
option(KUHN_TEST_OLDEST_TOOLKIT "Also compile with nvcc 12.4, from conda-forge" OFF)
option(KUHN_TEST_OTHER_ISAS "Also test AVX-512 (needs SIMDe) and NEON (needs qemu), on x86-64" OFF)

# Later conda-forge builds do not link with g++ 12.
kuhn_find_dependency(Catch2 3 CONDA catch2=3.5.4 --no-deps
  RELEASE URL https://github.com/catchorg/Catch2/archive/refs/tags/v3.5.4.tar.gz
          URL_HASH SHA256=b7754b711242c167d8f60b890695347f90a1ebc95949a045385114165d606dbb)
list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
include(Catch)

include(support/support.cmake)

# Compiled once, for every back end. Optimising Catch2's macros would double their build time.
file(GLOB contract_sources CONFIGURE_DEPENDS contract/*.cpp)
add_library(kuhn_contract OBJECT ${contract_sources} support/main.cpp)
target_link_libraries(kuhn_contract PUBLIC kuhn_test_support Catch2::Catch2)
target_compile_definitions(kuhn_contract
  PRIVATE KUHN_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
target_compile_options(kuhn_contract PRIVATE -O0)

# A sanitizer's flags reach only the code that instantiates the library. The oracle, the contract
# tests and the stand-in are shared with the plain build, and run at full speed.
function(add_sanitizer name)
  add_library(${name} INTERFACE)
  target_compile_options(${name} INTERFACE ${ARGN})
  target_link_options(${name} INTERFACE ${ARGN})
endfunction()
add_sanitizer(kuhn_tsan -fsanitize=thread)
add_sanitizer(kuhn_asan -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
# These take a third off the time to compile it.
target_compile_options(kuhn_asan INTERFACE -fno-sanitize-address-use-after-scope
  $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)

# Not by exit code: Catch2 also exits with its code for a skip when four checks fail.
set(test_properties SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)

# Adds <name>_tests and <name>_fuzzer, for the back end that BACKEND's sources make. BUILT_TESTS are
# object libraries. The back end is linked before them, so its copy of a shared template is kept.
function(kuhn_add_programs name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BACKEND;TESTS;BUILT_TESTS;LINK")
  add_library(kuhn_${name}_backend OBJECT ${arg_BACKEND})
  target_link_libraries(kuhn_${name}_backend PUBLIC kuhn_test_support ${arg_LINK})
  add_executable(${name}_tests ${arg_TESTS})
  target_link_libraries(${name}_tests PRIVATE kuhn_${name}_backend ${arg_BUILT_TESTS} kuhn_contract)
  add_executable(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE kuhn_${name}_backend kuhn_fuzzer)
endfunction()

# Gives CTest each case of <name>_tests, and a run of <name>_fuzzer with the remaining arguments.
function(kuhn_register_tests name label)
  if(label MATCHES "san$")
    set(choice TEST_SPEC ~[slow])
  endif()
  catch_discover_tests(${name}_tests ${choice} TEST_PREFIX "${name}: "
    PROPERTIES LABELS ${label} ${test_properties})
  add_test(NAME "${name}: fuzzer" COMMAND ${name}_fuzzer ${ARGN})
  set_tests_properties("${name}: fuzzer" PROPERTIES LABELS ${label} ${test_properties} COST 10)
endfunction()

file(GLOB device_test_sources CONFIGURE_DEPENDS device/*_test.cu gpu/*.cu)
file(GLOB device_backend_sources CONFIGURE_DEPENDS device/*.cu)
list(REMOVE_ITEM device_backend_sources ${device_test_sources})

if(KUHN_TEST_OTHER_ISAS)
  add_subdirectory(isa)
endif()
add_subdirectory(host)

if(can_build_standin)
  add_subdirectory(standin)
  add_subdirectory(emulated)
else()
  message(STATUS "kuhn: no emulated CUDA tests: they need Linux, g++ and the CUDA toolkit's headers")
endif()
if(KUHN_CUDA)
  add_subdirectory(device)
endif()

add_subdirectory(build_checks)
