// The host's vectorised lines of distances.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/rows/spans.hpp>
#include <kuhn/detail/cpu/runtime/progress.hpp>
#include <kuhn/detail/cpu/simd/lanes.hpp>
#include <kuhn/detail/sources/distance/hooks.hpp>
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

/// The solver's meter counts costs, and a distance in many dimensions takes far longer than one.
struct coordinate_poll {
  call_progress* call;

  void operator()(std::int64_t coordinates_read) const {
    constexpr std::int64_t negligible = 32;
    if (coordinates_read > negligible) call->keep_alive(coordinates_read);
  }
};

template <class T>
struct arranged_distances {
  using value_type = line_t<T>;
  distance_matrix<T> plain;
  arranged_points<value_type> cloud;
  coordinate_poll poll;

  value_type operator()(std::int32_t row, std::int32_t col) const {
    poll(plain.dimensions);
    return KUHN_FOR_ACTIVE_ISA(one_distance<T>)(plain, row, col);
  }
};

/// Runs of computed costs are always whole lines of the long side.
template <class T, class Line>
void read_spans(const arranged_distances<T>& matrix, span first, std::int32_t count, Line* values,
                std::int64_t stride) {
  const auto lines = KUHN_FOR_ACTIVE_ISA(distance_lines<Line>);
  const std::int32_t first_point = first.is_down ? first.col : first.row;
  // A column's work, of which a vector does a panel's at once.
  const std::int64_t work = std::int64_t{count} * matrix.cloud.dimensions / panel_width;
  if (matrix.cloud.dimensions <= panel_width || work == 0) {
    lines(matrix.cloud, first_point, count, first.count, values, stride);
  } else {
    const auto at_once = static_cast<std::int32_t>(
        round_up(divide_up(poll_interval, work), 2 * std::int64_t{panel_width}));
    arranged_points<Line> rest = matrix.cloud;
    for (std::int32_t col = 0; col < first.count; col += at_once) {
      const std::int32_t cols = lesser(at_once, first.count - col);
      rest.panels = matrix.cloud.panels + std::int64_t{col} * rest.dimensions;
      lines(rest, first_point, count, cols, values + col, stride);
      matrix.poll(work * cols);
    }
  }
  if (!matrix.plain.is_far()) return;
  const auto finish = KUHN_FOR_ACTIVE_ISA(finish_far_line<T>);
  for (std::int32_t at = 0; at < count; ++at) {
    finish(matrix.plain, first.is_down, first_point + at, values + at * stride);
  }
}

template <class T>
const rules* own_rules(const arranged_distances<T>& matrix) {
  return own_rules(matrix.plain);
}

template <class Group, class T>
void finish_outputs(Group& group, const problem<arranged_distances<T>>& costs,
                    const matching& found, const destination& to, std::int32_t pairs,
                    const rules& /*given*/) {
  restore_outputs(group, costs.matrix.plain, costs.is_transposed, found, to, pairs,
                  costs.matrix.poll);
}

template <class T>
class matrix_maker<distance_costs<T>> {
  using Line = line_t<T>;

 public:
  matrix_maker(host_arena& memory, const distance_costs<T>& costs, const batch_shape& shape)
      : points_(memory.take<Line>(std::int64_t{lesser(shape.rows, shape.cols)} * costs.dimensions)),
        panels_(memory.take<Line>(padded(greater(shape.rows, shape.cols)) * costs.dimensions)) {
    frame_.carve(memory, shape, costs.dimensions);
  }

  arranged_distances<T> make(const distance_costs<T>& costs, const extent& place,
                             const rules& given, call_progress& call) {
    const coordinate_poll poll{&call};
    lone_thread group;
    distance_matrix<T> matrix = costs.matrix(place);
    matrix.local = frame_builder(group, frame_, costs, poll).build(place, given);
    const auto oriented = short_side_first(matrix, place);
    const bool flip = oriented.is_transposed;
    if (matrix.local == nullptr) {
      const auto read = [](const cloud<T>& given_points) {
        return [points = given_points.points](std::int32_t point, std::int32_t axis) {
          return widen(points(point, axis));
        };
      };
      arrange(oriented, read(flip ? matrix.col_points : matrix.row_points),
              read(flip ? matrix.row_points : matrix.col_points), poll);
    } else {
      const auto read = [](const centred_cloud<T>& side) {
        return
            [&side](std::int32_t point, std::int32_t axis) { return side.coordinate(point, axis); };
      };
      arrange(oriented, read(frame_.sides[flip ? 1 : 0]), read(frame_.sides[flip ? 0 : 1]), poll);
    }
    return {
        matrix, {points_, panels_, costs.dimensions, costs.is_squared || matrix.is_far()}, poll};
  }

 private:
  static std::int64_t padded(std::int64_t points) {
    return round_up<std::int64_t>(points, 2 * std::int64_t{panel_width});
  }

  /// `few(point, axis)` and `many(point, axis)` give the coordinates of the short and long sides.
  template <class Read>
  void arrange(const problem<distance_matrix<T>>& oriented, Read few, Read many,
               coordinate_poll poll) {
    const std::int64_t dimensions = oriented.matrix.dimensions;
    for (std::int32_t point = 0; point < oriented.rows; ++point) {
      Line* const first = points_ + point * dimensions;
      for (std::int32_t axis = 0; axis < dimensions; ++axis) first[axis] = few(point, axis);
      poll(dimensions);
    }
    for (std::int32_t point = 0; point < padded(oriented.cols) && oriented.rows > 0; ++point) {
      const std::int32_t lane = point % panel_width;
      Line* const first = panels_ + (point - lane) * dimensions + lane;
      for (std::int32_t axis = 0; axis < dimensions; ++axis) {
        first[std::int64_t{axis} * panel_width] = point < oriented.cols ? many(point, axis) : 0;
      }
      poll(dimensions);
    }
  }

  Line* points_;
  Line* panels_;
  frame<T> frame_{};
};

}  // namespace kuhn::detail::cpu
