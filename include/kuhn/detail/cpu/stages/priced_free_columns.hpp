// Starting prices can leave a column unmatched though it has a price, which no optimum does. Such
// a column is filled at the expense of a matched one, whose price is forfeit, or by a dropped row.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/stages/frontier.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class priced_free_columns {
 public:
  priced_free_columns(host_arena& memory, dual_state& state)
      : state_(state),
        priced_free_(memory.take<std::int32_t>(state.cols)),
        lifts_(memory.take<double>(state.cols)),
        is_claimed_(memory.take<bool>(state.rows)) {}

  /// Each search fills at least one. Returns false if the rest would cost more than `work_budget`.
  KUHN_COLD bool fill(candidate_lists<Line>& lists, frontier<Line>& reach, work_meter& meter,
                      double work_budget) {
    const std::int64_t start = meter.spent();
    for (const std::int32_t first_count = count(); count_ > 0; count()) {
      const auto spent = static_cast<double>(meter.spent() - start);
      const bool is_slow = spent * count_ > work_budget * (first_count - count_);
      if (is_slow && spent * tuning::most_growth > work_budget) return false;
      reach.reset(false);
      const double farthest = search(reach);
      lower_prices(farthest);
      lists.lower_bounds(farthest);
      // Every path of the search's forest is tight now, so any that do not meet can all be used.
      std::fill_n(is_claimed_, state_.rows, false);
      for (std::int32_t at = 0; at < count_; ++at) {
        if (claim_path(priced_free_[at])) shift_along_path(priced_free_[at]);
      }
      meter.spend(state_.cols * tuning::bid_work / 3);
    }
    return true;
  }

  /// Lists them, too.
  std::int32_t count() {
    count_ = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      if (state_.row_of_col[col] == unmatched && is_priced(col)) priced_free_[count_++] = col;
    }
    return count_;
  }

 private:
  /// A price is infinite only if the costs changed during the solve.
  bool is_priced(std::int32_t col) const { return state_.v[col] < 0 && state_.v[col] > -infinity; }

  /// From every way to fill a column at once, until all priced but free ones are reached.
  KUHN_COLD double search(frontier<Line>& reach) {
    double dearest = 0;
    for (std::int32_t at = 0; at < count_; ++at)
      dearest = greater(dearest, -state_.v[priced_free_[at]]);
    reach.upper_bound = std::nextafter(dearest, infinity);
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      lifts_[col] = infinity;
      if (state_.row_of_col[col] == unmatched && state_.v[col] == 0) {
        state_.distance[col] = -infinity;
      } else if (-state_.v[col] < reach.upper_bound) {
        reach.offer(col, -state_.v[col], unmatched);
      }
    }
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      if (state_.col_of_row[row] == unmatched) reach.enter(row, -state_.u[row]);
    }
    double length = 0;
    for (std::int32_t waiting = count_; waiting > 0;) {
      const std::int32_t col = reach.settle_next(length);
      const std::int32_t row = state_.row_of_col[col];
      lifts_[col] = greater(length, 0.0);
      if (row == unmatched) {
        --waiting;
      } else {
        reach.enter(row, length - state_.u[row]);
      }
    }
    return greater(length, 0.0);
  }

  void lower_prices(double farthest) {
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      const double lift = lesser(lesser(lifts_[col], farthest), -state_.v[col]);
      state_.v[col] += lift;
      if (state_.row_of_col[col] != unmatched) state_.u[state_.row_of_col[col]] -= lift;
    }
  }

  /// `unmatched` where a path starts.
  std::int32_t row_before(std::int32_t col) const {
    return col == unmatched ? unmatched : static_cast<std::int32_t>(state_.predecessor[col]);
  }

  bool claim_path(std::int32_t col) {
    for (std::int32_t row = 0; (row = row_before(col)) != unmatched; col = state_.col_of_row[row]) {
      if (is_claimed_[row]) return false;
      is_claimed_[row] = true;
    }
    return true;
  }

  void shift_along_path(std::int32_t col) {
    for (std::int32_t row = 0; (row = row_before(col)) != unmatched;) {
      state_.row_of_col[col] = row;
      state_.mark_held(col);
      std::swap(state_.col_of_row[row], col);
    }
    if (col == unmatched) return;
    state_.row_of_col[col] = unmatched;
    state_.mark_free(col);
    state_.v[col] = 0;
  }

  dual_state& state_;
  std::int32_t* priced_free_;
  std::int32_t count_ = 0;
  double* lifts_;
  bool* is_claimed_;
};

}  // namespace kuhn::detail::cpu
