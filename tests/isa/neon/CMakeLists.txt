# The host fuzzer and the digest, as a project of their own for the cross compiler.
cmake_minimum_required(VERSION 3.25)
project(kuhn_neon LANGUAGES CXX)

add_subdirectory(../../.. kuhn)
set(KUHN_CUDA OFF CACHE BOOL "")
include(../../../cmake/development.cmake)
include(../../support/support.cmake)

add_library(backend OBJECT ${host_backend_sources})
target_link_libraries(backend PUBLIC kuhn_test_support)
# g++ fuses multiplications with additions only from -O2, and that must not change a result.
target_compile_options(backend PRIVATE -O2)

add_executable(neon_fuzzer)
target_link_libraries(neon_fuzzer PRIVATE backend kuhn_fuzzer)
add_executable(neon_digest ../digest.cpp)
target_link_libraries(neon_digest PRIVATE backend)
