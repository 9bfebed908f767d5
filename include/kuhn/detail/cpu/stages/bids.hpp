// Bids with epsilon 0. A row pays up to its margin over its second choice, so the duals stay exact.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

inline bool has_progressed(std::int32_t free_before, std::int32_t free_now) {
  return free_before - free_now > free_before * tuning::least_progress;
}

struct two_lowest {
  double best;
  double second;
};

/// Until the initial bids are settled, `settled[row]` holds the row's two best costs and the column
/// that it wants, if any.
KUHN_INLINE void note_initial_bid(dual_state& state, std::int32_t row, std::int32_t col,
                                  two_lowest costs, double& largest_best) {
  state.settled[row] = {costs.best, lesser(costs.second, state.limit), col, row};
  if (col == unmatched) return;
  state.mark_held(col);
  largest_best = greater(::fabs(costs.best), largest_best);
}

inline double initial_best(const dual_state& state, std::int32_t row) {
  return state.settled[row].distance;
}

inline double initial_second(const dual_state& state, std::int32_t row) {
  return state.settled[row].v;
}

inline bool is_initial_bid_tied(const dual_state& state, std::int32_t row) {
  const auto [best, second, col, own] = state.settled[row];
  return col != unmatched && best == second;
}

/// Gives each wanted column to its highest initial bid. Later bids may reach `least_cap` at least.
KUHN_NOINLINE inline void settle_initial_bids(dual_state& __restrict state, double largest_best,
                                              double least_cap) {
  state.bid_cap = greater(largest_bid(largest_best), least_cap);
  state.peak = largest_best;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const auto [best, second, col, own] = state.settled[row];
    if (col == unmatched) continue;
    const double bid = lesser(second - best, state.bid_cap);
    // Masks, since no branch predictor can tell who wins.
    const std::int32_t holder = state.row_of_col[col];
    const std::int32_t wins = holder >> 31 | -static_cast<std::int32_t>(-bid < state.v[col]);
    state.row_of_col[col] = holder ^ ((holder ^ row) & wins);
    state.v[col] = lesser(-bid, state.v[col]);
    state.u[row] = best + bid;
  }
  state.free_count = 0;
  state.has_forbidden_row = false;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const std::int32_t col = state.settled[row].col;
    if (col == unmatched) {
      state.col_of_row[row] = unmatched;
      state.u[row] = state.limit < infinity ? state.limit : 0;
      state.has_forbidden_row = state.limit == infinity;
      continue;
    }
    const std::int32_t has_lost = -static_cast<std::int32_t>(state.row_of_col[col] != row);
    const double duals[] = {-infinity, state.u[row]};
    state.u[row] = duals[has_lost + 1];
    state.col_of_row[row] = col | has_lost;
    state.free_rows[state.free_count] = row;
    state.free_count -= has_lost;
  }
}

/// Right after the initial bids: a row that lost its only choice below the limit need not be read
/// again.
KUHN_NOINLINE inline void drop_rows_with_no_other_choice(dual_state& state) {
  std::int32_t kept = 0;
  for (std::int32_t at = 0; at < state.free_count; ++at) {
    const auto [best, second, col, row] = state.settled[state.free_rows[at]];
    const bool is_dropped = lesser(best - state.v[col], second) >= state.limit;
    state.u[row] = is_dropped ? state.limit : -infinity;
    state.free_rows[kept] = row;
    kept += is_dropped ? 0 : 1;
  }
  state.free_count = kept;
}

/// Returns the row that is free afterwards, or `unmatched`.
KUHN_INLINE std::int32_t place_bid(dual_state& state, std::int32_t row, std::int32_t col,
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
