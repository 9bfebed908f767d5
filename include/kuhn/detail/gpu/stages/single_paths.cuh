// Shortest augmenting paths for one free row at a time, by Dijkstra's method, with a thread for
// each column. A step takes one barrier and little code, so this is the quickest way to place a few
// rows with short paths.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/solver_state.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

template <class Group, class Source>
class single_path {
  using Line = typename Source::line_type;
  /// A column's rank is its number if it is free, and otherwise this and its holder. So among
  /// equally near columns, a free one ends the search.
  static constexpr std::uint32_t held_rank = 1U << 31;

 public:
  KUHN_DEVICE single_path(Group& group, const solver_state<Line>& state, const Source& lines)
      : group_(group), state_(state), lines_(lines) {}

  /// Matches or drops `free_row`, and returns the path's length. If that is infinite, nothing has
  /// changed. Adds its steps to `steps`.
  KUHN_DEVICE double add_row(std::int32_t free_row, std::int32_t& steps) {
    ranked_key nearest{0, held_rank | free_row};
    // The best row so far to give up at the limit, and the length of the path that ends so.
    std::int32_t quitter = unmatched;
    double quitting = infinity;
    KUHN_ROLLED
    do {
      KUHN_COUNT(path_steps, group_.rank() == 0);
      ++steps;
      const auto row = static_cast<std::int32_t>(nearest.rank ^ held_rank);
      const auto reached = bit_cast<double>(nearest.key);
      if (!is_plus_infinity(state_.limit)) {
        const double length = larger(reached, reached + (state_.limit - state_.u[row]));
        quitter = is_smaller(length, quitting) ? row : quitter;
        quitting = is_smaller(length, quitting) ? length : quitting;
      }
      nearest = group_.sync_and_least(extend(row, reached, row == free_row), state_.cols);
    } while (nearest.rank >= held_rank && nearest.key < bit_cast<std::uint64_t>(quitting));

    const bool quits = nearest.key >= bit_cast<std::uint64_t>(quitting);
    const double length = quits ? quitting : bit_cast<double>(nearest.key);
    if (is_plus_infinity(length)) return length;
    raise_prices(length);
    group_.sync();
    if (group_.rank() == 0) {
      state_.u[free_row] += length;
      augment(quits ? quitter : unmatched, static_cast<std::int32_t>(nearest.rank));
    }
    group_.sync();
    return length;
  }

 private:
  /// Offers each column the way through `row`, and returns this thread's nearest. A column whose
  /// holder has been reached keeps its distance with the sign set, which sorts it after all others.
  KUHN_DEVICE ranked_key extend(std::int32_t row, double reached, bool is_first) const {
    KUHN_COUNT(costs_read, group_.rank() == 0 ? state_.cols : 0);
    ranked_key nearest;
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      const double u = state_.u[row];
      const double v = state_.v[col];
      const std::int32_t holder = state_.row_of_col[col];
      double distance = is_first ? infinity : state_.col_notes[col].distance;
      const Line cost = lines_.at(row, col);
      const double offset = reached - u;
      if (holder == row) distance = negated(distance);
      // No step may count as negative, or rounding could undo an earlier one.
      const double through = larger(reached, add_wide(cost, negated(v)) + offset);
      if (is_smaller(through, distance)) {
        distance = through;
        state_.col_notes[col].previous_row = row;
      }
      state_.col_notes[col].distance = distance;
      nearest.merge({bit_cast<std::uint64_t>(distance),
                     holder == unmatched ? static_cast<std::uint32_t>(col) : held_rank | holder});
    });
    return nearest;
  }

  KUHN_DEVICE void raise_prices(double length) const {
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      const double distance = state_.col_notes[col].distance;
      if (!is_smaller(distance, 0)) return;
      const double rise = length + distance;
      state_.v[col] -= rise;
      state_.u[state_.row_of_col[col]] += rise;
    });
  }

  /// From the path's end: the column of `quitter` if there is one, and otherwise the free `col`.
  KUHN_DEVICE void augment(std::int32_t quitter, std::int32_t col) const {
    if (quitter != unmatched) {
      col = state_.col_of_row[quitter];
      state_.drop(quitter);
    }
    follow_previous_rows(state_, col);
  }

  Group& group_;
  const solver_state<Line>& state_;
  const Source& lines_;
};

/// Places free rows one by one, for as long as that looks quicker than searches for all at once,
/// each of which places about half. Returns whether any is left. Raises `peak` to the longest path.
template <class Group, class Source, class Line>
KUHN_DEVICE bool run_single_paths(Group& group, const solver_state<Line>& state,
                                  const Source& lines, const work_budgets& allowed, double& peak) {
  std::int32_t* const free_rows = state.queue.rows();
  const std::int32_t count = select_rows(
      group, state, [&](std::int32_t row) { return state.is_free(row); },
      [&](std::int32_t row, std::int32_t at) { free_rows[at] = row; });
  group.sync();
  single_path<Group, Source> path(group, state, lines);
  // The pace is judged as if there had been one short path already.
  std::int32_t steps = overhead_steps;
  KUHN_ROLLED
  for (std::int32_t done = 0; done < count; ++done) {
    const std::int32_t left = count - done;
    const std::int64_t budget = std::int64_t{allowed.steps_per_search} * (floor_log2(left) + 1);
    if (std::int64_t{steps} * left > budget * (done + 1)) return true;
    const double length = path.add_row(free_rows[done], steps);
    if (is_plus_infinity(length)) return true;
    peak = larger(length, peak);
  }
  return false;
}

}  // namespace kuhn::detail::gpu
