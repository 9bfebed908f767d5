// Where some rows must take a big-M cost or go without, prices would rise to that cost, and round
// the ordinary ones away. So the rows are first placed under a lower limit, near the ordinary
// costs, which is raised until it keeps out no pair that an optimum needs.
//
// A limit also helps where most pairs share one highest cost, even an ordinary one, since a search
// then ends at the limit instead of going through all those ties.
//
// The same serves `partial`: under an infinite limit, the rows to drop can be told only from prices
// that started at zero, but under a finite one, from any.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include <kuhn/detail/cpu/stages/cost_scales.hpp>
#include <kuhn/detail/cpu/stages/multi_source_search.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class soft_limit {
 public:
  /// Set if the last step gave the duals a big-M cost's size, once the matching was known.
  std::optional<double> final_peak;

  soft_limit(const solve_context<Line>& work, candidate_lists<Line>& lists,
             row_classes<Line>& classes, multi_source_search<Line>& search)
      : work_(work), state_(work.state), lists_(lists), classes_(classes), search_(search) {}

  bool is_set() const { return state_.limit < work_.task.limit; }

  /// Right after the initial bids. If rows have nothing but a big-M cost, or most pairs have the
  /// same highest cost, it makes the bids again under a limit.
  KUHN_NOINLINE void look_at_initial_bids() {
    big_m_ = infinity;
    state_.big_m_ratio = double_headroom;
    const double top = state_.peak;
    double ordinary = 0;
    std::int32_t tied_at_top = 0;
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const double best = initial_best(state_, row);
      const double second = initial_second(state_, row);
      if (best == top) {
        tied_at_top += second == top ? 1 : 0;
      } else if (best < state_.limit) {
        ordinary = greater(greater(std::fabs(best), second < top / double_headroom ? second : 0),
                           ordinary);
      }
    }
    // Zeros say nothing of the ordinary costs' size.
    if (ordinary == 0)
      ordinary = work_.task.is_integer ? 1 : top / double_headroom / double_headroom;
    if (tied_at_top > 0 && tied_at_top < state_.rows && ordinary > 0 &&
        ordinary * double_headroom < top)
      return bid_under(2 * largest_bid(ordinary), top);
    if (state_.free_count < tuning::sample_size) return;
    const double plateau = find_plateau(work_);
    if (plateau < state_.limit && plateau <= state_.bid_cap) bid_under(plateau, plateau);
  }

  /// Puts it above every dual so far, if that is below `big_m`. Free columns may have a price.
  KUHN_COLD void set(double big_m = infinity) {
    state_.big_m_ratio = infinity;
    // Under a limit the cheapest column costs nothing.
    const double shift = *std::max_element(state_.v, state_.v + state_.cols);
    double highest = greater(state_.bid_cap, state_.peak);
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      if (state_.col_of_row[row] != unmatched) highest = greater(state_.u[row] + shift, highest);
    }
    const double limit = highest > 0 ? fitted(2 * highest) : 1;
    if (limit < lesser(big_m, state_.limit)) {
      big_m_ = big_m;
      state_.limit = limit;
      for (std::int32_t row = 0; row < state_.rows; ++row) state_.u[row] += shift;
      for (std::int32_t col = 0; col < state_.cols; ++col) state_.v[col] -= shift;
      lists_.lower_bounds(-shift);
    }
    state_.release_unmatched_rows();
  }

  /// After a search that was blocked on its way to `col`.
  void set_below_cost_of(std::int32_t col) {
    set(work_.lines->cost(static_cast<std::int32_t>(state_.predecessor[col]), col));
  }

  /// Call once the rows are placed. Returns true if it has freed some, to be placed again.
  KUHN_NOINLINE bool raise() {
    if (!is_set() || !has_dropped_rows()) return false;
    const double most = lesser(big_m_, work_.task.limit);
    const double limit = state_.limit;
    const double peak = greater(state_.peak, -*std::min_element(state_.v, state_.v + state_.cols));
    if (limit < most) {
      // The dropped rows look for any free column, as if the limit were gone.
      state_.limit = infinity;
      classes_.gather_dropped(limit, most);
      const double length = search_.run(1, 0, most - limit);
      const bool has_path = length < most - limit;
      if (!has_path && most < infinity) search_.raise_prices(length);
      state_.limit =
          has_path ? lesser(fitted(tuning::epsilon_factor * (limit + length)), most) : most;
      classes_.scatter_dropped();
      lists_.note_all_prices();
      if (has_path) {
        state_.release_unmatched_rows();
        return true;
      }
    }
    if (most == work_.task.limit) return false;
    place_on_big_m();
    if (!has_dropped_rows()) {
      // Unlike 64-bit integers may have been rounded to one big-M cost.
      if (!work_.task.is_integer) final_peak = peak;
      return false;
    }
    state_.peak = greater(std::exchange(big_m_, infinity), state_.peak);
    state_.limit = work_.task.limit;
    state_.release_unmatched_rows();
    return true;
  }

 private:
  /// Integer costs stay exact only under a limit that is whole.
  double fitted(double limit) const { return work_.task.is_integer ? std::ceil(limit) : limit; }

  bool has_dropped_rows() const {
    const std::int32_t* const first = state_.col_of_row;
    return std::find(first, first + state_.rows, unmatched) != first + state_.rows;
  }

  KUHN_NOINLINE void bid_under(double limit, double big_m) {
    big_m_ = big_m;
    state_.big_m_ratio = infinity;
    state_.limit = limit;
    state_.clear_columns();
    double largest_best = 0;
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const auto [best, second, col, own] = state_.settled[row];
      note_initial_bid(state_, row, best < limit ? col : unmatched, {best, second}, largest_best);
    }
    settle_initial_bids(state_, largest_best, 0);
    drop_rows_with_no_other_choice(state_);
    lists_.note_all_prices();
  }

  /// With the limit at the big-M cost, a dropped row is as well off on any free column of that
  /// cost.
  void place_on_big_m() {
    std::int32_t first_free = 0;
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      if (state_.col_of_row[row] != unmatched) continue;
      while (!state_.is_free(first_free)) ++first_free;
      std::int32_t col = first_free;
      while (col < state_.cols && (!state_.is_free(col) || work_.lines->cost(row, col) != big_m_))
        ++col;
      if (col < state_.cols) state_.take(row, col);
      work_.meter.spend(col - first_free + 1);
    }
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  candidate_lists<Line>& lists_;
  row_classes<Line>& classes_;
  multi_source_search<Line>& search_;
  double big_m_ = infinity;
};

}  // namespace kuhn::detail::cpu
