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
  # `native` is an error on a machine with no GPU.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE has_no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(has_no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "CUDA architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
    endif()
  endif()
  enable_language(CUDA)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(kuhn_warnings INTERFACE)
target_compile_options(kuhn_warnings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Wshadow>")
