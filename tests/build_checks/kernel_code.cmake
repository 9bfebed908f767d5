# What nvcc makes of the float kernels.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -I${include_dir} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)

function(add_kernel_test name)
  add_test(NAME "kernels: ${name}" COMMAND ${ARGN})
  set_tests_properties("kernels: ${name}" PROPERTIES LABELS kernels COST 20)
endfunction()

# Making PTX is most of the work, so each file serves every check: --use_fast_math leaves doubles
# alone, and changes little else. sm_120 has another optimiser, which may turn an operation on a
# float's bits into a float one.
function(add_ptx virtual)
  add_kernel_test("compile to PTX for ${virtual}" ${nvcc} -arch=${virtual} --use_fast_math
    -lineinfo ${ARGN} -ptx -o ${virtual}.ptx)
  set_tests_properties("kernels: compile to PTX for ${virtual}"
    PROPERTIES FIXTURES_SETUP ${virtual} COST 100)
endfunction()

function(add_ptx_test name virtual script)
  add_kernel_test("${name}" ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN} ${virtual}.ptx)
  set_tests_properties("kernels: ${name}" PROPERTIES FIXTURES_REQUIRED ${virtual})
endfunction()

function(limit_spills virtual real)
  add_ptx_test("registers suffice on ${real}" ${virtual} find_spills.py ${CMAKE_CUDA_COMPILER}
    -arch=${real} -cubin -o ${real}.cubin)
endfunction()

add_ptx(compute_75)
add_ptx(compute_80 -DCOMPUTED_COSTS)
add_ptx(compute_120)

limit_spills(compute_75 sm_75)
limit_spills(compute_80 sm_89)
limit_spills(compute_80 sm_90)
limit_spills(compute_120 sm_120)

# The script must complain once sed has made this edit to the PTX.
function(add_planted_fault name script edit complaint)
  add_kernel_test("${name}"
    sh -c "sed '${edit}' compute_80.ptx | '${CMAKE_CURRENT_SOURCE_DIR}/${script}' /dev/stdin")
  set_tests_properties("kernels: ${name}"
    PROPERTIES FIXTURES_REQUIRED compute_80 PASS_REGULAR_EXPRESSION "${complaint}")
endfunction()

foreach(virtual IN ITEMS compute_80 compute_120)
  add_ptx_test("--use_fast_math does not reach the costs on ${virtual}" ${virtual} find_fast_math.py)
endforeach()
add_ptx_test("hot steps keep to their limits of FP64 instructions" compute_80 count_fp64.py)
add_planted_fault("a flushing sum is noticed" find_fast_math.py "s/add.rm.f32/add.rm.ftz.f32/"
  "add.rm.ftz.f32 [^\n]*rounding.cuh")
add_planted_fault("an FP64 sum in the row scan is noticed" count_fp64.py "s/add.rm.f32/add.rm.f64/"
  "error: scan_lines has [1-9]")

add_kernel_test("a __device__ lambda is a cost function" ${CMAKE_CUDA_COMPILER} -std=c++17
  -I${include_dir} --extended-lambda --Ofast-compile=max -arch=compute_80
  -c ${CMAKE_CURRENT_SOURCE_DIR}/device_lambda.cu)
