// Two clouds in coordinates of their own, for when the caller's would round their shapes away.
//
// Between clouds that lie far apart, every distance is about the same large number, and a float
// keeps little of the differences that decide the matching. But such a distance is
//
//   base + offset(row) + offset(col) + interaction(row, col)
//
// where only the interaction, which is small, depends on the pairing. The offsets merely decide
// which points are left out. A point whose offset is far below a cutoff is sure to be matched, and
// one far above it is sure not to be, so the offsets can be clamped without changing the optimum.
// The solver reads the interaction plus the clamped offsets, which are all of the clouds' own size.
#pragma once

#include <cstdint>
#include <limits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/sources/distance/cloud.hpp>

namespace kuhn::detail {

template <class T>
struct centred_cloud {
  using Line = line_t<T>;

  cloud<T> given;
  std::int32_t count;
  cloud<T> origin;  ///< Its first point.
  Line* centre;     ///< For each axis, from the origin.
  double* offsets;  ///< Negated when maximising, as is `cutoff`. Infinite for a non-finite point.
  double cutoff;
  Line* clamped_offsets;
  /// How much further from the other cloud a point is than the centre, along the line between them.
  Line* depths;

  template <class Number = Line>
  KUHN_HOST_DEVICE KUHN_INLINE Number coordinate(std::int32_t point, std::int32_t axis) const {
    return ieee::subtract(difference<Number>(given, point, origin, 0, axis),
                          widen_to<Number>(centre[axis]));
  }

  KUHN_EITHER_SIDE
  template <class Arena>
  KUHN_HOST_DEVICE KUHN_INLINE void carve(Arena& memory, std::int32_t points,
                                          std::int32_t dimensions) {
    centre = memory.template take<Line>(dimensions);
    offsets = memory.template take<double>(points);
    clamped_offsets = memory.template take<Line>(points);
    depths = memory.template take<Line>(points);
  }
};

template <class Line>
inline constexpr Line largest_finite = std::numeric_limits<Line>::max();

template <class T>
struct frame {
  using Line = line_t<T>;

  centred_cloud<T> sides[2];  ///< The caller's rows, and its columns.
  /// If not, both clouds have the same origin and centre, and nothing below is set.
  bool is_far;
  Line separation;  ///< Between the centres.
  double base;
  rules solver_rules;  ///< The caller's, with a limit that suits the clamped offsets.

  KUHN_EITHER_SIDE
  template <class Arena>
  KUHN_HOST_DEVICE KUHN_INLINE void carve(Arena& memory, const batch_shape& shape,
                                          std::int32_t dimensions) {
    sides[0].carve(memory, shape.rows, dimensions);
    sides[1].carve(memory, shape.cols, dimensions);
  }

  KUHN_HOST_DEVICE KUHN_INLINE Line cost(std::int32_t row, std::int32_t col,
                                         std::int32_t dimensions, bool is_squared) const {
    Line sum = 0;
    KUHN_ROLLED
    for (std::int32_t axis = 0; axis < dimensions; ++axis) {
      // A loop, so that a kernel does not hold both sides' pointers in registers at once.
      Line step = 0;
      KUHN_ROLLED
      for (std::int32_t side = 0; side < 2; ++side) {
        step = ieee::subtract(sides[side].coordinate(side == 0 ? row : col, axis), step);
      }
      sum = ieee::fma(step, step, sum);
    }
    if (!is_far) return is_squared ? sum : ieee::sqrt(sum);
    return ieee::add(is_squared ? sum : euclidean_interaction(sum, row, col),
                     ieee::add(sides[0].clamped_offsets[row], sides[1].clamped_offsets[col]));
  }

 private:
  /// sqrt(along^2 + across^2) - along, written so that nothing large cancels. `squared` is the
  /// squared distance between the centred points.
  KUHN_HOST_DEVICE KUHN_INLINE Line euclidean_interaction(Line squared, std::int32_t row,
                                                          std::int32_t col) const {
    const Line depth = ieee::add(sides[0].depths[row], sides[1].depths[col]);
    const Line along = ieee::add(separation, depth);
    const Line across_squared = ieee::fma(ieee::subtract(Line{0}, depth), depth, squared);
    const Line distance = ieee::sqrt(ieee::fma(along, along, across_squared));
    // With a finite divisor, an infinite point costs infinity and not NaN.
    return ieee::divide(across_squared,
                        ieee::min(ieee::add(distance, along), largest_finite<Line>));
  }
};

}  // namespace kuhn::detail
