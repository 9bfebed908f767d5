// The float filter. Hot loops add float costs and prices rounding down, which gives exact lower
// bounds with no FP64 instruction. Double arithmetic is left to settle one or two of a row's sums.
//
// Double costs go through the same code, rounded to nearest: their sums are their own bounds.
#pragma once

#include <cmath>
#include <cstdint>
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

/// `cost + term` in double, in one FP64 instruction. `cost` must not be NaN or minus infinity.
KUHN_DEVICE double add_wide(float cost, double term) {
  // A float's fields, moved to their places in a double, give its value over 2^896.
  const auto bits = bit_cast<std::int32_t>(cost);
  const std::uint32_t high = bits == 0x7f800000 ? 0x7ff00000U : bits >> 3 & 0x8fffffffU;
  const std::uint32_t low = static_cast<std::uint32_t>(bits) << 29;
  return ::fma(bit_cast<double>(std::uint64_t{high} << 32 | low), 0x1p896, term);
}
KUHN_DEVICE double add_wide(double cost, double term) { return cost + term; }

/// The largest power of two that is no more than a positive, normal `value`.
KUHN_DEVICE double power_of_two_below(double value) {
  return bit_cast<double>(bit_cast<std::int64_t>(value) >> 52 << 52);
}

/// `1 / power`, for a power of two, with no division.
KUHN_DEVICE double inverse_of_power(double power) {
  return bit_cast<double>(2 * bit_cast<std::int64_t>(1.0) - bit_cast<std::int64_t>(power));
}

template <class Line>
KUHN_DEVICE bool is_below_infinity(Line value) {
  return ieee::is_less(value, static_cast<Line>(infinity));
}

}  // namespace kuhn::detail::gpu
