# A user's project. `run` builds it outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

# The package must raise this by itself.
set(CMAKE_CXX_STANDARD 14)

if(WAY STREQUAL "find_package")
  find_package(kuhn 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${KUHN_FOLDER} kuhn)
else()
  include(FetchContent)
  FetchContent_Declare(kuhn GIT_REPOSITORY file://${KUHN_FOLDER} GIT_TAG release)
  FetchContent_MakeAvailable(kuhn)
endif()

add_library(cpp_part OBJECT from_cpp.cpp)
target_link_libraries(cpp_part PUBLIC kuhn::kuhn)

if(NOT CMAKE_CUDA_ARCHITECTURES)
  add_executable(host_only host_only.cpp)
  target_link_libraries(host_only PRIVATE cpp_part)
  return()
endif()

enable_language(CUDA)
add_library(cu_part OBJECT from_cu.cu)
target_link_libraries(cu_part PUBLIC kuhn::gpu)

# Of each template that both files instantiate, the linker keeps the copy that it meets first.
add_executable(cpp_first $<TARGET_OBJECTS:cpp_part> $<TARGET_OBJECTS:cu_part>)
add_executable(cu_first $<TARGET_OBJECTS:cu_part> $<TARGET_OBJECTS:cpp_part>)
target_link_libraries(cpp_first PRIVATE kuhn::gpu)
target_link_libraries(cu_first PRIVATE kuhn::gpu)
