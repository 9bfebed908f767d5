// Which instruction set runs. Users pass no -march flag: every set is compiled, one is picked.
#pragma once

#include <kuhn/detail/support/config.hpp>

#if defined(__GNUC__) && defined(__x86_64__)
#define KUHN_X86 1
#elif defined(__GNUC__) && defined(__aarch64__) && !defined(__CUDA_ARCH__)
#define KUHN_NEON 1
#endif

// For what runs only on an x86 processor that lacks AVX2.
#if defined(KUHN_X86)
#define KUHN_FALLBACK __attribute__((noinline, cold))
#else
#define KUHN_FALLBACK
#endif

// -O3 would unroll or peel these loops, at a cost in compile time and none in speed.
#if defined(__GNUC__) && !defined(__NVCC__)
#define KUHN_NO_UNROLL _Pragma("GCC unroll 1")
#else
#define KUHN_NO_UNROLL
#endif

#define KUHN_TARGET_AVX2 __attribute__((target("avx2,fma,bmi,popcnt")))
#define KUHN_TARGET_AVX512 __attribute__((target("avx512f,avx2,fma,bmi,popcnt")))

namespace kuhn::detail::cpu {

enum class isa { scalar, neon, avx2, avx512 };

inline bool is_supported(isa set) {
#if defined(KUHN_X86)
  __builtin_cpu_init();
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi");
  if (set == isa::avx2) return has_avx2;
  if (set == isa::avx512) return has_avx2 && __builtin_cpu_supports("avx512f");
#elif defined(KUHN_NEON)
  if (set == isa::neon) return true;
#endif
  return set == isa::scalar;
}

/// The widest supported set. Tests and benchmarks assign to it, between calls, to force another.
inline isa& active_isa() {
  static isa active = is_supported(isa::avx512) ? isa::avx512
                      : is_supported(isa::avx2) ? isa::avx2
                      : is_supported(isa::neon) ? isa::neon
                                                : isa::scalar;
  return active;
}

}  // namespace kuhn::detail::cpu

/// The entity of this name in the active set's namespace. Its type must be the same in each.
#if defined(KUHN_X86)
#define KUHN_FOR_ACTIVE_ISA(...)                     \
  (active_isa() == isa::avx512 ? avx512::__VA_ARGS__ \
   : active_isa() == isa::avx2 ? avx2::__VA_ARGS__   \
                               : scalar::__VA_ARGS__)
#elif defined(KUHN_NEON)
#define KUHN_FOR_ACTIVE_ISA(...) \
  (active_isa() == isa::neon ? neon::__VA_ARGS__ : scalar::__VA_ARGS__)
#else
#define KUHN_FOR_ACTIVE_ISA(...) (scalar::__VA_ARGS__)
#endif
