# What nvcc makes of the float kernels.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -I${include_dir} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)

function(add_kernel_test name)
  add_test(NAME "kernels: ${name}" COMMAND ${ARGN})
  set_tests_properties("kernels: ${name}" PROPERTIES LABELS kernels COST 20)
endfunction()

function(forbid_spills virtual real)
  add_kernel_test("no register spills on ${real}" ${nvcc} -arch=${virtual} -code=${real} ${ARGN}
    -fatbin -o ${virtual}.fatbin -Xptxas=--warn-on-spills,--warning-as-error)
endfunction()

forbid_spills(compute_75 sm_75)
# The source is the same for these three, and making its PTX is most of the work.
forbid_spills(compute_80 sm_80,sm_89,sm_90 -DCOMPUTED_COSTS)
forbid_spills(compute_120 sm_120)

add_kernel_test("--use_fast_math does not reach the costs"
  ${CMAKE_CURRENT_SOURCE_DIR}/find_fast_math.py ${nvcc} -arch=sm_80 --use_fast_math
  -DCOMPUTED_COSTS)

add_kernel_test("a __device__ lambda is a cost function" ${CMAKE_CUDA_COMPILER} -std=c++17
  -I${include_dir} --extended-lambda --Ofast-compile=max -arch=compute_80
  -c ${CMAKE_CURRENT_SOURCE_DIR}/device_lambda.cu)
