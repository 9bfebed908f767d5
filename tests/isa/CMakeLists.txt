# The instruction sets that an x86-64 processor with AVX2 lacks.

add_library(kuhn_avx512_by_simde INTERFACE)
target_compile_options(kuhn_avx512_by_simde
  INTERFACE -mavx2 -mfma -Wno-psabi -include ${CMAKE_CURRENT_SOURCE_DIR}/avx512_by_simde.hpp)

include(ExternalProject)
set(neon_dir ${CMAKE_CURRENT_BINARY_DIR}/neon)
ExternalProject_Add(neon
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/neon
  BINARY_DIR ${neon_dir}
  CMAKE_ARGS -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
             -DCMAKE_CXX_FLAGS=-O1 -DCMAKE_EXE_LINKER_FLAGS=-static
             -DCMAKE_COMPILE_WARNING_AS_ERROR=${CMAKE_COMPILE_WARNING_AS_ERROR}
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")

add_executable(host_digest digest.cpp)
target_link_libraries(host_digest PRIVATE kuhn_host_backend)

add_test(NAME "neon: fuzzer" COMMAND qemu-aarch64 ${neon_dir}/neon_fuzzer 150 40001 160)
add_test(NAME "neon: the same results as x86-64"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare_digests 500 400
          $<TARGET_FILE:host_digest> ${neon_dir}/neon_digest)
set_tests_properties("neon: fuzzer" "neon: the same results as x86-64"
  PROPERTIES LABELS isa ${test_properties} COST 10)
