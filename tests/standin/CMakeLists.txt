find_package(CUDAToolkit REQUIRED)
find_package(Threads REQUIRED)

add_library(kuhn_standin STATIC
  src/allocations.cpp
  src/api_allocation.cpp
  src/api_copies.cpp
  src/api_devices.cpp
  src/api_errors.cpp
  src/api_streams.cpp
  src/barrier_sites.cpp
  src/capture.cpp
  src/carved_gaps.cpp
  src/collectives.cpp
  src/contexts.cpp
  src/failures.cpp
  src/fiber.cpp
  src/garbage.cpp
  src/guard.cpp
  src/host_state.cpp
  src/kernel_limits.cpp
  src/launch.cpp
  src/protection.cpp
  src/rounding.cpp
  src/scheduler.cpp
  src/stack_switch.cpp
  src/static_shared.cpp
  src/streams.cpp)
target_compile_features(kuhn_standin PUBLIC cxx_std_17)
target_link_libraries(kuhn_standin PUBLIC Threads::Threads)
target_link_options(kuhn_standin INTERFACE
  "LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/sections.ld")

# System paths are searched last, so this folder's <cuda_runtime.h> wins over the toolkit's.
target_include_directories(kuhn_standin PUBLIC include)
target_include_directories(kuhn_standin SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
foreach(toolkit_include IN LISTS CUDAToolkit_INCLUDE_DIRS)
  if(EXISTS "${toolkit_include}/cccl")
    target_include_directories(kuhn_standin SYSTEM PUBLIC "${toolkit_include}/cccl")
  endif()
endforeach()

# Hidden, so that a real cudart in the same process cannot take over an extension module's calls.
set_target_properties(kuhn_standin PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# The sanitizers must see the kernels' accesses and not the scheduler's: no instrumentation, and no
# loops turned into the memset calls that they intercept.
target_compile_options(kuhn_standin
  PRIVATE -O2 -fno-sanitize=all $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>
  INTERFACE -Wno-unknown-pragmas)
# A section for each variable, so that sections.ld can pick out the __shared__ ones.
target_compile_options(kuhn_standin INTERFACE -fdata-sections)
set_source_files_properties(src/rounding.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)

if(TARGET Catch2::Catch2WithMain)
  add_executable(standin_tests
    tests/barriers_test.cpp
    tests/capture_test.cpp
    tests/environment_test.cpp
    tests/guard_test.cpp
    tests/intrinsics_test.cpp
    tests/launch_test.cpp
    tests/memory_test.cpp
    tests/sanitizers_test.cpp
    tests/static_shared_test.cpp
    tests/streams_test.cpp
    tests/warp_test.cpp)
  target_link_libraries(standin_tests PRIVATE kuhn_standin Catch2::Catch2WithMain)
  target_compile_options(standin_tests PRIVATE -O0)
  add_test(NAME standin_tests COMMAND standin_tests)
  set_tests_properties(standin_tests PROPERTIES LABELS emulated)
endif()
