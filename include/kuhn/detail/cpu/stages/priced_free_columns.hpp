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

  /// Each search fills at least one.
  KUHN_COLD void fill(candidate_lists<Line>& lists, frontier<Line>& reach, work_meter& meter) {
    while (list_priced_free() > 0) {
      reach.reset(false);
      const double farthest = search(reach);
      lower_prices(farthest);
      lists.lower_bounds(farthest);
      // Every path of the search's forest is tight now, so any that do not meet can all be used.
      std::fill_n(is_claimed_, state_.rows, false);
      for (std::int32_t at = 0; at < count_; ++at) {
        if (claim_path(priced_free_[at])) shift_along_path(priced_free_[at]);
      }
      meter.spend(state_.cols * std::int64_t{tuning::offer_work});
    }
  }

 private:
  std::int32_t list_priced_free() {
    count_ = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      if (state_.row_of_col[col] == unmatched && state_.v[col] < 0) priced_free_[count_++] = col;
    }
    return count_;
  }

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
