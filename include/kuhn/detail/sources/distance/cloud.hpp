// One problem's points, and the differences between their coordinates.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/sources/stored/costs.hpp>

namespace kuhn::detail {

/// Points of 64-bit integers pass for doubles, so that they need no solver of their own.
enum class coordinate_type : std::uint8_t { floating, int64, uint64 };

template <class T>
struct cloud {
  stored_matrix<T> points;
  coordinate_type type;

  KUHN_HOST_DEVICE bool holds_integers() const {
    return std::is_same_v<T, double> && type != coordinate_type::floating;
  }

  /// The cloud whose first point is this one.
  KUHN_HOST_DEVICE cloud from(std::int32_t point) const {
    return {{points.data + point * points.row_stride, points.row_stride, points.col_stride}, type};
  }
};

/// From a float or a double to one that is at least as wide.
template <class Number, class Line>
KUHN_HOST_DEVICE KUHN_INLINE Number widen_to(Line value) {
  if constexpr (std::is_same_v<Number, double>) {
    return ieee::to_double(value);
  } else {
    return value;
  }
}

/// A coordinate as the nearest double, and what is left over.
struct exact_coordinate {
  double nearest;
  double rest = 0;

  KUHN_HOST_DEVICE KUHN_INLINE exact_coordinate(const cloud<double>& of, std::int32_t point,
                                                std::int32_t axis) {
    const double* const place = of.from(point).points.data + axis * of.points.col_stride;
    if (!of.holds_integers()) {
      nearest = *place;
      return;
    }
    const std::uint64_t bits = *reinterpret_cast<const std::uint64_t*>(place);
    const split_number whole =
        of.type == coordinate_type::int64 ? split(static_cast<std::int64_t>(bits)) : split(bits);
    nearest = whole.rounded();
    rest = (whole.high - nearest) + whole.low;
  }
};

/// `a[i] - b[j]` along one axis. The coordinates are not rounded before they are subtracted.
template <class Number, class T>
KUHN_HOST_DEVICE KUHN_INLINE Number difference(const cloud<T>& a, std::int32_t i, const cloud<T>& b,
                                               std::int32_t j, std::int32_t axis) {
  if constexpr (std::is_same_v<T, double>) {
    if (a.holds_integers() || b.holds_integers()) {
      const exact_coordinate first(a, i, axis);
      const exact_coordinate second(b, j, axis);
      return (first.nearest - second.nearest) + (first.rest - second.rest);
    }
  }
  return ieee::subtract(widen_to<Number>(widen(a.points(i, axis))),
                        widen_to<Number>(widen(b.points(j, axis))));
}

/// Every path fuses the same operations in the same order, and so gives the same bits.
template <class Number, class T>
KUHN_HOST_DEVICE KUHN_INLINE Number squared_distance(const cloud<T>& a, std::int32_t i,
                                                     const cloud<T>& b, std::int32_t j,
                                                     std::int32_t dimensions) {
  Number sum = 0;
  KUHN_ROLLED
  for (std::int32_t axis = 0; axis < dimensions; ++axis) {
    const auto step = difference<Number>(a, i, b, j, axis);
    sum = ieee::fma(step, step, sum);
  }
  return sum;
}

}  // namespace kuhn::detail
