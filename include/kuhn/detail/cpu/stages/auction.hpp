// Bertsekas's auction with epsilon scaling, on candidate lists. Its prices make the exact searches
// short, and the result is optimal whatever they are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/core/epsilon_schedule.hpp>
#include <kuhn/detail/cpu/stages/cost_scales.hpp>
#include <kuhn/detail/cpu/stages/list_bids.hpp>

namespace kuhn::detail::cpu {

struct auction_result {
  /// The last at which nearly every row was placed, or 0.
  double epsilon = 0;
  /// Epsilon fell far below the gaps in the lists, so the searches will be short.
  bool has_converged = false;
};

template <class Line>
class auction {
 public:
  auction(host_arena& memory, const solve_context<Line>& work, candidate_lists<Line>& lists)
      : work_(work),
        state_(work.state),
        meter_(work.meter),
        lists_(lists),
        saved_v_(memory.take<double>(state_.cols)),
        saved_u_(memory.take<double>(state_.rows)),
        saved_cols_(memory.take<std::int32_t>(state_.rows)) {}

  /// The first epsilon follows from `gap`, which one of the functions below or a greedy matching
  /// gives. Leaves a matching that is exact for the new prices, though free columns may have a
  /// price.
  KUHN_COLD auction_result run(double gap, double spread, double work_budget) {
    std::copy_n(state_.v, state_.cols, saved_v_);
    std::copy_n(state_.u, state_.rows, saved_u_);
    std::copy_n(state_.col_of_row, state_.rows, saved_cols_);
    auction_result result{0, gap == 0};
    if (gap > 0 && spread > 0) result = scale_epsilon(gap, spread, work_budget);

    if (work_.task.is_integer) state_.bid_cap = std::floor(state_.bid_cap);
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      state_.peak = greater(state_.peak, std::fabs(state_.v[col]));
      if (work_.task.is_integer) state_.v[col] = std::floor(state_.v[col]);
    }
    state_.list_free_rows();
    if (!work_.matches_all_cols()) level_spare_cols(0);
    release_unhappy_rows(state_, lists_, 0);
    return result;
  }

  /// Goes back to the state before `run`.
  KUHN_COLD void undo() {
    double largest_fall = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col)
      largest_fall = greater(saved_v_[col] - state_.v[col], largest_fall);
    state_.clear_columns();
    std::copy_n(saved_v_, state_.cols, state_.v);
    std::copy_n(saved_u_, state_.rows, state_.u);
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      state_.col_of_row[row] = unmatched;
      if (saved_cols_[row] != unmatched) state_.take(row, saved_cols_[row]);
    }
    state_.list_free_rows();
    lists_.lower_bounds(largest_fall);
  }

  /// For a state that is nearly solved: it starts two steps above the last epsilon.
  double gap_within_lists(double spread) const {
    const double depth = typical_depth(state_, lists_);
    return lesser(depth > 0 ? depth : spread * candidate_list_length / state_.cols, spread) *
           tuning::last_epsilon * two_steps;
  }

  /// For a crowded one: a step above what a free row would lose by taking a free column.
  KUHN_COLD double gap_to_free_cols(double spread) const {
    double gaps[tuning::sample_size];
    std::int32_t count = 0;
    for (std::int32_t sample = 1; sample <= tuning::sample_size; ++sample) {
      const std::int32_t row = state_.free_rows[scattered(sample, state_.free_count)];
      const double best = KUHN_FOR_ACTIVE_ISA(lowest_value<Line>)(lists_.line(row), state_.v,
                                                                  state_.cols, state_.distance);
      double best_free = infinity;
      for (std::int32_t col = 0; col < state_.cols; ++col)
        best_free = lesser(state_.is_free(col) ? state_.distance[col] : infinity, best_free);
      gaps[count] = best_free - best;
      count += gaps[count] > 0 && gaps[count] < infinity ? 1 : 0;
    }
    return lesser(median_scale(gaps, count) * two_steps, spread);
  }

 private:
  static constexpr double two_steps = tuning::epsilon_factor * tuning::epsilon_factor;

  /// Epsilon first rises until a phase can finish, then falls until prices move little within the
  /// lists.
  auction_result scale_epsilon(double gap, double spread, double work_budget) {
    const double stop = static_cast<double>(meter_.spent()) + work_budget;
    const auto work_left = [&] { return stop - static_cast<double>(meter_.spent()); };
    const double phase_work =
        active_tuning.auction_passes * state_.rows * static_cast<double>(lists_.refresh_work());
    // Alike rows or columns make a list's depth follow epsilon down for ever.
    const double resolution =
        greater(work_.task.is_integer ? state_.rows / 4.0 : 0, 2 * spread / std::sqrt(state_.rows));
    epsilon_schedule schedule(gap, lesser(resolution, gap * state_.rows / two_steps / 2),
                              state_.rows, tuning::epsilon_factor);

    release_unhappy_rows(state_, lists_, schedule.epsilon());
    // If some rows can get no ordinary column, a larger epsilon helps only by reaching the limit.
    const bool is_limit_near =
        state_.limit < lists_.choose(0).best + tuning::epsilon_factor * spread;
    for (bool is_first = true;; is_first = false) {
      const std::int32_t before = state_.free_count;
      if (run_phase(schedule.epsilon(), 0, phase_work / 2)) break;
      const bool is_nearly_done = state_.free_count < before * tuning::least_progress;
      if (is_first && is_nearly_done) continue;
      const bool has_stalled =
          !is_first && !is_limit_near && !has_progressed(before, state_.free_count);
      if (has_stalled || work_left() <= 0 || schedule.epsilon() > spread || !schedule.rise())
        return {};
      const bool is_slow = 2 * state_.free_count > before;
      if (is_slow && schedule.epsilon() * two_steps < spread) schedule.rise();
    }
    for (;;) {
      const double list_depth = lesser(typical_depth(state_, lists_), spread);
      if (schedule.epsilon() <= list_depth * tuning::last_epsilon)
        return {schedule.epsilon(), true};
      if (work_left() <= 0)
        return {schedule.epsilon(), schedule.epsilon() * tuning::epsilon_factor < list_depth};
      if (!schedule.fall()) return {schedule.epsilon(), true};
      release_unhappy_rows(state_, lists_, schedule.epsilon());
      // A row left free at a coarse epsilon hides a shortage that is dear to put right at a fine
      // one.
      const bool is_coarse = schedule.epsilon() * tuning::epsilon_factor > list_depth;
      run_phase(schedule.epsilon(), is_coarse ? 0 : tolerated_free(state_),
                lesser(2 * phase_work, work_left() + phase_work / 2));
    }
  }

  /// Bids until few rows are free and few unmatched columns have a price. Returns false if the
  /// budget ran out first.
  KUHN_NOINLINE bool run_phase(double epsilon, std::int32_t tolerated, double work_budget) {
    state_.bid_cap = greater(state_.bid_cap, largest_bid(epsilon));
    bidding_terms terms{epsilon, tolerated + 1, static_cast<std::int64_t>(work_budget), false};
    const std::int64_t stop = meter_.spent() + terms.budget;
    while (run_bids(state_, lists_, terms, meter_)) {
      std::int32_t priced = 0;
      for (std::int32_t col = 0; col < state_.cols; ++col)
        priced += state_.row_of_col[col] == unmatched && state_.v[col] < -epsilon ? 1 : 0;
      if (priced <= state_.free_count + 2 * (terms.tolerated_free + tolerated_free(state_)))
        return true;
      level_spare_cols(epsilon * 1.5);
      meter_.spend(state_.cols * tuning::bid_work / 3);
      terms.budget = stop - meter_.spent();
      if (terms.budget <= 0) break;
    }
    return false;
  }

  /// An optimum's unmatched columns are the cheapest, and cost nothing. This makes that many cost
  /// nothing, as if rows that like all columns alike had bid `epsilon` for them.
  KUHN_COLD void level_spare_cols(double epsilon) {
    std::int32_t wanted = state_.count_spare_cols();
    const double dearest = price_of_cheapest(state_, state_.v, wanted);
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      const double price = -state_.v[col];
      wanted -= price < dearest || (price == dearest && state_.is_free(col)) ? 1 : 0;
    }
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const std::int32_t col = state_.col_of_row[row];
      if (col == unmatched || -state_.v[col] < dearest ||
          (-state_.v[col] == dearest && wanted-- > 0))
        state_.release(row);
    }
    for (std::int32_t col = 0; col < state_.cols; ++col)
      state_.v[col] = lesser(state_.v[col] + (dearest + epsilon), 0.0);
    lists_.lower_bounds(dearest + epsilon);
    state_.list_free_rows();
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  work_meter& meter_;
  candidate_lists<Line>& lists_;
  double* saved_v_;
  double* saved_u_;
  std::int32_t* saved_cols_;
};

}  // namespace kuhn::detail::cpu
