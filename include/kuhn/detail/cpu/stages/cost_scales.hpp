// What the driver learns of the costs from a sample of rows. Scales are medians, so that a few
// outliers cannot set them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/rows/candidate_lists.hpp>

namespace kuhn::detail::cpu {

/// No number of bids on this scale can overflow.
inline constexpr double largest_scale = 0x1p930;

/// Reorders `values`.
KUHN_NOINLINE inline double kth_lowest(double* values, std::int32_t count, std::int32_t k) {
  std::nth_element(values, values + k, values + count);
  return values[k];
}

inline double median_scale(double* values, std::int32_t count) {
  return count == 0 ? 0 : lesser(kth_lowest(values, count, count / 2), largest_scale);
}

/// The price of the dearest of the `count` cheapest columns, or of the cheapest if `count` is 0.
inline double price_of_cheapest(const dual_state& state, const double* v, std::int32_t count) {
  for (std::int32_t col = 0; col < state.cols; ++col)
    state.distance[col] = lesser(-v[col], infinity);
  return kth_lowest(state.distance, state.cols, greater(count - 1, 0));
}

/// The rows from which the worth of some prices is judged.
inline std::int32_t sample_count(const dual_state& state) {
  return lesser(static_cast<std::int32_t>(2 * std::sqrt(state.rows)), state.rows);
}

/// The last few free rows take the longest to place, and a finer epsilon would free them again.
inline std::int32_t tolerated_free(const dual_state& state) {
  return static_cast<std::int32_t>(std::sqrt(state.rows)) / tuning::sample_size;
}

/// How far a list's values reach above its best, or 0 if none does.
template <class Line>
KUHN_COLD double typical_depth(const dual_state& state, const candidate_lists<Line>& lists) {
  double depths[2 * tuning::sample_size];
  std::int32_t count = 0;
  for (std::int32_t sample = 1; sample < 2 * tuning::sample_size; ++sample) {
    const std::int32_t row = scattered(sample, state.rows);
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

/// How many columns a row likes as much as its best, up to rounding, at the prices `v`: a median
/// over the rows that `row_of(sample)` names.
template <class Line, class RowOf>
KUHN_INLINE std::int32_t typical_ties(const solve_context<Line>& work, const double* v,
                                      RowOf row_of) {
  double counts[tuning::sample_size];
  for (std::int32_t sample = 0; sample < tuning::sample_size; ++sample) {
    const Line* const line = work.lines->line(row_of(sample + 1), work.buffer);
    counts[sample] = KUHN_FOR_ACTIVE_ISA(count_ties<Line>)(line, v, work.state);
  }
  return static_cast<std::int32_t>(median_scale(counts, tuning::sample_size));
}

/// Whether most rows have more equally good columns than a list holds.
template <class Line>
KUHN_NOINLINE bool has_wide_ties(const solve_context<Line>& work, const double* v) {
  const auto row_of = [&](std::int32_t sample) { return scattered(sample, work.task.rows); };
  return typical_ties(work, v, row_of) > candidate_list_length;
}

/// A highest cost that much of the matrix has, as where costs are clipped or boxes do not overlap.
/// Infinity if there is none.
template <class Line>
KUHN_NOINLINE double find_plateau(const solve_context<Line>& work) {
  constexpr std::int32_t samples = 2 * tuning::sample_size;
  double top = -infinity;
  std::int32_t at_top = 0;
  for (std::int32_t at = 1; at <= samples; ++at) {
    const double cost =
        work.lines->cost(scattered(at, work.task.rows), scattered(at * at * at, work.task.cols));
    at_top = cost > top ? 1 : at_top + (cost == top ? 1 : 0);
    top = greater(cost, top);
  }
  return 3 * at_top > samples ? top : infinity;
}

struct cost_scales {
  /// From a row's lowest cost to its highest ordinary one, or 0 if no row has two.
  double spread = 0;
  /// The largest magnitude that was seen below the limit.
  double magnitude = 0;
};

template <class Line>
KUHN_NOINLINE cost_scales measure_scales(const solve_context<Line>& work) {
  const dual_state& state = work.state;
  double spreads[tuning::sample_size / 2];
  std::int32_t count = 0;
  cost_scales scales;
  constexpr std::int32_t most_tries = tuning::sample_size * tuning::sample_size;
  for (std::int32_t tries = 1; count < tuning::sample_size / 2 && tries <= most_tries; ++tries) {
    const Line* const line = work.lines->line(scattered(tries, state.rows), work.buffer);
    // The three lowest distinct costs.
    double lowest[] = {infinity, infinity, infinity};
    double top = -infinity;
    for (std::int32_t col = 0; col < state.cols; ++col) {
      double cost = line[col];
      if (!(cost < state.limit)) continue;
      top = greater(cost, top);
      for (std::int32_t at = 0; at < 3 && cost < lowest[2] && cost != lowest[at]; ++at) {
        if (cost < lowest[at]) std::swap(cost, lowest[at]);
      }
    }
    if (top == -infinity) continue;
    scales.magnitude = greater(greater(-lowest[0], top), scales.magnitude);
    // Costs that went on rising as they start would end well below this. The top may be a big-M.
    const double reach = lesser(lowest[0] + (lowest[2] - lowest[0]) * 2 * state.cols, top);
    double high = lowest[0];
    for (std::int32_t col = 0; col < state.cols; ++col)
      high = greater<double>(line[col] < reach ? line[col] : high, high);
    if (high > lowest[0]) spreads[count++] = high - lowest[0];
  }
  scales.spread = median_scale(spreads, count);
  return scales;
}

}  // namespace kuhn::detail::cpu
