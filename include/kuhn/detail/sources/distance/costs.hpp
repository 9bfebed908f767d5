// Costs that are distances between two sets of points.
#pragma once

#include <cstdint>

#include <kuhn/detail/sources/distance/cloud.hpp>
#include <kuhn/detail/sources/distance/frame.hpp>

namespace kuhn::detail {

template <class T>
struct distance_matrix {
  using value_type = line_t<T>;
  cloud<T> row_points;
  cloud<T> col_points;
  std::int32_t dimensions;
  bool is_squared;
  /// Null if the points are used as they are.
  const frame<T>* local = nullptr;

  KUHN_HOST_DEVICE bool is_far() const { return local != nullptr && local->is_far; }

  template <class Number>
  KUHN_HOST_DEVICE KUHN_INLINE Number distance(std::int32_t row, std::int32_t col) const {
    const auto sum = squared_distance<Number>(row_points, row, col_points, col, dimensions);
    return is_squared ? sum : ieee::sqrt(sum);
  }

  /// What the solver reads.
  KUHN_HOST_DEVICE value_type operator()(std::int32_t row, std::int32_t col) const {
    return local == nullptr ? distance<value_type>(row, col)
                            : local->cost(row, col, dimensions, is_squared);
  }
};

template <class T>
struct distance_costs {
  using value_type = line_t<T>;
  stored_costs<T> row_points;
  stored_costs<T> col_points;
  std::int32_t dimensions;
  bool is_squared;
  coordinate_type row_type;
  coordinate_type col_type;

  KUHN_HOST_DEVICE distance_matrix<T> matrix(const extent& problem) const {
    return {{row_points.matrix(problem), row_type},
            {col_points.matrix(problem), col_type},
            dimensions,
            is_squared};
  }
};

}  // namespace kuhn::detail
