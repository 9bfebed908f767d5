// Prices to start an auction from, when most rows want the same few columns. Of three guesses, the
// one that comes nearest to proving a greedy matching optimal is kept:
//
// - no prices;
// - column reduction, which removes what all rows agree on;
// - the prices that the greedy order implies, as in Guthe and Thuerck's Algorithm 1015 (2021).
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/rows/spans.hpp>
#include <kuhn/detail/cpu/simd/tournament.hpp>
#include <kuhn/detail/cpu/stages/auction.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class starting_prices {
 public:
  starting_prices(host_arena& memory, dual_state& state, candidate_lists<Line>& lists)
      : state_(state),
        lists_(lists),
        by_slope_(memory, state.rows),
        order_(memory.take<std::int32_t>(state.rows)),
        lowest_(memory.take<double>(state.rows)),
        paid_(memory.take<double>(state.rows)),
        reduced_v_(memory.take<double>(padded_length(state.cols))) {}

  /// Replaces the matching, the prices and the lists. Returns about how far each row is then from
  /// its best choice.
  KUHN_COLD double estimate(double spread, work_meter& meter) {
    order_by_regret();
    match_greedily();
    // Prices stay near the scale of ordinary costs, whatever big-M costs the greedy matching used.
    const double highest_price = tuning::price_headroom * spread;
    price_backwards(highest_price);
    reduce_columns(highest_price, meter);
    double* const zero_v = state_.predecessor;
    std::fill_n(zero_v, padded_length(state_.cols), 0.0);

    const double* chosen = zero_v;
    double smallest = infinity;
    for (const double* const v : {zero_v, reduced_v_, state_.v}) {
      const double gap = sample_gap(v, spread, meter);
      chosen = gap < smallest ? v : chosen;
      smallest = lesser(gap, smallest);
    }
    if (chosen != state_.v) std::copy_n(chosen, state_.cols, state_.v);
    lists_.make_all();
    return smallest;
  }

 private:
  /// Rows whose costs rise fastest from their best come first.
  void order_by_regret() {
    by_slope_.reset();
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      double low = infinity;
      double high = -infinity;
      for (const double cost : lists_.list(row).costs) {
        low = lesser(cost, low);
        high = greater(cost < infinity ? cost : high, high);
      }
      lowest_[row] = low;
      by_slope_.lower(row, low < infinity ? low - high : 0, true);
    }
    for (std::int32_t at = 0; at < state_.rows; ++at) order_[at] = by_slope_.pop();
  }

  /// A column that is taken gets an infinite price, so each list holds only columns taken later.
  void match_greedily() {
    state_.clear_columns();
    std::fill_n(state_.col_of_row, state_.rows, unmatched);
    lists_.note_all_prices();
    for (std::int32_t first = 0; first < state_.rows; first += tuning::greedy_batch) {
      const std::int32_t last = lesser(first + tuning::greedy_batch, state_.rows);
      lists_.refresh(order_ + first, last - first, true);
      for (std::int32_t at = first; at < last; ++at) {
        const std::int32_t row = order_[at];
        const listed_choice choice = lists_.choose(row);
        if (!(choice.best < state_.limit)) continue;
        const std::int32_t col = lists_.pick(row, choice.best_places);
        state_.take(row, col);
        paid_[row] = choice.best;
        state_.v[col] = -infinity;
        lists_.note_price(col);
      }
    }
  }

  /// Each row pays what leaves it indifferent to the best of the columns taken after its own.
  void price_backwards(double highest_price) {
    for (std::int32_t at = state_.rows - 1; at >= 0; --at) {
      const std::int32_t row = order_[at];
      if (state_.col_of_row[row] == unmatched) continue;
      const double next = lesser(lists_.choose(row).best, state_.limit);
      state_.v[state_.col_of_row[row]] =
          next < infinity ? -lesser(next - paid_[row], highest_price) : 0;
    }
  }

  void reduce_columns(double highest_price, work_meter& meter) {
    std::fill_n(reduced_v_, padded_length(state_.cols), highest_price);
    for (std::int32_t row = 0; row < state_.rows; row += tuning::reduction_row_step) {
      if (lowest_[row] == infinity) continue;
      tabulate(reduced_v_, state_.cols,
               [line = lists_.line(row), low = lowest_[row]](std::int32_t col, double so_far) {
                 return lesser(line[col] - low, so_far);
               });
      meter.spend(state_.cols);
    }
    const double floor = price_of_cheapest(state_, reduced_v_, state_.cols - state_.rows);
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      reduced_v_[col] = lesser(reduced_v_[col] + floor, 0.0);
    }
  }

  /// The duality gap for each row, with no row counting for more than `most`.
  double sample_gap(const double* v, double most, work_meter& meter) const {
    const auto lowest_value = KUHN_FOR_ACTIVE_ISA(lowest_value<Line>);
    const std::int32_t step = greater(state_.rows / 64, 4);
    double sampled = 0;
    for (std::int32_t at = step / 2; at < state_.rows; at += step) {
      const std::int32_t row = order_[at];
      const std::int32_t col = state_.col_of_row[row];
      const double own = col == unmatched ? state_.limit : paid_[row] - v[col];
      const double best = lowest_value(lists_.line(row), v, state_.cols, state_.distance);
      if (best < own) sampled += lesser(own - best, most);
      meter.spend(state_.cols);
    }
    double forfeit = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      if (state_.row_of_col[col] == unmatched) forfeit -= v[col];
    }
    return sampled / divide_up(state_.rows, step) + forfeit / state_.rows;
  }

  dual_state& state_;
  candidate_lists<Line>& lists_;
  tournament by_slope_;
  std::int32_t* order_;
  double* lowest_;
  double* paid_;
  double* reduced_v_;
};

}  // namespace kuhn::detail::cpu
