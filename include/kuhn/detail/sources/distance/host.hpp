// The host's vectorised lines of distances.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/rows/spans.hpp>
#include <kuhn/detail/cpu/simd/lanes.hpp>
#include <kuhn/detail/sources/distance/costs.hpp>
#include <kuhn/detail/sources/host_traits.hpp>

namespace kuhn::detail::cpu {

inline constexpr std::int32_t panel_width = 16;

template <class Line>
struct arranged_points {
  const Line* points;  ///< The short side's, as [point, axis].
  const Line* panels;  ///< The long side's, as [panel, axis, point], padded to two whole panels.
  std::int32_t dimensions;
  bool is_squared;
};

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/sources/distance/host.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

template <class T>
struct arranged_distances {
  using value_type = line_t<T>;
  distance_matrix<T> plain;
  arranged_points<value_type> cloud;

  value_type operator()(std::int32_t row, std::int32_t col) const {
    return KUHN_FOR_ACTIVE_ISA(one_distance<T>)(plain, row, col);
  }
};

/// Runs of computed costs are always whole lines of the long side.
template <class T, class Line>
void read_spans(const arranged_distances<T>& matrix, span first, std::int32_t count, Line* values,
                std::int64_t stride) {
  const auto lines = KUHN_FOR_ACTIVE_ISA(distance_lines<Line>);
  lines(matrix.cloud, first.is_down ? first.col : first.row, count, first.count, values, stride);
}

template <class T>
class matrix_maker<distance_costs<T>> {
  using Line = line_t<T>;

 public:
  matrix_maker(host_arena& memory, const distance_costs<T>& costs, const batch_shape& shape)
      : points_(memory.take<Line>(std::int64_t{lesser(shape.rows, shape.cols)} * costs.dimensions)),
        panels_(memory.take<Line>(padded(greater(shape.rows, shape.cols)) * costs.dimensions)) {}

  arranged_distances<T> make(const distance_costs<T>& costs, const extent& place) {
    const distance_matrix<T> matrix = costs.matrix(place);
    const auto oriented = short_side_first(matrix, place);
    const auto& few = oriented.is_transposed ? matrix.col_points : matrix.row_points;
    const auto& many = oriented.is_transposed ? matrix.row_points : matrix.col_points;
    const std::int64_t dimensions = costs.dimensions;
    for (std::int32_t point = 0; point < oriented.rows; ++point) {
      read_span(few, {point, 0, costs.dimensions, false}, points_ + point * dimensions);
    }
    for (std::int32_t point = 0; point < padded(oriented.cols) && oriented.rows > 0; ++point) {
      const std::int32_t lane = point % panel_width;
      Line* const first = panels_ + (point - lane) * dimensions + lane;
      for (std::int64_t axis = 0; axis < dimensions; ++axis) {
        first[axis * panel_width] =
            point < oriented.cols ? widen(many(point, static_cast<std::int32_t>(axis))) : 0;
      }
    }
    return {matrix, {points_, panels_, costs.dimensions, costs.is_squared}};
  }

 private:
  static std::int64_t padded(std::int64_t points) {
    return round_up<std::int64_t>(points, 2 * std::int64_t{panel_width});
  }

  Line* points_;
  Line* panels_;
};

}  // namespace kuhn::detail::cpu
