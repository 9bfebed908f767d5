# Each public header compiles alone: the .cuh ones against the stand-in, which is quicker than nvcc.
set(include_dir ${PROJECT_SOURCE_DIR}/include)

function(add_lone_headers extension)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/kuhn/*.${extension})
  add_library(lone_${extension}_headers OBJECT)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(lone_${extension}_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()
  target_link_libraries(lone_${extension}_headers PRIVATE kuhn::kuhn kuhn_warnings ${ARGN})
endfunction()

add_lone_headers(hpp)
if(TARGET kuhn_standin)
  add_lone_headers(cuh kuhn_standin)
endif()

# Each of these flags must stop the compiler, with this message.
function(add_refusal flag message)
  add_test(NAME "build: refuses ${flag}"
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${include_dir} ${flag} ${ARGN}
            ${CMAKE_CURRENT_SOURCE_DIR}/refusals.cpp
    COMMAND_EXPAND_LISTS)
  set_tests_properties("build: refuses ${flag}"
    PROPERTIES LABELS build PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()

add_refusal(-ffast-math "kuhn needs IEEE arithmetic")
add_refusal(-ffinite-math-only "kuhn needs IEEE arithmetic")
add_refusal(-DLONG_DOUBLE_COSTS "kuhn: a cost must be half")
add_refusal(-DRAW_POINTER_AS_DEVICE "kuhn: the pointer and the view are in different memory")
add_refusal(-DFLOAT_INDICES "kuhn: wrong type for this output")
add_refusal(-DSHORT_COUNTS "kuhn: counts must be 32- or 64-bit")
add_refusal(-DVECTOR_AS_POINTER "kuhn: a pointer is needed here")
add_refusal(-DTEMPORARY_COUNTS "kuhn: a view does not copy its counts")
add_refusal(-DTEMPORARY_MATRICES "kuhn: a batch does not copy its matrices")
add_refusal(-DTEMPORARY_HINT "kuhn: warm_start does not copy a solution")
add_refusal(-DCONST_OUTPUT "kuhn: an output cannot point to const")
add_refusal(-DMUTABLE_FUNCTION "kuhn: a cost function takes")
add_refusal(-DDEVICE_VIEW_WITHOUT_CUH "kuhn: a view of device memory needs <kuhn/kuhn.cuh>")
if(TARGET kuhn_standin)
  add_refusal(-DHOST_VIEW_ON_A_STREAM "kuhn: a stream was given, but the view is of host memory"
    "-I$<JOIN:$<TARGET_PROPERTY:kuhn_standin,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
endif()

# One line stands for the whole of an old toolkit. Its other headers are missing, but come later.
file(CONFIGURE OUTPUT cuda-12.3/cuda_runtime.h CONTENT "#define CUDART_VERSION 12030\n")
add_test(NAME "build: refuses CUDA 12.3"
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -Wfatal-errors -I${include_dir}
          -I${CMAKE_CURRENT_BINARY_DIR}/cuda-12.3 -x c++ ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
set_tests_properties("build: refuses CUDA 12.3"
  PROPERTIES LABELS build PASS_REGULAR_EXPRESSION "error[^\n]*kuhn needs CUDA 12.4 or later")

add_test(NAME "build: compiles under a user's macros and warnings"
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${include_dir} -Werror -Wconversion
          -Wsign-conversion ${CMAKE_CURRENT_SOURCE_DIR}/user_settings.cpp)
set_tests_properties("build: compiles under a user's macros and warnings" PROPERTIES LABELS build)

if(KUHN_TEST_KERNEL_CODE)
  include(kernel_code.cmake)
endif()
if(KUHN_TEST_OLDEST_TOOLKIT)
  include(oldest_toolkit.cmake)
endif()

# Never built here: this gives clang-tidy a command for the files that the tests compile themselves.
file(GLOB user_sources kernels.cu device_lambda.cu user_settings.cpp ../package/*.cpp
  ../package/*.cu ../device/compare_profile.cpp)
if(TARGET kuhn_standin)
  set_source_files_properties(${user_sources} PROPERTIES LANGUAGE CXX)
  add_library(linted_only OBJECT EXCLUDE_FROM_ALL refusals.cpp ${user_sources})
  target_link_libraries(linted_only PRIVATE kuhn::kuhn kuhn_standin kuhn_warnings)
endif()

function(add_package_test name)
  add_test(NAME "build: ${name}" COMMAND ${PROJECT_SOURCE_DIR}/tests/package/run ${ARGN})
  set_tests_properties("build: ${name}" PROPERTIES LABELS build COST 5
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER};CUDACXX=${CMAKE_CUDA_COMPILER}")
endfunction()

foreach(way IN ITEMS find_package add_subdirectory FetchContent)
  add_package_test("${way} with no CUDA" ${way})
endforeach()
if(KUHN_CUDA)
  add_package_test("a .cpp and a .cu link in both orders" find_package ${CMAKE_CUDA_ARCHITECTURES}
    ${CMAKE_CUDA_FLAGS})
endif()
