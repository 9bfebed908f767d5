# FindThreads fails in a project whose only language is CUDA.
if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/kuhn-targets.cmake)
