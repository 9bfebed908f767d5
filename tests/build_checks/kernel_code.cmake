# What nvcc makes of the float kernels.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -I${include_dir} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)

function(add_kernel_test name)
  add_test(NAME "kernels: ${name}" COMMAND ${ARGN})
  set_tests_properties("kernels: ${name}" PROPERTIES LABELS kernels COST 20)
endfunction()

function(limit_spills virtual real)
  add_kernel_test("registers suffice on ${real}" ${CMAKE_CURRENT_SOURCE_DIR}/find_spills.py ${nvcc}
    -arch=${virtual} -code=${real} ${ARGN} -fatbin -o ${virtual}.fatbin)
endfunction()

limit_spills(compute_75 sm_75)
# The source is the same for both, and making its PTX is most of the work.
limit_spills(compute_80 sm_89,sm_90 -DCOMPUTED_COSTS)
limit_spills(compute_120 sm_120)

# One compilation serves every check of the PTX, since --use_fast_math leaves doubles alone.
add_kernel_test("compile to PTX" ${nvcc} -arch=sm_80 --use_fast_math -DCOMPUTED_COSTS -lineinfo
  -ptx -o kernels.ptx)
set_tests_properties("kernels: compile to PTX" PROPERTIES FIXTURES_SETUP ptx)

function(add_ptx_test name script)
  add_kernel_test("${name}" ${CMAKE_CURRENT_SOURCE_DIR}/${script} kernels.ptx)
  set_tests_properties("kernels: ${name}" PROPERTIES FIXTURES_REQUIRED ptx)
endfunction()

# The script must complain once sed has made this edit to the PTX.
function(add_planted_fault name script edit complaint)
  add_kernel_test("${name}"
    sh -c "sed '${edit}' kernels.ptx | '${CMAKE_CURRENT_SOURCE_DIR}/${script}' /dev/stdin")
  set_tests_properties("kernels: ${name}"
    PROPERTIES FIXTURES_REQUIRED ptx PASS_REGULAR_EXPRESSION "${complaint}")
endfunction()

add_ptx_test("--use_fast_math does not reach the costs" find_fast_math.py)
add_ptx_test("hot steps keep to their limits of FP64 instructions" count_fp64.py)
# Blackwell has another optimiser, which turns some operations on a float's bits into float ones.
list(JOIN nvcc "' '" quoted_nvcc)
add_kernel_test("--use_fast_math does not reach stored costs on sm_120" sh -c
  "'${quoted_nvcc}' -arch=sm_120 --use_fast_math -lineinfo -ptx -o sm_120.ptx && '${CMAKE_CURRENT_SOURCE_DIR}/find_fast_math.py' sm_120.ptx")
add_planted_fault("a flushing sum is noticed" find_fast_math.py "s/add.rm.f32/add.rm.ftz.f32/"
  "add.rm.ftz.f32 [^\n]*rounding.cuh")
add_planted_fault("an FP64 sum in the row scan is noticed" count_fp64.py "s/add.rm.f32/add.rm.f64/"
  "error: scan_lines has [1-9]")

add_kernel_test("a __device__ lambda is a cost function" ${CMAKE_CUDA_COMPILER} -std=c++17
  -I${include_dir} --extended-lambda --Ofast-compile=max -arch=compute_80
  -c ${CMAKE_CURRENT_SOURCE_DIR}/device_lambda.cu)
