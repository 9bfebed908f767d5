# The oldest supported nvcc, from conda-forge, unless KUHN_OLDEST_NVCC names one.
set(oldest_version 12.4)
set(KUHN_OLDEST_NVCC "" CACHE FILEPATH "The nvcc of CUDA ${oldest_version}")

set(oldest_nvcc ${KUHN_OLDEST_NVCC})
if(NOT oldest_nvcc)
  set(prefix ${KUHN_DEPENDENCY_DIR}/cuda-${oldest_version})
  set(oldest_nvcc ${prefix}/bin/nvcc)
  if(NOT EXISTS ${oldest_nvcc})
    if(NOT KUHN_CONDA)
      message(FATAL_ERROR "kuhn: to test with CUDA ${oldest_version}, install micromamba or conda, "
                          "or set KUHN_OLDEST_NVCC")
    endif()
    message(STATUS "kuhn: installing nvcc ${oldest_version} from conda-forge into ${prefix}")
    execute_process(
      COMMAND ${KUHN_CONDA} create --yes --quiet --prefix ${prefix} --override-channels
              --channel conda-forge cuda-nvcc-impl=${oldest_version} cuda-version=${oldest_version}
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()

function(add_oldest_toolkit_test name)
  add_test(NAME "nvcc ${oldest_version}: ${name}"
    COMMAND ${oldest_nvcc} -std=c++17 -I${include_dir} --Werror=all-warnings ${ARGN})
  set_tests_properties("nvcc ${oldest_version}: ${name}" PROPERTIES LABELS toolkit COST 20)
endfunction()

# Warnings come before the optimiser, which takes most of the time. The program below runs that.
add_oldest_toolkit_test("compiles the kernels of each kind of costs" -arch=sm_80 -DCOMPUTED_COSTS
  -Xcicc -O0 -ptx -o oldest.ptx ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
add_oldest_toolkit_test("builds a program" -arch=compute_75 -o oldest_program
  ${PROJECT_SOURCE_DIR}/examples/04_batch_on_stream.cu)

add_oldest_toolkit_test("refuses a missing -arch" -ptx -o no_arch.ptx
  ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
set_tests_properties("nvcc ${oldest_version}: refuses a missing -arch"
  PROPERTIES COST 1 PASS_REGULAR_EXPRESSION "error[^\n]*kuhn needs sm_75 or later")
