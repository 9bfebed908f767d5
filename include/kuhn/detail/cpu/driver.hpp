// One attempt at a problem that is not small:
//
//   initial bids -> exact bids -> searches -> repair
//
// Between searches, if the work ahead would cost more than another stage does, that stage takes
// the state over and hands it back: better starting prices, phases, an auction, or scaled phases.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include <kuhn/detail/cpu/rows/duplicate_columns.hpp>
#include <kuhn/detail/cpu/stages/auction.hpp>
#include <kuhn/detail/cpu/stages/column_reduction.hpp>
#include <kuhn/detail/cpu/stages/greedy_prices.hpp>
#include <kuhn/detail/cpu/stages/phases.hpp>
#include <kuhn/detail/cpu/stages/priced_free_columns.hpp>
#include <kuhn/detail/cpu/stages/row_reduction.hpp>
#include <kuhn/detail/cpu/stages/searches.hpp>
#include <kuhn/detail/cpu/stages/soft_limit.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class driver {
 public:
  /// Only carves memory for a problem of `work.state`'s size.
  KUHN_NOINLINE driver(host_arena& memory, const solve_context<Line>& work, int threads)
      : work_(work),
        state_(work.state),
        task_(work.task),
        dense_(work_),
        lists_(memory, work_, threads),
        reach_(memory, state_, lists_, work_.meter),
        searches_(work_, lists_, reach_),
        transpose_(memory, state_),
        columns_(memory, work_),
        greedy_(memory, work_, lists_),
        auction_(memory, work_, lists_),
        classes_(memory, work_),
        from_all_rows_(memory, work_, classes_, lists_),
        phases_(memory, work_, lists_, classes_, from_all_rows_),
        soft_limit_(work_, lists_, classes_, from_all_rows_),
        priced_free_(memory, state_) {}

  /// If its peak may overflow, it gives up with `infeasible`, and the pipeline scales the costs
  /// down.
  attempt run(method wanted) {
    wanted_ = wanted;
    status outcome = initialise();
    for (bool has_free_rows = outcome == status::optimal; has_free_rows;) {
      if (!place_rows()) outcome = status::infeasible;
      has_free_rows = outcome == status::optimal && soft_limit_.raise();
    }
    if (is_transposed_) state_.swap_sides();
    return {outcome, soft_limit_.final_peak.value_or(state_.peak),
            soft_limit_.final_peak.has_value()};
  }

 private:
  KUHN_NOINLINE status initialise() {
    const contest first_rows = try_first_rows(work_, dense_);
    // Under `partial`, prices need a soft limit, which comes from the initial bids.
    const bool tries_hint_first = task_.hint && first_rows != contest::plain && !needs_soft_limit();
    if (tries_hint_first) start_v_ = columns_.from_hint();
    has_prices_ = start_v_ != nullptr;
    has_lists_ = has_prices_ || first_rows == contest::close;
    if (!(has_lists_ ? bid_initially(work_, start_v_, &lists_, true) : dense_.reduce_rows()))
      return status::invalid_cost;
    if (state_.has_forbidden_row && work_.must_match_all()) return status::infeasible;
    if (!has_prices_) soft_limit_.look_at_initial_bids();
    if (task_.hint && !tries_hint_first && !is_easy() && has_headroom(state_)) {
      soften_limit();
      if (const double* const v = columns_.from_hint()) start_at(v);
    }
    // An easy problem gets only plain bids and searches, which end at any size.
    if (state_.peak >= (is_easy() ? near_overflow : overflow_threshold)) return status::infeasible;
    is_crowded_ = has_mostly_free(state_.free_count);
    if (is_crowded_) find_duplicates();
    return status::optimal;
  }

  /// Under the present limit. Returns false if there is no full matching, as do the stages below.
  KUHN_NOINLINE bool place_rows() {
    if (wanted_ == method::auction && !has_auctioned_ && !run_auction(nullptr)) return false;
    if (state_.free_count > 0) bid_exactly();
    for (;;) {
      while (state_.free_count > 0) {
        const search_result result = searches_.place_next();
        if (result.is_exhausted && !task_.may_drop_rows) return false;
        if (result.blocked_col != unmatched) {
          soft_limit_.set_below_cost_of(result.blocked_col);
          has_prices_ = true;
        } else if (searches_.ahead() > least_stage_work() && has_headroom(state_) &&
                   !change_stage()) {
          return false;
        }
      }
      if (!has_prices_ || work_.matches_all_cols() || priced_free_.count() == 0) return true;
      if (!has_headroom(state_)) return false;
      make_lists();
      if (priced_free_.fill(lists_, reach_, work_.meter, has_scaled_ ? infinity : scaling_work()))
        return true;
      if (!run_scaled_phases()) return false;
    }
  }

  /// Hands the state to whichever stage is now worth its cost, if any.
  KUHN_NOINLINE bool change_stage() {
    const double ahead = searches_.ahead();
    if (is_crowded_) {
      // Prices cost more where columns stay unmatched, since a repair must follow.
      const double work = work_.matches_all_cols() ? phase_work() : auction_work();
      return ahead <= work * state_.rows / distinct_rows_ || start_from_better_prices();
    }
    const bool wants_auction =
        may_auction() && searches_.will_exceed(auction_work(), distinct_rows_);
    const bool wants_scaling =
        !has_scaled_ && searches_.will_exceed(scaling_work(), distinct_rows_);
    const bool wants_lists = !has_lists_ && lists_may_pay() && ahead > list_work();
    const bool wants_phases = ahead > phase_work() && searches_.spent() >= next_phases_;
    if (!wants_auction && !wants_scaling && !wants_lists && !wants_phases) return true;
    if (searches_.spent() >= next_look_) {
      next_look_ = 2 * searches_.spent();
      ties_ = searches_.ties();
      if ((is_tied() || wants_auction) && find_duplicates()) {
        bid_exactly();
        return true;
      }
      return change_stage();
    }
    if (wants_phases && is_tied()) return run_exact_phases();
    if (wants_auction && (!is_tied() || next_phases_ > 0))
      return run_auction(has_mostly_free(state_.free_count) ? state_.v : nullptr);
    if (wants_scaling) return run_scaled_phases();
    if (wants_lists && !is_tied()) {
      make_lists();
      bid_exactly();
    }
    return true;
  }

  bool has_mostly_free(double count) const {
    return count > active_tuning.crowded_share * state_.rows;
  }
  bool is_easy() const { return !has_mostly_free(2.0 * state_.free_count); }
  bool is_repetitive() const { return distinct_rows_ * many_repeats <= state_.rows; }
  /// Twice as many columns are tight as would be without ties.
  bool is_tied() const { return ties_ >= 4; }
  /// Repeated rows and wide ties would use up a list at once.
  bool suits_lists() const { return !is_repetitive() && ties_ <= candidate_list_length; }
  bool lists_may_pay() const { return is_long_line(state_.cols) && suits_lists(); }
  bool may_auction() const {
    return wanted_ != method::shortest_paths && !has_auctioned_ && suits_lists();
  }

  // What the stages are expected to cost.
  double pass_work() const {
    return distinct_rows_ * static_cast<double>(dense_step_work(state_.cols));
  }
  double phase_work() const { return active_tuning.phase_passes * pass_work(); }
  double scaling_work() const { return active_tuning.scaling_passes * pass_work(); }
  double list_work() const { return state_.rows * static_cast<double>(lists_work(state_.cols)); }
  double list_bid_work() const {
    return state_.rows * 1.5 * static_cast<double>(active_tuning.step_work);
  }
  double auction_work() const {
    return active_tuning.auction_passes * (list_work() + list_bid_work());
  }
  /// With less ahead, the searches are left alone.
  double least_stage_work() const {
    return lesser(phase_work(), auction_work() / tuning::most_growth);
  }

  KUHN_NOINLINE void start_at(const double* v) {
    start_v_ = v;
    has_prices_ = v != nullptr;
    has_lists_ = lists_may_pay();
    bid_initially(work_, v, has_lists_ ? &lists_ : nullptr, false);
  }

  KUHN_NOINLINE bool start_from_better_prices() {
    is_crowded_ = false;
    soften_limit();
    // Searches among rows that all want the same columns enter about a quarter of them each.
    const bool is_large = state_.rows * pass_work() / 4 > auction_work();
    // If they still do at a sample's prices, an auction must follow, and needs no better ones.
    if (is_large && may_auction() && columns_.reduce(tuning::sample_size)) {
      const price_guess rough = columns_.best_guess(start_v_);
      if (has_mostly_free(rough.clashes * state_.rows) && !has_wide_ties(work_, or_zero(rough.v)))
        return run_auction(or_zero(rough.v));
    }
    if (!columns_.reduce(1)) return false;
    const price_guess guess = columns_.best_guess(start_v_);
    ties_ = has_wide_ties(work_, or_zero(guess.v)) ? INT32_MAX : 0;
    const bool auction_pays = is_large && may_auction();
    if (guess.v != start_v_ && (state_.rows >= tuning::near_square * state_.cols || auction_pays))
      start_at(guess.v);
    if (!has_headroom(state_)) return false;
    const std::int32_t priced = work_.matches_all_cols() ? 0 : priced_free_.count();
    if (auction_pays && has_mostly_free(greater(state_.free_count, priced)))
      return run_auction(nullptr);
    bid_exactly();
    return true;
  }

  const double* or_zero(const double* v) const { return v != nullptr ? v : state_.zero_prices(); }

  /// Looks once. Returns true if few rows are distinct, perhaps now that it is on the transpose.
  KUHN_NOINLINE bool find_duplicates() {
    if (std::exchange(has_found_duplicates_, true)) return false;
    distinct_rows_ = state_.rows - link_duplicate_rows(work_);
    is_transposed_ = !task_.may_drop_rows && state_.rows == state_.cols &&
                     transpose_.find(work_, distinct_rows_);
    if (is_transposed_) {
      work_.lines = &transpose_;
      distinct_rows_ = transpose_.link_as_rows(state_);
      has_prices_ = false;
      start_v_ = nullptr;
      state_.limit = infinity;
      dense_.start_again();
      dense_.reduce_rows();
      soft_limit_.look_at_initial_bids();
      is_crowded_ = has_mostly_free(state_.free_count);
    }
    has_lists_ = has_lists_ && !is_repetitive();
    if (!is_repetitive()) searches_.resume();
    return is_repetitive();
  }

  /// Which rows to drop under an infinite limit can be told only from prices that started at zero.
  bool needs_soft_limit() const { return task_.may_drop_rows && state_.limit == infinity; }
  void soften_limit() {
    if (needs_soft_limit()) soft_limit_.set();
    has_prices_ = true;
  }

  KUHN_NOINLINE void make_lists() {
    if (has_lists_) return;
    lists_.make_all();
    has_lists_ = true;
    state_.list_free_rows();
  }

  /// Column reduction and bids with epsilon 0, where they pay. Searches follow.
  KUHN_NOINLINE void bid_exactly() {
    if (!is_crowded_ && !is_repetitive()) {
      if (!has_lists_ && !is_easy() && lists_may_pay()) {
        if (has_wide_ties(work_, state_.v)) ties_ = INT32_MAX;
        if (lists_may_pay()) make_lists();
      }
      if (has_lists_) {
        if (work_.matches_all_cols() && !has_auctioned_) reduce_unlisted_cols(work_, lists_);
        const auto budget = static_cast<std::int64_t>(list_bid_work());
        run_bids(state_, lists_, {0, 0, budget, task_.is_integer}, work_.meter);
      } else {
        if (!has_prices_ && searches_.spent() == 0) dense_.reduce_free_cols();
        dense_.bid_in_rounds();
      }
    }
    searches_.begin(has_lists_ && lists_may_pay());
  }

  KUHN_NOINLINE bool run_exact_phases() {
    soften_limit();
    const bool is_feasible = phases_.run_exact(searches_.work_of_one());
    next_phases_ = 2 * (searches_.spent() + phase_work());
    searches_.resume();
    return is_feasible;
  }

  /// If `v` is given, it starts from those prices or from a greedy matching's, whichever are
  /// better.
  KUHN_NOINLINE bool run_auction(const double* v) {
    has_auctioned_ = true;
    is_crowded_ = false;
    soften_limit();
    const double spread = measure_scales(work_).spread;
    // Then the searches have done much that is worth going back to.
    const bool is_nearly_solved = v == nullptr && 2 * state_.free_count < state_.rows;
    double gap = 0;
    if (v != nullptr && spread > 0) {
      gap = greedy_.estimate(v, spread);
      has_lists_ = true;
    } else {
      make_lists();
      lists_.note_all_prices();
      if (!is_nearly_solved && state_.free_count > 0) gap = auction_.gap_to_free_cols(spread);
      if (gap == 0) gap = auction_.gap_within_lists(spread);
    }
    const double budget = is_nearly_solved
                              ? lesser(tuning::most_growth * auction_work(), scaling_work())
                              : scaling_work();
    const auction_result result = auction_.run(gap, spread, budget);
    epsilon_ = result.epsilon;
    if (!has_headroom(state_)) return false;
    if (!result.has_converged) {
      if (!is_nearly_solved) return run_scaled_phases();
      auction_.undo();
      epsilon_ = 0;
      searches_.resume();
      return true;
    }
    ties_ = 0;
    next_look_ = 0;
    bid_exactly();
    return true;
  }

  KUHN_NOINLINE bool run_scaled_phases() {
    has_scaled_ = has_auctioned_ = true;
    is_crowded_ = false;
    soften_limit();
    const bool is_feasible = phases_.run_scaled(epsilon_);
    searches_.begin(false);
    return is_feasible;
  }

  solve_context<Line> work_;
  dual_state& state_;
  const solver_task& task_;
  dense_method<Line> dense_;
  candidate_lists<Line> lists_;
  frontier<Line> reach_;
  searches<Line> searches_;
  duplicate_columns<Line> transpose_;
  column_reduction<Line> columns_;
  greedy_prices<Line> greedy_;
  auction<Line> auction_;
  row_classes<Line> classes_;
  multi_source_search<Line> from_all_rows_;
  phases<Line> phases_;
  soft_limit<Line> soft_limit_;
  priced_free_columns<Line> priced_free_;

  method wanted_ = method::automatic;
  /// The prices of the initial bids, or null for none.
  const double* start_v_ = nullptr;
  std::int32_t distinct_rows_ = state_.rows;
  /// The columns that are tight for a typical row, as last seen.
  std::int32_t ties_ = 0;
  /// The searches' work at which ties are next counted, and phases next tried. Both double.
  double next_look_ = 0;
  double next_phases_ = 0;
  double epsilon_ = 0;
  /// Most rows lost their initial bids, and no other prices have been tried.
  bool is_crowded_ = false;
  bool is_transposed_ = false;
  bool has_lists_ = false;
  /// Free columns may have a price.
  bool has_prices_ = false;
  bool has_found_duplicates_ = false;
  bool has_auctioned_ = false;
  bool has_scaled_ = false;
};

}  // namespace kuhn::detail::cpu
