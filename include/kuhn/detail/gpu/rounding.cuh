// The float filter. Hot loops add float costs and prices rounding down, which gives exact lower
// bounds with no FP64 instruction. Double arithmetic is left to settle one or two of a row's sums.
//
// Double costs go through the same code, rounded to nearest: their sums are their own bounds.
#pragma once

#include <type_traits>

#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/support/ieee.hpp>

namespace kuhn::detail::gpu {

template <class Line>
inline constexpr bool is_filtered = std::is_same_v<Line, float>;

// Written in PTX, since -ftz would reach CUDA's intrinsics.

KUHN_DEVICE float add_down(float a, float b) {
#ifdef __CUDA_ARCH__
  asm("add.rm.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return __fadd_rd(a, b);
#endif
}

KUHN_DEVICE float subtract_down(float a, float b) {
#ifdef __CUDA_ARCH__
  asm("sub.rm.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return __fsub_rd(a, b);
#endif
}

KUHN_DEVICE double add_down(double a, double b) { return a + b; }
KUHN_DEVICE double subtract_down(double a, double b) { return a - b; }

template <class Line>
KUHN_DEVICE Line round_down(double value) {
  if constexpr (is_filtered<Line>) {
#ifdef __CUDA_ARCH__
    float result;
    asm("cvt.rm.f32.f64 %0, %1;" : "=f"(result) : "d"(value));
    return result;
#else
    return __double2float_rd(value);
#endif
  } else {
    return value;
  }
}

template <class Line>
KUHN_DEVICE Line round_up_to(double value) {
  return ieee::subtract<Line>(0, round_down<Line>(-value));
}

template <class Line>
KUHN_DEVICE bool is_finite(Line value) {
  return ieee::is_less(value, static_cast<Line>(infinity));
}

}  // namespace kuhn::detail::gpu
