# The CUDA sources, compiled as C++ against the stand-in runtime. A source's language is set for a
# whole directory, which is why this one exists.
file(GLOB cuda_examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cu)
set_source_files_properties(${device_backend_sources} ${device_test_sources} ${cuda_examples}
  PROPERTIES LANGUAGE CXX)

add_library(kuhn_emulation INTERFACE)
target_link_libraries(kuhn_emulation INTERFACE kuhn::kuhn kuhn_standin kuhn_warnings)
target_compile_definitions(kuhn_emulation INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)

add_library(kuhn_emulated_tests OBJECT ${device_test_sources})
target_link_libraries(kuhn_emulated_tests PRIVATE kuhn_emulation kuhn_test_support Catch2::Catch2)
target_compile_options(kuhn_emulated_tests PRIVATE -O0)

set(sources BACKEND ${device_backend_sources} BUILT_TESTS kuhn_emulated_tests)
kuhn_add_programs(emulated ${sources} LINK kuhn_emulation)
kuhn_register_tests(emulated emulated 400 1 160)

if(KUHN_TEST_SANITIZERS)
  include(sanitizers.cmake)
endif()

add_library(kuhn_managed_thrust OBJECT managed_thrust.cpp)
target_link_libraries(kuhn_managed_thrust PUBLIC kuhn_emulation)
foreach(source IN LISTS cuda_examples)
  cmake_path(GET source STEM name)
  add_executable(emulated_${name} ${source})
  target_link_libraries(emulated_${name} PRIVATE kuhn_managed_thrust)
  target_compile_options(emulated_${name} PRIVATE -O0
    -include ${CMAKE_CURRENT_SOURCE_DIR}/thrust_on_stream.hpp)
  add_test(NAME "emulated: example ${name}" COMMAND emulated_${name})
  set_tests_properties("emulated: example ${name}" PROPERTIES LABELS emulated)
endforeach()
