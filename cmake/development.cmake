# What the tests, examples and benchmarks share. None of it reaches a user's build.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(has_nvcc ON)
else()
  set(has_nvcc OFF)
endif()
option(KUHN_CUDA "Build programs for a real GPU with nvcc" ${has_nvcc})

if(KUHN_CUDA)
  # Not `native`, which reports that there is no GPU if the driver is too old for the toolkit.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      RESULT_VARIABLE has_no_gpu OUTPUT_VARIABLE capabilities ERROR_QUIET)
    string(REPLACE "." "" capabilities "${capabilities}")
    string(REGEX MATCHALL "[0-9]+" architectures "${capabilities}")
    list(REMOVE_DUPLICATES architectures)
    if(has_no_gpu OR NOT architectures)
      set(architectures 80)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
endif()

# The stand-in runtime (tests/standin) runs the kernels on the CPU, with no nvcc.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND AND LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(can_build_standin ON)
else()
  set(can_build_standin OFF)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(kuhn_warnings INTERFACE)
target_compile_options(kuhn_warnings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Wshadow>")
