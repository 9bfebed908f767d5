// Prices to start from when the rows crowd the same columns, as they do if columns are padded,
// penalised or offset. Each guess gives a lower bound on the total, and the highest is the best.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/rows/line_batches.hpp>
#include <kuhn/detail/cpu/stages/cost_scales.hpp>

namespace kuhn::detail::cpu {

/// Makes the prices fit a problem that leaves columns unmatched: those are the cheapest, and cost
/// nothing. Returns false if more columns are forbidden to every row than can be left.
template <class Line>
KUHN_COLD bool level_prices(const solve_context<Line>& work, double* v) {
  const dual_state& state = work.state;
  const double level = -price_of_cheapest(state, v, state.cols - state.rows + 1);
  if (level == infinity) return false;
  if (work.matches_all_cols()) return true;
  for (std::int32_t col = 0; col < state.cols; ++col) v[col] = lesser(v[col] - level, 0.0);
  return true;
}

struct price_guess {
  /// Null for zero prices.
  const double* v;
  double lower_bound;
  /// The standard error of that, since it comes from a sample.
  double error;
  /// The share of a sample of rows whose best columns were all wanted by others of them.
  double clashes;
};

template <class Line>
class column_reduction {
 public:
  column_reduction(host_arena& memory, const solve_context<Line>& work)
      : work_(work),
        state_(work.state),
        minima_(memory.take<double>(padded_length(state_.cols))),
        reduced_minima_(memory.take<double>(padded_length(state_.cols))),
        hinted_(memory.take<double>(padded_length(state_.cols))),
        is_wanted_(memory.take<std::uint32_t>(divide_up(state_.cols, 32))) {}

  /// The warm start's prices, kept within the range of the costs, so that a wild hint cannot round
  /// those away. Null if they are worse than none.
  KUHN_NOINLINE const double* from_hint() {
    const dual_hint& hint = work_.task.hint;
    const double most = lesser(largest_bid(measure_scales(work_).magnitude), largest_scale);
    double highest = -infinity;
    for (std::int32_t col = 0; col < state_.cols; ++col) highest = greater(hint.v(col), highest);
    std::fill_n(hinted_, padded_length(state_.cols), 0.0);
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      const double v = greater(hint.v(col) - highest, -most);
      hinted_[col] = work_.task.is_integer ? std::floor(v) : v;
    }
    level_prices(work_, hinted_);
    // The bound of a good hint is not much higher, so only one that is plainly lower counts.
    const price_guess guess = judge(hinted_);
    return guess.lower_bound + 2 * guess.error >= judge(state_.zero_prices()).lower_bound ? hinted_
                                                                                          : nullptr;
  }

  /// After the initial bids. Reads one row in `step`. Returns false if those leave too
  /// many columns forbidden.
  KUHN_NOINLINE bool reduce(std::int32_t step) {
    work_.lines->expect_all();
    const std::int32_t padded = padded_length(state_.cols);
    std::fill_n(minima_, padded, infinity);
    std::fill_n(reduced_minima_, padded, infinity);
    const double* const zeros = state_.zero_prices();
    const auto relax = KUHN_FOR_ACTIVE_ISA(relax_batch<Line>);
    for (std::int32_t row = 0; row < state_.rows;) {
      line_batch<Line> plain;
      line_batch<Line> reduced;
      plain.ceiling = state_.limit;
      for (; row < state_.rows && plain.count < work_.lines->readable_together(); row += step) {
        if (state_.first_duplicate(row) != row && step == 1) continue;
        const Line* const line = work_.lines->line(row, work_.buffer);
        const double best = lesser<double>(work_.top2.best[row], state_.limit);
        plain.add(line, 0);
        reduced.add(line, -best);
        reduced.ceiling = lesser(state_.limit - best, reduced.ceiling);
      }
      if (plain.count == 0) break;
      relax(plain, state_.cols, zeros, minima_);
      relax(reduced, state_.cols, zeros, reduced_minima_);
      work_.meter.spend(plain.count * std::int64_t{state_.cols});
    }
    std::fill(minima_ + state_.cols, minima_ + padded, 0.0);
    std::fill(reduced_minima_ + state_.cols, reduced_minima_ + padded, 0.0);
    return level_prices(work_, minima_) && level_prices(work_, reduced_minima_);
  }

  /// After `reduce`: the best of `given`, zero prices, the columns' minima, and their minima once
  /// each row's best is subtracted.
  KUHN_COLD price_guess best_guess(const double* given) {
    price_guess best = judge(state_.zero_prices());
    best.v = nullptr;
    const double* const guesses[] = {given, reduced_minima_, minima_};
    for (const double* const v : guesses) {
      if (v == nullptr) continue;
      const price_guess other = judge(v);
      if (other.lower_bound > best.lower_bound) best = other;
    }
    return best;
  }

 private:
  /// From a sample of rows.
  KUHN_NOINLINE price_guess judge(const double* v) {
    const std::int32_t samples = sample_count(state_);
    std::fill_n(is_wanted_, divide_up(state_.cols, 32), ~0U);
    const auto choose = KUHN_FOR_ACTIVE_ISA(choose_on_line<Line>);
    double values = 0;
    double prices = 0;
    double squared_prices = 0;
    std::int32_t clashes = 0;
    for (std::int32_t at = 1; at <= samples; ++at) {
      const Line* const line = work_.lines->line(scattered(at, state_.rows), work_.buffer);
      const line_choice choice = choose(line, v, state_, is_wanted_);
      values += lesser(choice.best, state_.limit);
      if (choice.col == unmatched) continue;
      prices += v[choice.col];
      squared_prices += v[choice.col] * v[choice.col];
      clashes += is_wanted_[choice.col >> 5] >> (choice.col & 31) & 1 ? 0 : 1;
      is_wanted_[choice.col >> 5] &= ~(1U << (choice.col & 31));
    }
    work_.meter.spend(samples * dense_step_work(state_.cols));
    double bound = values / samples * state_.rows;
    for (std::int32_t col = 0; col < state_.cols; ++col) bound += v[col];
    const double error =
        std::sqrt(greater(squared_prices - prices * prices / samples, 0.0)) / samples * state_.rows;
    return {v, bound, error, static_cast<double>(clashes) / samples};
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  double* minima_;
  double* reduced_minima_;
  double* hinted_;
  std::uint32_t* is_wanted_;
};

}  // namespace kuhn::detail::cpu
