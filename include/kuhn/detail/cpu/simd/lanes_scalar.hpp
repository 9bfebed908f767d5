// Vectors of one lane, for any compiler and processor. The other sets give the same results.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/support/numbers.hpp>

namespace kuhn::detail::cpu::scalar {

using floats = float;
using doubles = double;
/// The bits of a `floats`.
using float_bits = std::uint32_t;

template <class T>
T splat(T value) {
  return value;
}

/// Reads `count` values, fewer than a vector holds. The other lanes are infinite.
template <class T>
T load_first(const T* /*from*/, std::int32_t /*count*/) {
  return static_cast<T>(infinity);
}

/// One `doubles` from as many floats in memory, or from the lowest lanes of a vector.
inline double load_widened(const float* from) { return *from; }
inline double widen_lowest(float values) { return values; }

inline double gather(const double* values, const std::int32_t* at) { return values[*at]; }

/// `b` if either is NaN.
template <class T>
T min(T a, T b) {
  return lesser(a, b);
}
template <class T>
T max(T a, T b) {
  return greater(a, b);
}

/// No lane is NaN.
template <class T>
T min_across(T values) {
  return values;
}

/// Bit k tells of lane k.
template <class T>
std::uint32_t less_bits(T a, T b) {
  return a < b;
}
template <class T>
std::uint32_t equal_bits(T a, T b) {
  return a == b;
}

inline float square_root(float values) { return std::sqrt(values); }
inline double square_root(double values) { return std::sqrt(values); }

/// a * b + c, rounded once.
inline float multiply_add(float a, float b, float c) { return std::fma(a, b, c); }
inline double multiply_add(double a, double b, double c) { return std::fma(a, b, c); }

/// A tile is read as `tile_length` rows of `tile_lines` values, and written the other way round.
template <class T>
inline constexpr std::int32_t tile_lines = 1;
template <class T>
inline constexpr std::int32_t tile_length = 1;

template <class T>
void transpose_tile(const T* from, std::int64_t /*from_stride*/, T* to,
                    std::int64_t /*to_stride*/) {
  *to = *from;
}

}  // namespace kuhn::detail::cpu::scalar
