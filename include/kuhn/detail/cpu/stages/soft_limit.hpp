// Where many rows must take a big-M cost or go without, an auction would bid for ever, and each
// search would cover all the others' columns. Solving under a limit near the ordinary costs
// prevents both. These are the steps from that solution to the real one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/stages/frontier.hpp>

namespace kuhn::detail::cpu {

inline bool has_dropped_rows(const dual_state& state) {
  const std::int32_t* const first = state.col_of_row;
  return std::any_of(first, first + state.rows, [](std::int32_t col) { return col == unmatched; });
}

KUHN_COLD inline double largest_magnitude(const dual_state& state) {
  double largest = state.peak;
  for (std::int32_t row = 0; row < state.rows; ++row)
    largest = greater(largest, std::fabs(state.u[row]));
  for (std::int32_t col = 0; col < state.cols; ++col) largest = greater(largest, -state.v[col]);
  return largest;
}

/// Raises the limit towards `most`, by one search from all the dropped rows. Returns true if it
/// stopped short, to match one of them. With no such path and no finite `most`, nothing changes.
template <class Line>
KUHN_COLD bool raise_limit(dual_state& state, candidate_lists<Line>& lists, frontier<Line>& reach,
                           double most) {
  reach.reset(true);
  reach.upper_bound = most;
  reach.sink = unmatched;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    if (state.col_of_row[row] == unmatched) reach.enter(row, 0);
  }
  std::int32_t settled_count = 0;
  double length = state.limit;
  for (std::int32_t col = 0; (col = reach.settle_next(length)) != unmatched;) {
    const std::int32_t row = state.row_of_col[col];
    state.settled[settled_count++] = {length, state.v[col], col, row};
    reach.enter(row, length - state.u[row]);
  }
  state.peak = greater(::fabs(length), state.peak);
  if (reach.upper_bound == infinity) return false;
  state.limit = reach.upper_bound;
  raise_prices(state, settled_count, state.limit);
  for (std::int32_t row = 0; row < state.rows; ++row) {
    if (state.col_of_row[row] == unmatched) state.u[row] = state.limit;
  }
  lists.note_all_prices();
  if (reach.sink != unmatched) augment(state, reach.sink);
  return reach.sink != unmatched;
}

/// With the limit at `big_m`, a dropped row is as well off on any free column of that cost.
/// Returns false if some row has none.
template <class Line>
KUHN_COLD bool place_on_big_m(dual_state& state, const candidate_lists<Line>& lists, double big_m,
                              work_meter& meter) {
  std::int32_t first_free = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    if (state.col_of_row[row] != unmatched) continue;
    while (state.row_of_col[first_free] != unmatched) ++first_free;
    const Line* const line = lists.line(row);
    std::int32_t col = first_free;
    while (col < state.cols && (state.row_of_col[col] != unmatched || line[col] != big_m)) ++col;
    if (col == state.cols) return false;
    state.take(row, col);
    meter.spend(state.cols);
  }
  return true;
}

}  // namespace kuhn::detail::cpu
