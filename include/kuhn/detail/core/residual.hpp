// The costs less the duals of earlier attempts: the same problem, with its large values taken out.
//
// A dual may hold values of very unlike sizes, such as 1e300 + 1e18, so it is a sum of terms, one
// for each level. A level's terms are multiples of its grid, a power of two. A cost is cut into
// such multiples too, and so every subtraction that leaves a small result is exact.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_types.hpp>

namespace kuhn::detail {

/// Each size of large value takes one level, or two if it has more digits than a level holds.
template <class T>
inline constexpr std::int32_t most_levels = std::is_same_v<T, double> ? 8
                                            : !std::is_integral_v<T>  ? 4
                                            : is_wide_integer<T>      ? 3
                                                                      : 0;

/// Adding this to a value rounds it to a multiple of `grid`.
KUHN_HOST_DEVICE inline double rounder_for(double grid) { return 0x1.8p52 * grid; }

/// What `widen` rounds away.
template <class T>
KUHN_HOST_DEVICE KUHN_INLINE double widening_error(const T& cost) {
  if constexpr (is_wide_integer<T>) {
    const split_number exact = split(cost);
    return (exact.high - exact.rounded()) + exact.low;
  } else {
    return 0;
  }
}

/// What a pass over all the slacks finds.
struct slack_bounds {
  double lowest = 0;
  /// Of the slacks whose residuals may not fit in a float.
  double lowest_rounded = infinity;

  KUHN_HOST_DEVICE void merge(const slack_bounds& other) {
    lowest = lesser(other.lowest, lowest);
    lowest_rounded = lesser(other.lowest_rounded, lowest_rounded);
  }
};

/// One copy for the group, at the start of its `saved_duals`. The arrays follow it.
struct residual_costs {
  /// The costs' sign, times a power of two that keeps the terms finite; and 1 / |factor|.
  double factor;
  double inverse;
  /// A cost above the limit reads as the limit. It is split like an `exact_cost`.
  double limit;
  double limit_error;
  /// No optimum has a slack of this size, or leaves out a column of this price.
  double reach;
  /// A power of two that brings the residuals into the range of any solver.
  double scale;
  /// The size of the duals that the last level was made for.
  double level_size;
  /// Each level has its rounder, a term for each row, a zero, and the columns' terms.
  double* terms;
  /// Null if every column has a term. But only matched columns have a price, so a device, which is
  /// short of shared memory, lists those of a rectangle, in order. The zero serves all the others.
  std::int32_t* listed_cols;
  std::int32_t rows;
  std::int32_t level_length;
  std::uint8_t levels;
  bool is_square;
  bool needs_cap;
  /// A solver of floats may read residuals that were rounded.
  bool is_rounded;

  KUHN_HOST_DEVICE double* level(std::int32_t index) const {
    return terms + index * std::int64_t{level_length};
  }
  /// Laid out like a level: the sums of the terms, rounded, in the caller's units.
  KUHN_HOST_DEVICE double* sums() const { return level(-1); }
  KUHN_HOST_DEVICE static std::int32_t place_of_row(std::int32_t row) { return 1 + row; }
  KUHN_HOST_DEVICE std::int32_t place_of_zero() const { return 1 + rows; }
  KUHN_HOST_DEVICE std::int32_t place_of_col(std::int32_t col) const {
    if (listed_cols == nullptr) return place_of_zero() + 1 + col;
    std::int32_t at = 0;
    KUHN_ROLLED
    for (std::int32_t count = rows; count > 1; count -= count / 2) {
      at += listed_cols[at + count / 2] <= col ? count / 2 : 0;
    }
    return place_of_zero() + (listed_cols[at] == col ? 1 + at : 0);
  }
};

/// The doubles that a `residual_costs` and its arrays take.
template <class T>
KUHN_HOST_DEVICE constexpr std::int64_t saved_dual_count(std::int64_t rows, std::int64_t cols,
                                                         bool lists_cols = true) {
  if (most_levels<T> == 0) return 0;
  const std::int64_t short_side = lesser(rows, cols);
  const std::int64_t level_length = 2 + (lists_cols ? 2 * short_side : rows + cols);
  return static_cast<std::int64_t>(sizeof(residual_costs) / sizeof(double)) +
         (most_levels<T> + 1) * level_length + (short_side + 1) / 2;
}

#define KUHN_ISA KUHN_HOST_DEVICE
namespace one_double {

using doubles = double;

KUHN_ISA KUHN_INLINE double splat(double value) { return value; }
KUHN_ISA KUHN_INLINE double load(const double* from) { return *from; }
KUHN_ISA KUHN_INLINE double min(double a, double b) { return lesser(a, b); }
KUHN_ISA KUHN_INLINE double max(double a, double b) { return greater(a, b); }

#include <kuhn/detail/core/residual.inl>

template <class T>
KUHN_ISA KUHN_INLINE exact_cost exactly(const T& cost) {
  return {ieee::to_double(widen(cost)), widening_error(cost)};
}

/// Not inlined, since the device has many places that read costs.
template <class T>
KUHN_ISA KUHN_NOINLINE line_t<T> residual_of(const residual_costs& duals, T cost, std::int32_t row,
                                             std::int32_t col) {
  const std::int32_t own = residual_costs::place_of_row(row);
  const std::int32_t other = duals.place_of_col(col);
  return ieee::from_double<line_t<T>>(
      residual(duals, slack<line_t<T>>(duals, exactly(cost), own, other), own, other));
}

}  // namespace one_double
#undef KUHN_ISA

}  // namespace kuhn::detail
