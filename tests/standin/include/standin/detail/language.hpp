// CUDA's qualifiers and built-in variables. NVIDIA's headers already reduce __global__, __device__,
// __host__ and __grid_constant__ to nothing for a host compiler.
#pragma once

#include <cuda_runtime_api.h>

// A kernel's address is all that a launch knows of it, so the bound is written just before that
// address: one no-op for each thread, rounded up to whole warps, which the runtime counts.
#define __launch_bounds__(...) STANDIN_MAX_THREADS(__VA_ARGS__, 0)
#define STANDIN_MAX_THREADS(threads, ...) \
  __attribute__((patchable_function_entry(((threads) + 31) / 32 * 32, ((threads) + 31) / 32 * 32)))

// Empty, because the standard library writes __attribute__((__noinline__)).
#define __noinline__

// Forcing it would more than double the time that the kernels take to compile.
#undef __forceinline__
#define __forceinline__ inline

// It would silently become a variable of each thread.
#undef __shared__
#define __shared__ _Pragma("GCC error \"the stand-in has only dynamic shared memory\"")

// The scheduler rewrites these at every thread switch.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
inline constexpr int warpSize = 32;
