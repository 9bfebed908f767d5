# Each example checks its own answer, and exits with 1 if it is wrong.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(KUHN_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS *.cu)
endif()

foreach(source IN LISTS sources cuda_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE kuhn::kuhn kuhn_warnings)
  if(source IN_LIST cuda_sources)
    target_link_libraries(${name} PRIVATE kuhn::gpu)
  endif()
  add_test(NAME "example: ${name}" COMMAND ${name})
  set_tests_properties("example: ${name}"
    PROPERTIES LABELS example SKIP_REGULAR_EXPRESSION "needs a CUDA GPU")
endforeach()
