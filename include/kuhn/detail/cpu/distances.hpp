// The host's vectorised lines of distances.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/lanes.hpp>
#include <kuhn/detail/cpu/matrix_maker.hpp>
#include <kuhn/detail/cpu/runs.hpp>
#include <kuhn/detail/distance_costs.hpp>

#define KUHN_ISA_BODY <kuhn/detail/cpu/distances.inl>
#include <kuhn/detail/cpu/each_isa.inl>

namespace kuhn::detail::cpu {

/// The short side's points one after another, and the long side's one axis after another.
template <class T>
struct arranged_distances : distance_matrix<T> {
  const line_t<T>* points;
  const line_t<T>* axes;
  std::int64_t axis_stride;
};

/// Runs always go along the long side.
template <class T, class Line>
void read_run(const arranged_distances<T>& matrix, run part, Line* values) {
  const std::int64_t point = part.is_down ? part.col : part.row;
  const std::int32_t first = part.is_down ? part.row : part.col;
  KUHN_FOR_ACTIVE_ISA(distances_to<Line>)
  (matrix.points + point * matrix.dimensions, matrix.axes + first, matrix.axis_stride,
   matrix.dimensions, matrix.is_squared, part.count, values);
}

template <class T>
class matrix_maker<distance_costs<T>> {
  using Line = line_t<T>;

 public:
  matrix_maker(host_arena& memory, const distance_costs<T>& costs, const batch_shape& shape)
      : points_(memory.take<Line>(std::int64_t{lesser(shape.rows, shape.cols)} * costs.dimensions)),
        axes_(memory.take<Line>(axis_stride(greater(shape.rows, shape.cols)) * costs.dimensions)) {}

  arranged_distances<T> make(const distance_costs<T>& costs, const extent& place) {
    const distance_matrix<T> matrix = costs.matrix(place);
    const auto oriented = short_side_first(matrix, place);
    const auto& few = oriented.is_transposed ? matrix.col_points : matrix.row_points;
    const auto& many = oriented.is_transposed ? matrix.row_points : matrix.col_points;
    const std::int64_t stride = axis_stride(oriented.cols);
    for (std::int32_t point = 0; point < oriented.rows; ++point) {
      read_run(few, {point, 0, costs.dimensions, false},
               points_ + std::int64_t{point} * costs.dimensions);
    }
    for (std::int32_t axis = 0; axis < costs.dimensions && oriented.rows > 0; ++axis) {
      Line* const values = axes_ + axis * stride;
      read_run(many, {0, axis, oriented.cols, true}, values);
      for (std::int64_t at = oriented.cols; at < stride; ++at) values[at] = 0;
    }
    return {matrix, points_, axes_, stride};
  }

 private:
  // Whole blocks, and an odd number of cache lines so that the axes fall in different cache sets.
  static std::int64_t axis_stride(std::int64_t points) {
    return round_up<std::int64_t>(points, 64) + 16;
  }

  Line* points_;
  Line* axes_;
};

}  // namespace kuhn::detail::cpu
