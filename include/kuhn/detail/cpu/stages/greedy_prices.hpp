// The prices that a greedy matching implies, as in Guthe and Thuerck's Algorithm 1015 (2021). They
// are a good start for an auction when most rows want the same few columns.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/simd/tournament.hpp>
#include <kuhn/detail/cpu/stages/cost_scales.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class greedy_prices {
 public:
  greedy_prices(host_arena& memory, const solve_context<Line>& work, candidate_lists<Line>& lists)
      : work_(work),
        state_(work.state),
        lists_(lists),
        by_regret_(memory, state_.rows),
        order_(memory.take<std::int32_t>(state_.rows)),
        paid_(memory.take<double>(state_.rows)),
        other_v_(memory.take<double>(padded_length(state_.cols))) {}

  /// Replaces the matching and the lists, and the prices by its own or by `other_v`, whichever come
  /// nearer to proving its matching optimal. Returns about how far each row is then from its best.
  KUHN_COLD double estimate(const double* other_v, double spread) {
    std::copy_n(other_v, padded_length(state_.cols), other_v_);
    work_.lines->expect_all();
    lists_.forget();
    order_by_regret();
    match_greedily();
    // Prices stay near the scale of ordinary costs, whatever big-M costs the greedy matching used.
    price_backwards(tuning::epsilon_factor * tuning::epsilon_factor * spread);
    const double own_gap = sample_gap(state_.v, spread);
    const double other_gap = sample_gap(other_v_, spread);
    if (other_gap <= own_gap) std::copy_n(other_v_, state_.cols, state_.v);
    lists_.make_all();
    return lesser(own_gap, other_gap);
  }

 private:
  /// Rows whose other costs lie furthest above their best come first.
  void order_by_regret() {
    by_regret_.reset();
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const Line* const line = work_.lines->line(row, work_.buffer);
      double regret = 0;
      for (std::int32_t col = 0; col < lesser(candidate_list_length, state_.cols); ++col)
        regret += lesser<double>(line[col] - work_.top2.best[row], largest_scale);
      by_regret_.lower(row, regret > 0 ? -regret : 0, true);
    }
    for (std::int32_t at = 0; at < state_.rows; ++at) order_[at] = by_regret_.pop();
  }

  /// A column that is taken gets an infinite price, so each list holds only columns taken later.
  void match_greedily() {
    state_.clear_columns();
    std::fill_n(state_.col_of_row, state_.rows, unmatched);
    lists_.note_all_prices();
    // Fewer than a list holds, so that a batch cannot use one up.
    constexpr std::int32_t batch = candidate_list_length / 2;
    for (std::int32_t first = 0; first < state_.rows; first += batch) {
      const std::int32_t last = lesser(first + batch, state_.rows);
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

  /// The duality gap for each row, with no row counting for more than `most`.
  double sample_gap(const double* v, double most) const {
    const auto lowest_value = KUHN_FOR_ACTIVE_ISA(lowest_value<Line>);
    const std::int32_t step = divide_up(state_.rows, sample_count(state_));
    double sampled = 0;
    for (std::int32_t at = step / 2; at < state_.rows; at += step) {
      const std::int32_t row = order_[at];
      const std::int32_t col = state_.col_of_row[row];
      const double own = col == unmatched ? state_.limit : paid_[row] - v[col];
      const double best = lowest_value(lists_.line(row), v, state_.cols, state_.distance);
      if (best < own) sampled += lesser(own - best, most);
      work_.meter.spend(state_.cols);
    }
    double forfeit = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      if (state_.row_of_col[col] == unmatched) forfeit -= v[col];
    }
    return sampled / divide_up(state_.rows - step / 2, step) + forfeit / state_.rows;
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  candidate_lists<Line>& lists_;
  tournament by_regret_;
  std::int32_t* order_;
  double* paid_;
  double* other_v_;
};

}  // namespace kuhn::detail::cpu
