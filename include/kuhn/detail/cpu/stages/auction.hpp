// Bertsekas's auction with epsilon scaling. Only its prices are kept: they make the exact searches
// short, and the result is optimal whatever they are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/stages/cost_scales.hpp>
#include <kuhn/detail/cpu/stages/list_bids.hpp>

namespace kuhn::detail::cpu {

/// The price of the dearest of the `count` cheapest columns, or of the cheapest if `count` is 0.
inline double price_of_cheapest(const dual_state& state, const double* v, std::int32_t count) {
  for (std::int32_t col = 0; col < state.cols; ++col) state.distance[col] = -v[col];
  return kth_lowest(state.distance, state.cols, greater(count - 1, 0));
}

/// An optimum's unmatched columns are the cheapest, and cost nothing. This makes that many cost
/// nothing, as if rows that like all columns alike had bid `epsilon` for them.
template <class Line>
KUHN_COLD void level_spare_cols(dual_state& state, candidate_lists<Line>& lists, double epsilon) {
  std::int32_t wanted = state.count_spare_cols();
  const double dearest = price_of_cheapest(state, state.v, wanted);
  for (std::int32_t col = 0; col < state.cols; ++col) {
    wanted -= -state.v[col] < dearest || (-state.v[col] == dearest && state.is_free(col)) ? 1 : 0;
  }
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const std::int32_t col = state.col_of_row[row];
    if (col == unmatched || -state.v[col] < dearest || (-state.v[col] == dearest && wanted-- > 0)) {
      state.release(row);
    }
  }
  for (std::int32_t col = 0; col < state.cols; ++col) {
    state.v[col] = lesser(state.v[col] + (dearest + epsilon), 0.0);
  }
  lists.lower_bounds(dearest + epsilon);
  state.list_free_rows();
}

/// Bids until few rows are free and few unmatched columns have a price, or the budget is spent.
template <class Line>
bool run_phase(dual_state& state, candidate_lists<Line>& lists, bidding_terms terms,
               work_meter& meter) {
  const std::int64_t stop = meter.spent() + terms.budget;
  while (run_bids(state, lists, terms, meter)) {
    std::int32_t priced = 0;
    for (std::int32_t col = 0; col < state.cols; ++col) {
      priced += state.row_of_col[col] == unmatched && state.v[col] < -terms.epsilon ? 1 : 0;
    }
    const double tolerated = 2 * terms.tolerated_free + tuning::tolerated_priced_share * state.rows;
    if (priced <= state.free_count + tolerated) return true;
    level_spare_cols(state, lists, terms.epsilon * 1.5);
    meter.spend(state.cols * std::int64_t{tuning::offer_work});
    terms.budget = stop - meter.spent();
    if (terms.budget <= 0) break;
  }
  return false;
}

/// Epsilon first rises until a phase can finish, then falls until prices move little within the
/// lists. Returns false, with useless prices, if it `may_give_up` and some rows find no ordinary
/// column.
template <class Line>
bool run_auction(dual_state& state, candidate_lists<Line>& lists, double epsilon,
                 const cost_scales& scales, bool is_integer, bool may_give_up, work_meter& meter) {
  const std::int64_t pass = state.rows * lists.refresh_work();
  const std::int64_t start = meter.spent();
  const auto run_at = [&](double depth, std::int64_t passes) {
    // A row left free at a coarse epsilon hides a shortage that is dear to put right at a fine one.
    const double share =
        epsilon > depth * tuning::coarse_epsilon ? 0 : tuning::tolerated_free_share;
    const auto tolerated = static_cast<std::int32_t>(share * state.rows + 1);
    state.bid_cap = greater(state.bid_cap, largest_bid(epsilon));
    return run_phase(state, lists, {epsilon, tolerated, passes * pass, false}, meter);
  };

  release_unhappy_rows(state, lists, epsilon);
  for (;;) {
    const std::int32_t free_before = state.free_count;
    if (run_at(0, tuning::rising_phase_passes)) break;
    if (epsilon * 16 > scales.spread && may_give_up) return false;
    if (meter.spent() - start > tuning::rising_passes * pass) break;
    epsilon = lesser(epsilon * (2 * state.free_count > free_before ? 16 : 4), scales.spread / 8);
  }

  // Alike rows or columns make a list's depth follow epsilon down for ever.
  const double finest = greater(
      is_integer ? 0.25 : 0,
      lesser(scales.depth * tuning::last_epsilon, scales.spread * tuning::finest_epsilon_of_spread /
                                                      (state.rows * std::sqrt(state.rows))));
  while (meter.spent() - start < tuning::auction_passes * pass) {
    const double depth = lesser(typical_depth(state, lists), scales.spread);
    if (epsilon <= greater(depth * tuning::last_epsilon, finest)) break;
    epsilon /= tuning::epsilon_factor;
    release_unhappy_rows(state, lists, epsilon);
    run_at(depth, tuning::falling_phase_passes);
  }
  return true;
}

}  // namespace kuhn::detail::cpu
