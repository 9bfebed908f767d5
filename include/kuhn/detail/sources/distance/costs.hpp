// Costs that are distances between two sets of points.
#pragma once

#include <cstdint>

#include <kuhn/detail/sources/stored/costs.hpp>

namespace kuhn::detail {

template <class T>
struct distance_matrix {
  using value_type = line_t<T>;
  stored_matrix<T> row_points;
  stored_matrix<T> col_points;
  std::int32_t dimensions;
  bool is_squared;

  /// Every path fuses the same operations in the same order, and so gives the same bits.
  KUHN_HOST_DEVICE value_type operator()(std::int32_t row, std::int32_t col) const {
    value_type sum = 0;
    KUHN_ROLLED
    for (std::int32_t axis = 0; axis < dimensions; ++axis) {
      const value_type step =
          ieee::subtract(widen(row_points(row, axis)), widen(col_points(col, axis)));
      sum = ieee::fma(step, step, sum);
    }
    return is_squared ? sum : ieee::sqrt(sum);
  }
};

template <class T>
struct distance_costs {
  using value_type = line_t<T>;
  stored_costs<T> row_points;
  stored_costs<T> col_points;
  std::int32_t dimensions;
  bool is_squared;

  KUHN_HOST_DEVICE distance_matrix<T> matrix(const extent& problem) const {
    return {row_points.matrix(problem), col_points.matrix(problem), dimensions, is_squared};
  }
};

}  // namespace kuhn::detail
