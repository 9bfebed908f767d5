// The Hungarian method in phases: one search from all free rows moves the prices, and a maximum
// matching on the tight pairs then places many rows at once. Where many costs tie, a few phases
// place them all.
//
// Pairs may also count as tight within a tolerance, epsilon. Scaling that down, as Gabow and Tarjan
// do (1989), takes about the same number of passes over any matrix, of any size.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <kuhn/detail/core/epsilon_schedule.hpp>
#include <kuhn/detail/core/rounding_error.hpp>
#include <kuhn/detail/cpu/rows/candidate_lists.hpp>
#include <kuhn/detail/cpu/stages/cost_scales.hpp>
#include <kuhn/detail/cpu/stages/multi_source_search.hpp>
#include <kuhn/detail/cpu/stages/tight_matching.hpp>

namespace kuhn::detail::cpu {

/// Both calls take an exact state and leave one. They return false if no full matching exists.
template <class Line>
class phases {
 public:
  KUHN_COLD phases(host_arena& memory, const solve_context<Line>& work,
                   candidate_lists<Line>& lists, row_classes<Line>& classes,
                   multi_source_search<Line>& search)
      : work_(work),
        state_(work.state),
        lists_(lists),
        classes_(classes),
        search_(search),
        matching_(memory, work, classes_) {}

  /// Goes on while a phase places a good share of the rows, or places them for less than
  /// `search_work` each.
  KUHN_COLD bool run_exact(double search_work) {
    begin();
    // Searching past the nearest free column gives it a price, which it might be left with.
    const bool reaches_all = work_.matches_all_cols();
    bool is_feasible = true;
    for (std::int32_t left = matching_.extend(rounding_); left > 0 && has_headroom(state_);) {
      const std::int64_t start = work_.meter.spent();
      is_feasible = raise_prices(rounding_, reaches_all ? left : 1);
      if (!is_feasible) break;
      const std::int32_t before = std::exchange(left, matching_.extend(rounding_));
      const auto work = static_cast<double>(work_.meter.spent() - start);
      // A phase costs as much as two of the longest searches.
      if (!has_progressed(before, left + 2) && !(work < (before - left) * search_work)) break;
    }
    finish();
    return is_feasible;
  }

  /// Places every row, unless rounding or overflow gets in the way. `typical` is about how far the
  /// prices are from optimal ones, or 0 if that is not known.
  KUHN_COLD bool run_scaled(double typical) {
    begin();
    epsilon_schedule schedule(typical > 0 ? typical : typical_slack(), 0, state_.rows,
                              tuning::epsilon_factor);
    const auto epsilon = [&] { return greater(schedule.epsilon(), rounding_); };
    bool is_feasible = true;
    for (;;) {
      const bool is_last = !(schedule.epsilon() > rounding_);
      const std::int32_t tolerated = is_last ? 0 : tolerated_free(state_);
      std::int32_t left = matching_.extend(epsilon());
      for (std::int32_t before = INT32_MAX; left > tolerated && left < before;) {
        is_feasible = raise_prices(epsilon(), left);
        if (!is_feasible || !has_headroom(state_)) break;
        before = std::exchange(left, matching_.extend(epsilon()));
      }
      if (is_last || left > tolerated) break;
      // Scales at which no pair is loose are skipped.
      const double loosest = release_loose(infinity);
      while (schedule.fall() && schedule.epsilon() > greater(loosest, rounding_)) {
      }
      release_loose(epsilon());
    }
    finish();
    return is_feasible;
  }

 private:
  void begin() {
    work_.lines->expect_all();
    classes_.gather();
    note_magnitude();
  }

  void finish() {
    // A pair that is left a little loose has the error of larger duals.
    const double loosest = release_loose(2 * rounding_);
    state_.peak = greater(state_.peak, loosest * (4 / rounding_share));
    lists_.lower_bounds(greater(classes_.scatter(), 0.0) + loosest);
  }

  /// Sets `rounding_`, the slack that cannot be told from none.
  void note_magnitude() {
    double largest = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col)
      largest = greater(std::fabs(state_.v[col]), largest);
    for (std::int32_t row = 0; row < state_.rows; ++row) {
      if (state_.first_duplicate(row) == row)
        largest = greater(std::fabs(classes_.u[row]), largest);
    }
    state_.peak = greater(state_.peak, largest);
    // Integer costs have slacks that are multiples of a half.
    rounding_ =
        work_.task.is_integer && largest < exact_integers ? 0.125 : largest * rounding_share;
  }

  /// Frees the columns whose slack is above `most`. Returns the largest slack of the others.
  KUHN_NOINLINE double release_loose(double most) {
    double loosest = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      if (state_.row_of_col[col] == unmatched) continue;
      const double slack = classes_.slack(col);
      if (slack > most) {
        classes_.release(col);
      } else {
        loosest = greater(slack, loosest);
      }
    }
    work_.meter.spend(state_.cols * tuning::bid_work / 4);
    return loosest;
  }

  /// The median slack between the free rows and the free columns.
  KUHN_COLD double typical_slack() {
    double* const slacks = state_.distance;
    std::int32_t count = 0;
    std::int32_t row = 0;
    for (std::int32_t col = 0; col < state_.cols; ++col) {
      if (state_.row_of_col[col] != unmatched) continue;
      do {
        row = row + 1 == classes_.end() ? 0 : row + 1;
      } while (classes_.missing[row] == 0);
      state_.row_of_col[col] = row;
      slacks[count] = classes_.slack(col);
      state_.row_of_col[col] = unmatched;
      count += slacks[count] > 0 && slacks[count] < infinity ? 1 : 0;
    }
    return median_scale(slacks, count);
  }

  /// Returns false if it cannot reach `wanted` free columns.
  bool raise_prices(double epsilon, std::int32_t wanted) {
    const double length = search_.run(wanted, epsilon);
    if (length == infinity) return false;
    search_.raise_prices(length);
    note_magnitude();
    return true;
  }

  const solve_context<Line>& work_;
  dual_state& state_;
  candidate_lists<Line>& lists_;
  row_classes<Line>& classes_;
  multi_source_search<Line>& search_;
  tight_matching<Line> matching_;
  double rounding_ = 0;
};

}  // namespace kuhn::detail::cpu
