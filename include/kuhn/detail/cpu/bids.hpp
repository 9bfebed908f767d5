// Bids with epsilon 0. A row pays up to its margin over its second choice, so the duals stay exact.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/market.hpp>
#include <kuhn/detail/reading.hpp>

namespace kuhn::detail::cpu {

struct two_lowest {
  double best;
  double second;
};

/// Until the opening bids are settled, `settled[row]` holds the row's two best costs and the column
/// that it wants, if any.
KUHN_INLINE void note_opening_bid(market& state, std::int32_t row, std::int32_t col,
                                  two_lowest costs, double& largest_best) {
  state.settled[row] = {costs.best, lesser(costs.second, state.limit), col, row};
  if (col == unmatched) return;
  state.mark_held(col);
  largest_best = greater(::fabs(costs.best), largest_best);
}

/// Gives each wanted column to its highest opening bid.
KUHN_INLINE void settle_opening_bids(market& state, double largest_best) {
  state.bid_cap = largest_bid(largest_best);
  state.peak = largest_best;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const auto [best, second, col, own] = state.settled[row];
    if (col == unmatched) continue;
    const double bid = lesser(second - best, state.bid_cap);
    const bool wins = (state.row_of_col[col] == unmatched) | (-bid < state.v[col]);
    state.row_of_col[col] = wins ? row : state.row_of_col[col];
    state.v[col] = lesser(-bid, state.v[col]);
    state.u[row] = best + bid;
  }
  state.free_count = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const std::int32_t col = state.settled[row].col;
    if (col == unmatched && state.limit < infinity) {
      state.col_of_row[row] = unmatched;
      state.u[row] = state.limit;
      continue;
    }
    const bool has_won = col != unmatched && state.row_of_col[col] == row;
    state.col_of_row[row] = has_won ? col : unmatched;
    state.free_rows[state.free_count] = row;
    state.free_count += has_won ? 0 : 1;
    state.u[row] = has_won ? state.u[row] : -infinity;
  }
}

/// Returns the row that is free afterwards, or `unmatched`.
KUHN_INLINE std::int32_t place_bid(market& state, std::int32_t row, std::int32_t col,
                                   two_lowest values, double epsilon = 0) {
  const double bid =
      lesser(lesser(values.second, state.limit) - values.best, state.bid_cap) + epsilon;
  // An eviction that moves no price achieves nothing.
  if (bid == 0 && state.row_of_col[col] != unmatched) return row;
  state.v[col] -= bid;
  state.u[row] = values.best + bid;
  return state.take(row, col);
}

}  // namespace kuhn::detail::cpu
