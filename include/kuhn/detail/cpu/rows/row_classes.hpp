// The problem as a square one whose rows have multiplicities:
//
// - equal rows form one class, named after its first row, which needs a column for each of them;
// - one more class, the dummy, takes the columns that are left over, at no cost;
// - a cost above the limit reads as the limit, so every row can be matched.
//
// While it is in use, `dual_state::row_of_col` names classes, and the rest of the matching is
// stale.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <kuhn/detail/cpu/rows/row_reduce.hpp>
#include <kuhn/detail/cpu/solve_context.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class row_classes {
 public:
  /// For each class: the columns that it still needs, and a value that none of its columns is
  /// below.
  std::int32_t* missing;
  double* u;

  KUHN_COLD row_classes(host_arena& memory, const solve_context<Line>& work)
      : missing(memory.take<std::int32_t>(work.state.rows + 1)),
        u(memory.take<double>(work.state.rows + 1)),
        work_(work),
        state_(work.state),
        dummy_line_(memory.take<Line>(state_.cols)) {}

  std::int32_t dummy() const { return state_.rows; }
  std::int32_t end() const { return state_.rows + 1; }

  /// Until the next call, unless the lines are stored.
  const Line* line(std::int32_t row) const {
    return row == dummy() ? dummy_line_ : work_.lines->line(row, work_.buffer);
  }
  double ceiling(std::int32_t row) const { return row == dummy() ? 0 : state_.limit; }

  /// How far a held column is from tight.
  double slack(std::int32_t col) const {
    const std::int32_t row = state_.row_of_col[col];
    return lesser<double>(cost(row, col), ceiling(row)) - state_.v[col] - u[row];
  }

  void release(std::int32_t col) {
    ++missing[state_.row_of_col[col]];
    state_.row_of_col[col] = unmatched;
  }

  /// From rows to classes.
  KUHN_NOINLINE void gather() {
    std::fill_n(dummy_line_, state_.cols, static_cast<Line>(infinity));
    std::fill_n(missing, end(), 0);
    missing[dummy()] = state_.cols - state_.rows;
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const std::int32_t col = state_.col_of_row[row];
      u[row] = state_.u[row];
      if (col != unmatched) state_.row_of_col[col] = state_.first_duplicate(row);
      missing[state_.first_duplicate(row)] += col == unmatched ? 1 : 0;
    }
    const double highest_v = *std::max_element(state_.v, state_.v + state_.cols);
    const auto lowest_value = KUHN_FOR_ACTIVE_ISA(lowest_value<Line>);
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      if (missing[row] == 0) continue;
      u[row] = lesser(lowest_value(line(row), state_.v, state_.cols, state_.distance),
                      state_.limit - highest_v);
      work_.meter.spend(state_.cols);
    }
    u[dummy()] = -highest_v;
  }

  /// For a search from the dropped rows alone, whose u is `limit`. Rows keep their own names, and
  /// those with no cost below `most` are left out.
  KUHN_COLD void gather_dropped(double limit, double most) {
    work_.lines->expect_all();
    std::fill_n(dummy_line_, state_.cols, static_cast<Line>(infinity));
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      const bool is_dropped = state_.col_of_row[row] == unmatched;
      missing[row] = is_dropped && work_.top2.best[row] < most ? 1 : 0;
      u[row] = is_dropped ? limit : state_.u[row];
    }
    missing[dummy()] = 0;
  }
  /// After that search, under the new limit.
  KUHN_COLD void scatter_dropped() {
    for (std::int32_t row = 0; row < state_.rows; ++row)
      state_.u[row] =
          state_.col_of_row[row] == unmatched && state_.limit < infinity ? state_.limit : u[row];
  }

  /// From classes back to rows. Returns how much it lowered every price.
  KUHN_NOINLINE double scatter() {
    // The dummy's columns and those of dropped rows are the cheapest, and must cost nothing.
    const double shift =
        work_.matches_all_cols() ? 0 : -*std::max_element(state_.v, state_.v + state_.cols);
    std::int32_t* const next_member = missing;
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      next_member[row] = row;
      state_.col_of_row[row] = unmatched;
      state_.u[row] = -infinity;
    }
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      const std::int32_t first = std::exchange(state_.row_of_col[col], unmatched);
      state_.mark_free(col);
      state_.v[col] += shift;
      if (first == unmatched) continue;
      if (first == dummy()) {
        state_.v[col] = 0;
        continue;
      }
      const std::int32_t row = next_member[first];
      if (state_.has_duplicate_rows) next_member[first] = state_.next_duplicate[row];
      const double paid = cost(row, col);
      if (paid < state_.limit) {
        state_.take(row, col);
        state_.u[row] = paid - state_.v[col];
      } else {
        state_.v[col] = 0;
        state_.u[row] = state_.limit;
      }
    }
    state_.list_free_rows();
    return shift;
  }

 private:
  Line cost(std::int32_t row, std::int32_t col) const {
    return row == dummy() ? dummy_line_[col] : work_.lines->cost(row, col);
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  /// Infinite, so that only the dummy's ceiling counts.
  Line* dummy_line_;
};

}  // namespace kuhn::detail::cpu
