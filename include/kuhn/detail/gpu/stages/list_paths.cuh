// The search of paths.cuh, on candidate lists, by policy iteration. In a round each row picks the
// best next column in its list. Then the paths that those choices form are summed by pointer
// jumping, since near an optimum they run to hundreds of steps.
//
// A row whose distance passes its bound gets a new list, at the prices that the search would leave,
// so the paths are those of the whole matrix.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/gpu/list_state.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>

namespace kuhn::detail::gpu {

template <class Problem>
class list_search {
 public:
  KUHN_DEVICE explicit list_search(list_state<Problem>& all) : all_(all), state_(all.state) {}

  /// One search. It places no row if one has no path, which makes its length infinite, or if lists
  /// do not suit these costs.
  KUHN_DEVICE search_progress run() {
    const std::int32_t free_rows = start();
    const double length = find_paths();
    return {{free_rows, length < overflow_threshold ? augment(length) : 0}, rounds_, length};
  }

 private:
  /// Starts each row on its dummy column at the limit. Returns how many rows are free.
  KUHN_DEVICE std::int32_t start() {
    for_each_own(all_.group, state_.cols, [&](std::int32_t col) {
      const std::int32_t row = state_.row_of_col[col];
      const double distance = row == unmatched ? 0 : dummy_column(row);
      all_.trial_v[col] = state_.v[col];
      all_.labels[col] = distance - state_.v[col];
      segments(0)[col] = segments(1)[col] = {distance, col, true};
    });
    std::int32_t free_rows = 0;
    for_each_own(all_.group, state_.rows, [&](std::int32_t row) {
      all_.steps[row] = {dummy_column(row), unmatched, unmatched, false};
      free_rows += state_.is_free(row) ? 1 : 0;
    });
    return all_.group.sync_and_sum(free_rows);
  }

  /// Returns the distance of the farthest free row, or NaN if lists do not suit these costs.
  KUHN_DEVICE double find_paths() {
    KUHN_COUNT(searches, all_.group.rank() == 0);
    // Far more than any search has needed: it only makes sure that rounding cannot keep one going.
    const std::int32_t last_round = 4 * state_.rows + 1024;
    bool has_new_lists = false;
    for (bool has_trials = false; rounds_ < last_round;) {
      const progress made = choose_steps();
      if (made.nearest_change <= made.length && made.nearest_change < infinity) {
        has_new_lists = false;
        if (!sum_paths()) return not_a_number;
        continue;
      }
      if (has_new_lists) return made.length;
      const std::int32_t doubtful = queue_doubtful_rows(made.length, has_trials);
      if (doubtful == 0) return made.length;
      all_.refresh(doubtful, all_.trial_v, 0);
      all_.group.sync();
      has_new_lists = has_trials = true;
    }
    return not_a_number;
  }

  /// Raises the prices by up to `length`, and takes one path from each tree. Returns their number.
  KUHN_DEVICE std::int32_t augment(double length) {
    for_each_own(all_.group, state_.rows, [&](std::int32_t row) {
      state_.note[row].root = no_path;
      if (all_.is_dropped(row)) return;
      raise_price(state_, row, length);
      if (!state_.is_free(row)) return;
      const std::int32_t col = all_.steps[row].col;
      claim_root(state_, row, col == unmatched ? unmatched : segments(passes_)[col].end);
    });
    all_.group.sync();
    std::int32_t placed = 0;
    for_each_own(all_.group, state_.rows, [&](std::int32_t row) {
      if (!wins_root(state_, row)) return;
      ++placed;
      for (; row != unmatched && all_.steps[row].col != unmatched; row = all_.steps[row].holder) {
        state_.take(row, all_.steps[row].col);
      }
      if (row != unmatched) state_.drop(row);
    });
    return all_.group.sync_and_sum(placed);
  }

  struct progress {
    double length = 0;
    double nearest_change = infinity;

    KUHN_DEVICE void merge(const progress& other) {
      length = greater(other.length, length);
      nearest_change = lesser(other.nearest_change, nearest_change);
    }
  };

  KUHN_DEVICE path_segment* segments(std::uint32_t pass) const {
    return all_.segments + pass % 2 * state_.cols;
  }

  KUHN_DEVICE double dummy_column(std::int32_t row) const {
    return greater(state_.limit - state_.u[row], 0.0);
  }

  /// A gain must outweigh the rounding in a path's sum, or it could close a cycle.
  KUHN_DEVICE static bool is_shorter(double length, double than) {
    const bool is_exact = std::is_integral_v<typename Problem::value_type> && than < 0x1p52;
    return length < (is_exact ? than : than * (1 - 0x1p-48));
  }

  /// Leaves each held column's first segment beside the whole ones.
  KUHN_DEVICE progress choose_steps() {
    KUHN_COUNT(search_rounds, all_.group.rank() == 0);
    ++rounds_;
    const path_segment* const whole = segments(passes_);
    progress own;
    const auto add = [&](lowest<double>& cheapest, double cost, std::int32_t row,
                         std::int32_t col) {
      const double value = cost + all_.labels[col];
      if (value > cheapest.best || col == state_.col_of_row[row]) return;
      cheapest.merge({value, tie_rank(row, col)});
    };
    const auto choose = [&](const lowest<double>& cheapest, std::int32_t row) {
      if (all_.is_dropped(row)) return;
      step& next = all_.steps[row];
      double distance = next.slack + (next.col == unmatched ? 0 : whole[next.col].length);
      if (cheapest.best < infinity) {
        const std::int32_t col = col_of_rank(row, cheapest.rank);
        const double slack =
            greater(all_.lists.cost(row, col) - state_.v[col] - state_.u[row], 0.0);
        if (is_shorter(slack + whole[col].length, distance)) {
          next = {slack, col, state_.row_of_col[col], next.is_on_trial};
          distance = slack + whole[col].length;
          own.nearest_change = lesser(distance, own.nearest_change);
        }
      }
      state_.note[row].distance = distance;
      const std::int32_t held = state_.col_of_row[row];
      if (held == unmatched) {
        own.length = greater(distance, own.length);
      } else {
        const bool gives_up = next.col == unmatched;
        segments(passes_ + 1)[held] = {next.slack, gives_up ? held : next.col, gives_up};
      }
    };
    all_.template reduce_all_lists<lowest<double>>(add, choose);
    return all_.group.reduce(own);
  }

  /// Joins segments until each reaches its root. Returns false if they never would.
  KUHN_DEVICE bool sum_paths() {
    constexpr std::int32_t joined = joined_segments;
    ++passes_;
    for (std::int64_t reach = 1; reach <= state_.cols + 1; reach *= joined) {
      KUHN_COUNT(jumps, all_.group.rank() == 0);
      const path_segment* const before = segments(passes_);
      path_segment* const after = segments(++passes_);
      std::int32_t unfinished = 0;
      for_each_own(all_.group, state_.cols, [&](std::int32_t col) {
        path_segment path = before[col];
        KUHN_ROLLED
        for (std::int32_t count = 1; count < joined && !path.is_whole; ++count) {
          const path_segment rest = before[path.end];
          path = {path.length + rest.length, rest.end, rest.is_whole};
        }
        after[col] = path;
        all_.labels[col] = path.length - state_.v[col];
        unfinished += path.is_whole ? 0 : 1;
      });
      if (all_.group.sync_and_sum(unfinished) == 0) return true;
    }
    return false;
  }

  /// Those that might do better on a column that is not in their list.
  KUHN_DEVICE std::int32_t queue_doubtful_rows(double length, bool has_trials) {
    double fall = 0;
    for_each_own(all_.group, state_.cols, [&](std::int32_t col) {
      const double v = state_.v[col] - lesser(segments(passes_)[col].length, length);
      if (v > all_.trial_v[col]) fall = greater(v - all_.trial_v[col], fall);
      all_.trial_v[col] = v;
    });
    if (has_trials) fall = all_.group.sync_and_max(fall);
    for_each_own(all_.group, state_.rows, [&](std::int32_t row) {
      if (all_.is_dropped(row)) return;
      double& bound = all_.lists.bounds[row];
      if (all_.steps[row].is_on_trial) bound = fall < infinity ? bound - fall : -infinity;
      if (state_.u[row] + lesser(state_.note[row].distance, length) <= bound) return;
      all_.steps[row].is_on_trial = true;
      all_.state.queue.push(row);
    });
    return all_.close_queue();
  }

  list_state<Problem>& all_;
  const dual_state& state_;
  std::uint32_t passes_ = 0;
  std::int32_t rounds_ = 0;
};

}  // namespace kuhn::detail::gpu
