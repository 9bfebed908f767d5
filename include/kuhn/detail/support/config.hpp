#pragma once

// Infinities and NaN carry meaning here, and exact sums must not be reassociated.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "kuhn needs IEEE arithmetic: add -fno-fast-math for the files that include it"
#endif

// Only annotations depend on the compiler. Bodies do not, so .cpp and .cu files link in any order.
#if defined(__CUDACC__)
#define KUHN_HOST_DEVICE __host__ __device__
#else
#define KUHN_HOST_DEVICE
#endif

// Precedes a shared template that calls host-only or device-only code, by its arguments' types.
#if defined(__NVCC__)
#define KUHN_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define KUHN_EITHER_SIDE
#endif

// Forcing it would only make an unoptimised build slower to compile.
#if defined(__GNUC__) && (defined(__OPTIMIZE__) || defined(__CUDA_ARCH__))
#define KUHN_INLINE inline __attribute__((always_inline))
#else
#define KUHN_INLINE inline
#endif

// g++ -O3 would still compile a copy for each caller's constants.
#if defined(__clang__) || defined(__NVCC__)
#define KUHN_NOINLINE __attribute__((noinline))
#elif defined(__GNUC__)
#define KUHN_NOINLINE __attribute__((noinline, noclone))
#else
#define KUHN_NOINLINE
#endif

#if defined(__GNUC__)
#define KUHN_COLD __attribute__((noinline, cold))
#define KUHN_FLATTEN __attribute__((flatten))
#else
#define KUHN_FLATTEN
#define KUHN_COLD
#endif

// g++ -O2 leaves even short fixed loops rolled. nvcc's front end does not know this pragma.
#if defined(__GNUC__) && !defined(__NVCC__)
#define KUHN_UNROLL _Pragma("GCC unroll 16")
#else
#define KUHN_UNROLL
#endif

// nvcc unrolls loops of unknown length by four, which costs registers.
#if defined(__CUDA_ARCH__)
#define KUHN_ROLLED _Pragma("unroll 1")
#else
#define KUHN_ROLLED
#endif

// A call on the device would move its arguments from registers to memory.
#if defined(__CUDA_ARCH__)
#define KUHN_DEVICE_INLINE KUHN_INLINE
#define KUHN_HOST_COLD
#else
#define KUHN_DEVICE_INLINE
#define KUHN_HOST_COLD KUHN_COLD
#endif
