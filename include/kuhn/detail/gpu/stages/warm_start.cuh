// The prices that a solve starts from: zero, or a hint's if those are better.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/core/dual_hint.hpp>
#include <kuhn/detail/core/epsilon_schedule.hpp>
#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/gpu/rows/row_reduce.cuh>
#include <kuhn/detail/gpu/solver_state.cuh>

namespace kuhn::detail::gpu {

/// No row is matched, and no column has a price. A barrier must follow.
template <class Group, class Line>
KUHN_DEVICE void start_from_nothing(const Group& group, const solver_state<Line>& state) {
  for_each_own(group, state.cols, [&](std::int32_t col) {
    state.row_of_col[col] = unmatched;
    state.v[col] = 0;
    state.price[col] = 0;
    state.col_notes[col].claim = unclaimed;
  });
  for_each_own(group, padded(state.cols) - state.cols, [&](std::int32_t spare) {
    state.price[state.cols + spare] = static_cast<Line>(infinity);
  });
  for_each_own(group, state.rows, [&](std::int32_t row) { state.col_of_row[row] = unmatched; });
}

/// Any prices give a lower bound on the total: the sum of the rows' best values, less the sum of
/// the prices. Returns by how much those in `v` beat zero prices, roughly as a share of the
/// highest.
template <class Group, class Source, class Line>
KUHN_DEVICE double gain_in_bound(Group& group, const solver_state<Line>& state, const Source& lines,
                                 double highest) {
  // In fixed point, so that the order of the sum cannot change it.
  constexpr double one = 0x1p31;
  const double scale = one * inverse_of_power(power_of_two_below(highest));
  const auto fixed = [&](double amount) {
    return static_cast<std::int64_t>(amount > 0 ? lesser(amount, highest) * scale : 0);
  };
  sum_of<std::int64_t> gain;
  KUHN_ROLLED
  for (bool is_priced = false;; is_priced = true) {
    const auto note_best = [&](const row_minimum<Line>& found, std::int32_t row) {
      const double best = lesser(ieee::to_double(found.best), state.limit);
      if (is_priced) gain.value += fixed(best - state.u[row]);
      state.u[row] = best;
    };
    row_reduce(group, lines, all_rows{not_hoisted(state.rows)},
               all_columns<Line>{state.price, state.cols}, state.partials, note_best);
    group.sync();
    if (is_priced) break;
    for_each_own(group, state.cols, [&](std::int32_t col) {
      state.price[col] = round_down<Line>(-state.v[col]);
      gain.value -= fixed(-state.v[col]);
    });
    group.sync();
  }
  return static_cast<double>(group.reduce(gain).value) * (1 / one);
}

/// Follows `start_from_nothing`, with no barrier between. Puts the hint in `v`, shifted so that the
/// lowest price is 0, and returns the highest. Returns 0 for a hint that is no better than none.
template <class Group, class Source, class Line>
KUHN_DEVICE double start_from_hint(Group& group, const solver_state<Line>& state,
                                   const Source& lines, const dual_hint& hint, bool is_integer) {
  const double top = largest_over(group, state.cols, [&](std::int32_t col) { return hint.v(col); });
  const double highest = largest_over(group, state.cols, [&](std::int32_t col) {
    const double price = is_integer ? ::floor(top - hint.v(col)) : top - hint.v(col);
    state.v[col] = -price;
    return price;
  });
  // Prices that gain little for their size would only round the costs away.
  const bool is_better = epsilon_schedule::suits<Line>(highest) &&
                         gain_in_bound(group, state, lines, highest) * not_hoisted(state.rows) >= 1;
  if (is_better) return highest;
  start_from_nothing(group, state);
  return 0;
}

}  // namespace kuhn::detail::gpu
