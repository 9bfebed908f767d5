// Which types are costs, and how each becomes a number that the solvers can use.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/support/ieee.hpp>
#include <kuhn/detail/support/numbers.hpp>
#include <kuhn/half.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names, declared so that no CUDA header is
// needed
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier)

namespace kuhn::detail {

template <class T>
inline constexpr bool is_half = std::is_same_v<T, half> || std::is_same_v<T, ::__half>;
#if defined(__FLT16_MAX__) && !defined(__CUDACC__) && \
    (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
template <>
inline constexpr bool is_half<_Float16> = true;
#endif

template <class T>
inline constexpr bool is_bfloat16 =
    std::is_same_v<T, bfloat16> || std::is_same_v<T, ::__nv_bfloat16>;

template <class T>
inline constexpr bool is_cost =
    is_half<T> || is_bfloat16<T> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
    (std::is_integral_v<T> && sizeof(T) <= 8);

template <class T>
inline constexpr bool is_wide_integer = std::is_integral_v<T> && sizeof(T) == 8;

template <class T>
constexpr bool require_cost() {
  static_assert(
      is_cost<T>,
      "kuhn: a cost must be half, bfloat16, float, double or an integer of up to 64 bits");
  return true;
}

/// What a solver reads a T as. Exact, but for 64-bit integers past 2^53 (see refinement.hpp).
template <class T>
using line_t = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

template <class T>
using total_t = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

KUHN_HOST_DEVICE inline float half_to_float(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  float converted;
  asm("cvt.f32.f16 %0, %1;" : "=f"(converted) : "h"(static_cast<std::uint16_t>(bits)));
  return converted;
#else
  constexpr std::uint32_t exponent_one = 1U << 23;
  const std::uint32_t magnitude = (bits & 0x7fffU) << 13;
  const std::uint32_t is_special = magnitude >= 31 * exponent_one ? ~0U : 0U;
  const std::uint32_t is_subnormal = magnitude < exponent_one ? ~0U : 0U;
  const std::uint32_t rebiased = magnitude + 112 * exponent_one + (is_special & 112 * exponent_one);
  // A subnormal is read with an implied leading one, which is then subtracted.
  const float value = bit_cast<float>(rebiased + (is_subnormal & exponent_one)) -
                      bit_cast<float>(is_subnormal & 113 * exponent_one);
  return bit_cast<float>(bit_cast<std::uint32_t>(value) | (bits & 0x8000U) << 16);
#endif
}

/// high + low, where high is a multiple of 2^32. Sums of either part are exact in double, so this
/// carries 64-bit integers with no 128-bit type.
struct split_number {
  static constexpr double unit = 0x1p32;
  double high;
  double low;

  /// For magnitudes below 2^83.
  KUHN_HOST_DEVICE static split_number of(double value) {
    constexpr double rounder = 0x1.8p52 * unit;
    const double high = (value + rounder) - rounder;
    return {high, value - high};
  }
  /// Exact below 2^52, and always of the right sign.
  KUHN_HOST_DEVICE double rounded() const { return high + low; }
  KUHN_HOST_DEVICE split_number operator+(split_number b) const {
    return {high + b.high, low + b.low};
  }
  KUHN_HOST_DEVICE split_number operator-(split_number b) const {
    return {high - b.high, low - b.low};
  }
  KUHN_HOST_DEVICE split_number operator*(double sign) const { return {high * sign, low * sign}; }
};

/// In a form that vectorises: each half is planted in a mantissa.
template <class T>
KUHN_HOST_DEVICE KUHN_INLINE split_number split_wide_integer(T cost) {
  constexpr std::uint64_t bias = std::is_signed_v<T> ? 0x80000000 : 0;
  const auto bits = static_cast<std::uint64_t>(cost);
  return {bit_cast<double>((bits >> 32) ^ (0x4530000000000000 | bias)) - (0x1p84 + bias * 0x1p32),
          bit_cast<double>((bits & 0xffffffff) | 0x4330000000000000) - 0x1p52};
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE line_t<T> widen(const T& cost) {
  if constexpr (is_half<T>) {
    return half_to_float(bit_cast<std::uint16_t>(cost));
  } else if constexpr (is_bfloat16<T>) {
    return bit_cast<float>(std::uint32_t{bit_cast<std::uint16_t>(cost)} << 16);
  } else if constexpr (is_wide_integer<T>) {
    return split_wide_integer(cost).rounded();
  } else {
    return static_cast<line_t<T>>(cost);
  }
}

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE split_number split(const T& cost) {
  if constexpr (is_wide_integer<T>) {
    return split_wide_integer(cost);
  } else {
    return {0, ieee::to_double(widen(cost))};
  }
}

KUHN_HOST_DEVICE inline std::int64_t saturate(split_number sum) {
  const double carry = ::floor(sum.low * (1 / split_number::unit)) * split_number::unit;
  const double high = sum.high + carry;
  if (high >= 0x1p63) return INT64_MAX;
  if (high < -0x1p63) return INT64_MIN;
  return static_cast<std::int64_t>(high) + static_cast<std::int64_t>(sum.low - carry);
}

}  // namespace kuhn::detail
