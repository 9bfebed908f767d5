// The scales that an auction's epsilon comes from. They are medians over a sample of rows, so that
// fillers do not set them.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/shortlists.hpp>

namespace kuhn::detail::cpu {

/// No number of bids on this scale can overflow.
inline constexpr double largest_scale = 0x1p930;

struct cost_scales {
  double spread;  ///< From a row's lowest cost to its highest ordinary one.
  double depth;   ///< Of a shortlist, before the auction.
};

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
KUHN_COLD double typical_depth(const market& state, const shortlists<Line>& lists) {
  constexpr std::int32_t samples = 15;
  double depths[samples];
  std::int32_t count = 0;
  for (std::int32_t row = 0; row < state.rows; row += divide_up(state.rows, samples)) {
    const shortlist<Line>& list = lists.list(row);
    const double best = lists.choose(row).best;
    double values[shortlist_length];
    std::int32_t above = 0;
    for (std::int32_t at = 0; at < shortlist_length; ++at) {
      values[above] = list.costs[at] - state.v[list.cols[at]];
      above += values[above] > best && values[above] < infinity ? 1 : 0;
    }
    // Judged from an early place in the list, since the later ones may hold fillers.
    const std::int32_t place = lesser(above, shortlist_length / 4);
    if (place > 0)
      depths[count++] = (kth_lowest(values, above, place - 1) - best) * shortlist_length / place;
  }
  return median_scale(depths, count);
}

template <class Line>
KUHN_COLD cost_scales measure_scales(const market& state, const shortlists<Line>& lists) {
  constexpr std::int32_t samples = 7;
  double spreads[samples];
  std::int32_t count = 0;
  for (std::int32_t row = 0; row < state.rows; row += divide_up(state.rows, samples)) {
    const Line* const line = lists.line(row);
    double low = infinity;
    double top = -infinity;
    double below_top = -infinity;
    for (std::int32_t col = 0; col < state.cols; ++col) {
      const double cost = line[col];
      low = lesser(cost, low);
      if (cost <= below_top || cost == top || cost >= state.limit) continue;
      below_top = lesser(cost, top);
      top = greater(cost, top);
    }
    if (below_top > low) spreads[count++] = below_top - low;
  }
  const double spread = median_scale(spreads, count);
  const double depth = typical_depth(state, lists);
  return {spread, lesser(depth > 0 ? depth : spread * shortlist_length / state.cols, spread)};
}

}  // namespace kuhn::detail::cpu
