// CUDA's qualifiers and built-in variables. NVIDIA's headers already reduce __global__, __device__,
// __host__ and __grid_constant__ to nothing for a host compiler.
#pragma once

#include <cuda_runtime_api.h>

#include "standin/detail/thread_calls.hpp"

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

// A static that the block first waits to own. The tag goes into its mangled name, by which the
// linker gathers them all: g++ 12 ignores a section attribute in templates.
#undef __shared__
#define __shared__                                 \
  ::standin::detail::claim_static_shared_memory(); \
  static __attribute__((abi_tag("standin_shared")))

// The scheduler rewrites these at every thread switch.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;
inline constexpr int warpSize = 32;
