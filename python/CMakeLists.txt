find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)

include(CheckLanguage)
if(NOT DEFINED KUHN_CUDA)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(has_nvcc ON)
  endif()
endif()
option(KUHN_CUDA "Build the CUDA back end (the default if nvcc is found)" ${has_nvcc})
option(KUHN_STANDIN "For tests: also build the CUDA back end on the stand-in runtime" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

nanobind_add_module(_host NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN kuhn
  binding/host_solvers.cpp
  binding/host_module.cpp
  binding/drop_ins.cpp
  binding/long_call.cpp)
target_compile_definitions(_host PRIVATE KUHN_VERSION="${PROJECT_VERSION}")

# Reads the arguments, for every back end.
add_library(kuhn_arguments OBJECT
  binding/arguments.cpp
  binding/detection_source.cpp
  binding/inputs.cpp
  binding/numpy.cpp
  binding/point_source.cpp
  binding/stored_source.cpp)
target_link_libraries(kuhn_arguments PUBLIC kuhn::kuhn PRIVATE nanobind-static Python::NumPy)
target_link_libraries(_host PRIVATE kuhn_arguments)

# One file for each set of kernels, so that they compile in parallel.
set(kernel_sets
  detections double_costs double_points float_costs float_points int64_costs uint64_costs)
list(TRANSFORM kernel_sets REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/binding/kernels/\\0.cu")

if(KUHN_CUDA)
  # A wheel must serve cards that its builder lacks. Each entry also runs on the later cards of its
  # major version. For any other card the driver compiles sm_90's PTX, which makes first use slow.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(builds_for_all_cards ON)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
    message(FATAL_ERROR
      "kuhn needs CUDA 12.4 or later, but ${CMAKE_CUDA_COMPILER} is ${CMAKE_CUDA_COMPILER_VERSION}. "
      "To build for the CPU alone, give pip -Ccmake.define.KUHN_CUDA=OFF.")
  endif()
  # Blackwell is new in CUDA 12.8.
  if(builds_for_all_cards AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
  endif()
  nanobind_add_module(_cuda NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN kuhn
    binding/cuda_module.cu ${kernel_sets})
  set_target_properties(_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
  target_compile_options(_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--threads=0>)
  target_link_libraries(_cuda PRIVATE kuhn_arguments kuhn::gpu)
  install(TARGETS _cuda DESTINATION kuhn)
endif()

if(KUHN_STANDIN)
  add_subdirectory(tests/standin)
endif()

install(TARGETS _host DESTINATION kuhn)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION kuhn)
