// The few <algorithm> and <bit> helpers that device code needs too.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include <kuhn/detail/support/config.hpp>

namespace kuhn::detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
KUHN_HOST_DEVICE constexpr T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
KUHN_HOST_DEVICE constexpr T greater(T a, T b) {
  return a > b ? a : b;
}

template <class T>
KUHN_HOST_DEVICE constexpr T divide_up(T value, T step) {
  return (value + step - 1) / step;
}

template <class T>
KUHN_HOST_DEVICE constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

template <class To, class From>
KUHN_HOST_DEVICE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  ::memcpy(&to, static_cast<const void*>(&from), sizeof(To));
  return to;
}

/// Keeps nvcc from moving a rare stage's work on `count` to the start of every solve, where
/// it would take time and hold registers.
KUHN_HOST_DEVICE KUHN_INLINE std::int32_t not_hoisted(std::int32_t count) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(count));
#endif
  return count;
}

// Consumer cards compare doubles 64 times slower than integers, so these work on the bits.

/// `a < b`, where at least one is not negative.
KUHN_HOST_DEVICE inline bool is_smaller(double a, double b) {
  return bit_cast<std::int64_t>(a) < bit_cast<std::int64_t>(b);
}

/// `greater`, where at least one is not negative.
KUHN_HOST_DEVICE inline double larger(double a, double b) { return is_smaller(a, b) ? b : a; }

KUHN_HOST_DEVICE inline double magnitude_of(double value) {
  return bit_cast<double>(bit_cast<std::int64_t>(value) & INT64_MAX);
}

KUHN_HOST_DEVICE inline double negated(double value) {
  return bit_cast<double>(bit_cast<std::int64_t>(value) ^ INT64_MIN);
}

KUHN_HOST_DEVICE inline bool is_plus_infinity(double value) {
  return bit_cast<std::int64_t>(value) == bit_cast<std::int64_t>(double{infinity});
}

}  // namespace kuhn::detail
