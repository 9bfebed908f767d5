find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)

include(CheckLanguage)
if(NOT DEFINED KUHN_CUDA)
  check_language(CUDA)
endif()
option(KUHN_CUDA "Build the CUDA back end (the default if nvcc is found)" ${CMAKE_CUDA_COMPILER})
option(KUHN_STANDIN "For tests: also build the CUDA back end on the stand-in runtime" OFF)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

nanobind_add_module(_host NOMINSIZE NB_DOMAIN kuhn
  binding/host_assign.cpp
  binding/host_match_points.cpp
  binding/host_module.cpp
  binding/drop_ins.cpp
  binding/long_call.cpp)
target_compile_definitions(_host PRIVATE KUHN_VERSION="${PROJECT_VERSION}")

# Reads the arguments, for every back end.
add_library(kuhn_arguments OBJECT
  binding/arguments.cpp
  binding/numpy.cpp
  binding/point_source.cpp
  binding/stored_source.cpp)
target_link_libraries(kuhn_arguments PUBLIC kuhn::kuhn PRIVATE nanobind-static Python::NumPy)
target_link_libraries(_host PRIVATE kuhn_arguments)

install(TARGETS _host DESTINATION kuhn)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION kuhn)
