# What nvcc makes of the float kernels.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -I${include_dir} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)

foreach(architecture IN ITEMS 75 80 89 90 120)
  add_test(NAME "kernels: no register spills on sm_${architecture}"
    COMMAND ${nvcc} -arch=sm_${architecture} -cubin -o sm_${architecture}.cubin
            -Xptxas=--warn-on-spills,--warning-as-error)
  list(APPEND kernel_tests "kernels: no register spills on sm_${architecture}")
endforeach()

add_test(NAME "kernels: --use_fast_math does not reach the costs"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find_fast_math.py ${nvcc} -arch=sm_80 --use_fast_math)
set_tests_properties(${kernel_tests} "kernels: --use_fast_math does not reach the costs"
  PROPERTIES LABELS kernels COST 20)
