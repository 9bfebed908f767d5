// The scales that an auction's epsilon comes from. They are medians over a sample of rows, so that
// big-M costs do not set them.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/rows/candidate_lists.hpp>

namespace kuhn::detail::cpu {

/// No number of bids on this scale can overflow.
inline constexpr double largest_scale = 0x1p930;

struct cost_scales {
  double high = 0;    ///< A row's highest ordinary cost.
  double spread = 0;  ///< From its lowest cost to that.
  double depth = 0;   ///< Of a candidate list, before the auction.
  /// A value that tops and fills most of some row.
  double big_m = infinity;
  /// Most of some row is forbidden, or past the limit.
  bool is_mostly_forbidden = false;
};

/// The kth of a sequence that spreads evenly over [0, size).
inline std::int32_t scattered(std::int32_t k, std::int32_t size) {
  const std::uint32_t fraction = k * golden_step;
  return static_cast<std::int32_t>(std::uint64_t{fraction} * size >> 32);
}

/// Reorders `values`.
KUHN_NOINLINE inline double kth_lowest(double* values, std::int32_t count, std::int32_t k) {
  std::nth_element(values, values + k, values + count);
  return values[k];
}

inline double median_scale(double* values, std::int32_t count) {
  return count == 0 ? 0 : lesser(kth_lowest(values, count, count / 2), largest_scale);
}

/// How far a list's values reach above its best, or 0 if none does.
template <class Line>
KUHN_COLD double typical_depth(const dual_state& state, const candidate_lists<Line>& lists) {
  constexpr std::int32_t samples = 15;
  double depths[samples];
  std::int32_t count = 0;
  for (std::int32_t row = 0; row < state.rows; row += divide_up(state.rows, samples)) {
    const candidate_list<Line>& list = lists.list(row);
    const double best = lists.choose(row).best;
    double values[candidate_list_length];
    std::int32_t above = 0;
    for (std::int32_t at = 0; at < candidate_list_length; ++at) {
      values[above] = list.costs[at] - state.v[list.cols[at]];
      above += values[above] > best && values[above] < infinity ? 1 : 0;
    }
    // Judged from an early place in the list, since the later ones may hold big-M costs.
    const std::int32_t place = lesser(above, candidate_list_length / 4);
    if (place > 0)
      depths[count++] =
          (kth_lowest(values, above, place - 1) - best) * candidate_list_length / place;
  }
  return median_scale(depths, count);
}

struct line_range {
  double low = infinity;
  double below_top = -infinity;
  double top = -infinity;
  std::int32_t at_top = 0;
  std::int32_t unusable = 0;

  void add(double cost, double limit) {
    low = lesser(cost, low);
    if (cost <= below_top) return;
    if (cost >= limit) {
      ++unusable;
    } else if (cost == top) {
      ++at_top;
    } else {
      at_top = cost > top ? 1 : at_top;
      below_top = lesser(cost, top);
      top = greater(cost, top);
    }
  }
};

template <class Line>
KUHN_COLD cost_scales measure_scales(const dual_state& state, const candidate_lists<Line>& lists) {
  constexpr std::int32_t samples = 5;
  double spreads[samples];
  double highs[samples];
  std::int32_t count = 0;
  std::int32_t tries = 0;
  cost_scales scales;
  for (; count < samples && tries < lesser(state.rows, 64); ++tries) {
    const Line* const line = lists.line(scattered(tries + 1, state.rows));
    line_range range;
    for (std::int32_t col = 0; col < state.cols; ++col) range.add(line[col], state.limit);
    if (range.at_top > state.cols / 2) scales.big_m = range.top;
    scales.is_mostly_forbidden = scales.is_mostly_forbidden || range.unusable > state.cols / 2;
    if (!(range.below_top > range.low)) continue;
    spreads[count] = range.below_top - range.low;
    highs[count++] = range.below_top;
  }
  scales.spread = median_scale(spreads, count);
  scales.high = median_scale(highs, count);
  const double depth = typical_depth(state, lists);
  scales.depth =
      lesser(depth > 0 ? depth : scales.spread * candidate_list_length / state.cols, scales.spread);
  return scales;
}

}  // namespace kuhn::detail::cpu
