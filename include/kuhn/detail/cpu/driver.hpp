// Picks the methods for a problem that is not small. It starts with the cheapest, and moves up when
// the work still ahead, judged from the latest searches, would cost more than the next method does:
//
//   whole lines -> candidate lists -> an auction's prices, then candidate lists again
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/cpu/stages/auction.hpp>
#include <kuhn/detail/cpu/stages/dense.hpp>
#include <kuhn/detail/cpu/stages/frontier.hpp>
#include <kuhn/detail/cpu/stages/priced_free_columns.hpp>
#include <kuhn/detail/cpu/stages/row_reduction.hpp>
#include <kuhn/detail/cpu/stages/soft_limit.hpp>
#include <kuhn/detail/cpu/stages/starting_prices.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class driver {
 public:
  /// Only carves memory for a problem of `work.state`'s size.
  KUHN_COLD driver(host_arena& memory, const solve_context<Line>& work, int threads)
      : work_(work),
        state_(work.state),
        task_(work.task),
        meter_(work.meter),
        dense_(work),
        lists_(memory, work, threads),
        reach_(memory, state_, lists_, meter_),
        priced_free_(memory, state_),
        prices_(memory, state_, lists_) {}

  attempt run(method wanted) {
    wanted_ = wanted;
    const status outcome = solve(wanted);
    return {outcome, final_peak_.value_or(state_.peak), final_peak_.has_value()};
  }

 private:
  KUHN_NOINLINE status solve(method allowed) {
    const row_reduction opened = reduce_rows(work_, dense_, lists_);
    if (opened.outcome != status::optimal) return opened.outcome;
    has_lists_ = opened.has_lists;

    const double crowding = static_cast<double>(state_.free_count) / state_.rows;
    const bool is_easy = crowding <= tuning::list_free_share && allowed != method::auction;
    // The pipeline answers such a peak by scaling the costs down and asking again. An easy problem
    // gets only plain bids and searches, which end at any size.
    if (state_.peak >= (is_easy ? near_overflow : overflow_threshold)) return status::infeasible;

    is_repetitive_ = dense_.find_duplicate_rows();
    const bool is_crowded = crowding > tuning::crowded_share;
    const bool needs_auction = crowding > tuning::very_crowded_share ||
                               (is_crowded && state_.rows >= tuning::crowded_auction_rows);
    if (allowed == method::auction ||
        (allowed == method::automatic && needs_auction && !is_repetitive_)) {
      return solve_from_prices(is_crowded, true);
    }

    // Repeated rows would use up each other's lists, and gain nothing by outbidding each other.
    if (is_repetitive_) has_lists_ = false;
    if (!is_easy && lists_may_pay()) make_lists();
    if (!has_lists_) dense_.reduce_free_cols();
    if (!is_repetitive_) bid_exactly();
    const double work_budget = allowed == method::automatic ? auction_threshold() : infinity;
    const bool is_full = place_free_rows(work_budget, task_.may_drop_rows);
    if (!is_full && !task_.may_drop_rows) return status::infeasible;
    return state_.free_count == 0 ? status::optimal : solve_from_prices(is_crowded, is_full);
  }

  /// Starts again from zero prices wherever the auction's cannot be relied on.
  KUHN_COLD status solve_from_prices(bool is_crowded, bool may_be_full) {
    make_lists();
    const cost_scales scales = measure_scales(state_, lists_);
    double soft_limit =
        lesser(scales.high + tuning::soft_limit_spreads * scales.spread, scales.big_m);
    if (task_.is_integer) soft_limit = std::ceil(soft_limit);
    const bool may_soften = !is_limit_soft_ && scales.spread > 0 && soft_limit < state_.limit;
    const bool is_gated =
        scales.big_m < infinity || (scales.is_mostly_forbidden && task_.may_drop_rows);
    const bool has_prices =
        may_be_full && !(is_gated && may_soften) && find_prices(is_crowded, scales, may_soften);
    if (has_prices) bid_exactly();
    // An infinite limit's dropped rows can be chosen only from prices that started at zero.
    if (!has_prices || !place_free_rows(infinity, false)) {
      if (has_prices && !task_.may_drop_rows) return status::infeasible;
      return may_soften ? solve_from_soft_limit(soft_limit, scales) : solve(method::shortest_paths);
    }
    if (!has_headroom()) return solve(method::shortest_paths);
    priced_free_.fill(lists_, reach_, meter_);
    return kept_precision() ? status::optimal : solve(method::shortest_paths);
  }

  /// See soft_limit.hpp.
  KUHN_COLD status solve_from_soft_limit(double soft_limit, const cost_scales& scales) {
    is_limit_soft_ = true;
    state_.limit = soft_limit;
    solve(wanted_);
    make_lists();
    const double most = lesser(scales.big_m, task_.limit);
    for (double step = 8 * scales.spread;; step *= 8) {
      const double peak = largest_magnitude(state_);
      if (!has_dropped_rows(state_)) return status::optimal;
      if (!raise_limit(state_, lists_, reach_, most)) {
        if (most == task_.limit && !task_.may_drop_rows) return status::infeasible;
        if (most < task_.limit && !place_on_big_m(state_, lists_, most, meter_)) break;
        // Unlike 64-bit integers may have been rounded to one big-M cost.
        if (!task_.is_integer) final_peak_ = peak;
        return status::optimal;
      }
      const double next = state_.limit + (task_.is_integer ? std::ceil(step) : step);
      if (!(next < most) || !has_headroom()) break;
      place_dropped_rows(next);
    }
    return place_dropped_rows(task_.limit) || task_.may_drop_rows ? status::optimal
                                                                  : status::infeasible;
  }

  KUHN_COLD bool place_dropped_rows(double limit) {
    state_.limit = limit;
    state_.release_unmatched_rows();
    return place_free_rows(infinity, task_.may_drop_rows);
  }

  bool kept_precision() const {
    double largest = 0;
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const std::int32_t col = state_.col_of_row[row];
      largest = greater(largest, std::fabs(state_.u[row] + (col == unmatched ? 0 : state_.v[col])));
    }
    return prices_kept_precision<Line>(state_.peak, largest, task_.is_integer);
  }

  KUHN_NOINLINE void make_lists() {
    if (has_lists_) return;
    lists_.make_all();
    has_lists_ = true;
    state_.list_free_rows();
  }

  KUHN_NOINLINE void bid_exactly() {
    if (has_lists_) {
      run_bids(state_, lists_,
               {0, 0, tuning::list_bids_per_row * tuning::bid_work * state_.rows, task_.is_integer},
               meter_);
      return;
    }
    dense_.bid_in_rounds();
  }

  /// Only plain searches are sure to end once sums can overflow.
  bool has_headroom() const { return state_.peak < overflow_threshold; }

  bool lists_may_pay() const { return state_.cols >= tuning::list_cols && !is_repetitive_; }
  double list_work() const { return state_.rows * static_cast<double>(lists_work(state_.cols)); }
  double auction_threshold() const {
    return tuning::auction_budget * (is_repetitive_ ? tuning::duplicate_budget : 1) *
           (list_work() + 5.0 * tuning::bid_work * state_.rows);
  }

  /// Searches until every row is placed, or the work ahead exceeds `work_budget`. Returns false
  /// once it is plain that no full matching exists, unless it may go on regardless.
  KUHN_NOINLINE bool place_free_rows(double work_budget, bool goes_on) {
    const auto dense_step = static_cast<double>(dense_step_work(state_.cols));
    bool uses_lists = has_lists_ && lists_may_pay();
    if (uses_lists) reach_.reset(true);
    double recent_work = 0;
    double recent_steps = 0;
    bool is_full = true;
    while (state_.free_count > 0 && (is_full || goes_on)) {
      const std::int32_t row = state_.free_rows[--state_.free_count];
      const std::int64_t before = meter_.spent();
      const search_result result =
          uses_lists ? search_lists(state_, lists_, reach_, row) : dense_.search(row);
      // A row with no allowed column at all is no part of the problem.
      is_full = is_full && !(result.is_exhausted && result.steps > 1);
      recent_work += (static_cast<double>(meter_.spent() - before) - recent_work) / 8;
      recent_steps += (result.steps - recent_steps) / 8;
      const double ahead = recent_work * state_.free_count;
      if (ahead > work_budget && has_headroom()) break;
      if (uses_lists) {
        // Searches that mostly run past the lists are quicker without them.
        uses_lists = recent_work < 1.5 * dense_step * recent_steps || recent_work < 32 * dense_step;
      } else if (!has_lists_ && lists_may_pay() && is_full && ahead > list_work()) {
        make_lists();
        bid_exactly();
        reach_.reset(true);
        uses_lists = true;
        recent_work *= tuning::step_work / dense_step;
      }
    }
    return is_full;
  }

  /// Leaves a matching that is exact for the new prices, though some columns may be priced but
  /// free. Returns false if the auction gave up.
  KUHN_NOINLINE bool find_prices(bool is_crowded, const cost_scales& scales, bool may_give_up) {
    lists_.note_all_prices();
    if (scales.spread > 0) {
      const double epsilon =
          is_crowded ? prices_.estimate(scales.spread, meter_) * tuning::first_epsilon_of_gap
                     : scales.depth * tuning::first_epsilon;
      if (epsilon > 0 &&
          !run_auction(state_, lists_, epsilon, scales, task_.is_integer, may_give_up, meter_))
        return false;
    }
    if (task_.is_integer) state_.bid_cap = std::floor(state_.bid_cap);
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      state_.peak = greater(state_.peak, -state_.v[col]);
      if (task_.is_integer) state_.v[col] = std::floor(state_.v[col]);
    }
    state_.list_free_rows();
    level_spare_cols(state_, lists_, 0);
    release_unhappy_rows(state_, lists_, 0);
    return true;
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  const solver_task& task_;
  work_meter& meter_;
  dense_method<Line> dense_;
  candidate_lists<Line> lists_;
  frontier<Line> reach_;
  priced_free_columns<Line> priced_free_;
  starting_prices<Line> prices_;
  method wanted_ = method::automatic;
  bool has_lists_ = false;
  bool is_repetitive_ = false;
  bool is_limit_soft_ = false;
  std::optional<double> final_peak_;
};

}  // namespace kuhn::detail::cpu
