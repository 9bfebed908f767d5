// Shortest augmenting paths for all free rows at once.
//
// A path ends at any free column, or at a row that gives up at the limit. Raising each price by its
// row's distance keeps the duals feasible, leaves free columns as they were, and makes every row's
// path tight. The paths form a forest, and one for each root is taken.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/search.cuh>

namespace kuhn::detail::gpu {

/// Notes each row's exit: its cheapest free column. One that is still free is still the cheapest,
/// since free columns only get fewer.
template <class Group, class Source, class Line>
KUHN_DEVICE void find_exits(Group& group, const solver_state<Line>& state, const Source& lines,
                            bool knows_exits) {
  if (!knows_exits) {
    for_each_own(group, state.cols, [&](std::int32_t col) {
      const bool is_free = state.row_of_col[col] == unmatched;
      state.price[col] =
          is_free ? round_down<Line>(negated(state.v[col])) : static_cast<Line>(infinity);
    });
  }
  const auto is_stale = [&](std::int32_t row) {
    const row_note& own = state.note[row];
    if (own.mark == row_mark::dropped) return false;
    return !knows_exits ||
           (own.exit_col != unmatched && state.row_of_col[own.exit_col] != unmatched);
  };
  std::int32_t* const stale = state.queue.rows();
  const std::int32_t count = select_rows(
      group, state, is_stale, [&](std::int32_t row, std::int32_t at) { stale[at] = row; });
  if (count == 0) return;
  group.sync();

  const all_columns<Line> columns{state.price, state.cols};
  const auto note_exit = [&](const row_minimum<Line>& found, std::int32_t row) {
    row_note& own = state.note[row];
    own.exit_cost = infinity;
    own.exit_col = unmatched;
    settle_near_ties(lines, columns, row, found, [&](std::int32_t col, Line cost) {
      const double value = add_wide(cost, negated(state.v[col]));
      if (is_below(value, own.exit_cost)) {
        own.exit_cost = value;
        own.exit_col = is_below(value, state.limit) ? col : unmatched;
      }
      return own.exit_cost;
    });
  };
  row_reduce(group, lines, listed_rows{stale, count}, columns, state.partials, note_exit);
  group.sync();
}

/// The largest magnitude among the rows' duals and finite distances.
template <class Group>
KUHN_DEVICE double largest_finite_state(Group& group, const dual_state& state) {
  return largest_over(group, state.rows, [&](std::int32_t row) {
    const double distance = state.note[row].distance;
    return greater(::fabs(state.u[row]), distance < infinity ? distance : 0);
  });
}

/// Starts a row's path at its exit, or at the limit if that is cheaper.
KUHN_DEVICE void start_path(const dual_state& state, std::int32_t row) {
  row_note& own = state.note[row];
  if (own.mark == row_mark::dropped) {
    own.distance = 0;
    own.next_col = unmatched;
    return;
  }
  const bool has_exit = own.exit_col != unmatched && is_below(own.exit_cost, state.limit);
  own.distance = larger(0, (has_exit ? own.exit_cost : state.limit) - state.u[row]);
  own.next_col = has_exit ? own.exit_col : unmatched;
  own.mark = state.col_of_row[row] == unmatched ? row_mark::none : row_mark::queued;
}

/// The column that stands for the tree of a free row's path: the free one at its end, or that of
/// the row which gives up. It is `unmatched` if the free row itself gives up.
KUHN_DEVICE std::int32_t root_of_path(const dual_state& state, std::int32_t row) {
  std::int32_t root = unmatched;
  KUHN_ROLLED
  while (row != unmatched && state.note[row].next_col != unmatched) {
    root = state.note[row].next_col;
    row = state.row_of_col[root];
  }
  return root;
}

inline constexpr std::int32_t no_path = -2;

KUHN_DEVICE void raise_price(const dual_state& state, std::int32_t row, double length) {
  const double distance = state.note[row].distance;
  const double rise = is_smaller(distance, length) ? distance : length;
  state.u[row] += rise;
  if (state.col_of_row[row] != unmatched) state.v[state.col_of_row[row]] -= rise;
}

KUHN_DEVICE void claim_root(const dual_state& state, std::int32_t row, std::int32_t root) {
  state.note[row].root = root;
  if (root >= 0) atomicMin(&state.col_notes[root].claim, static_cast<std::uint32_t>(row));
}

KUHN_DEVICE bool wins_root(const dual_state& state, std::int32_t row) {
  const std::int32_t root = state.note[row].root;
  return root >= 0 ? wins_claim(state, root, row) : root != no_path;
}

/// Moves `row` and the rows that it displaces along their path. Returns the last one if it has
/// nowhere to go, and otherwise `unmatched`.
template <class Line>
KUHN_DEVICE std::int32_t follow_path(const solver_state<Line>& state, std::int32_t row) {
  KUHN_ROLLED
  while (row != unmatched && state.note[row].next_col != unmatched) {
    const std::int32_t col = state.note[row].next_col;
    state.price[col] = static_cast<Line>(infinity);
    row = state.take(row, col);
  }
  return row;
}

struct augmented {
  std::int32_t free_before = 0;
  std::int32_t placed = 0;

  KUHN_DEVICE std::int32_t left() const { return free_before - placed; }
};

/// Raises the prices by up to `length`, and takes one path from each tree. Ends at a barrier.
template <class Group, class Line>
KUHN_DEVICE augmented augment(Group& group, const solver_state<Line>& state, double length) {
  std::int32_t free_rows = 0;
  for_each_own(group, state.rows, [&](std::int32_t row) {
    raise_price(state, row, length);
    free_rows += state.is_free(row) ? 1 : 0;
    const bool has_path = state.is_free(row) && !is_smaller(length, state.note[row].distance);
    claim_root(state, row, has_path ? root_of_path(state, row) : no_path);
  });
  free_rows = group.sync_and_sum(free_rows, state.rows);
  std::int32_t placed = 0;
  for_each_own(group, state.rows, [&](std::int32_t row) {
    if (!wins_root(state, row)) return;
    ++placed;
    const std::int32_t last = follow_path(state, row);
    if (last != unmatched) state.drop(last);
  });
  return {free_rows, group.sync_and_sum(placed, state.rows)};
}

/// What the latest search did.
struct search_progress : augmented {
  std::int32_t rounds = 0;
  double length = 0;
};

/// One search. It matches or drops at least one free row, unless none has a path.
template <class Group, class Source, class Line>
KUHN_DEVICE search_progress find_paths(Group& group, const solver_state<Line>& state,
                                       const Source& lines, std::int32_t eager_passes,
                                       bool knows_exits) {
  const auto free_distance = [&](std::int32_t row) {
    return state.is_free(row) ? state.note[row].distance : -infinity;
  };
  const auto note_offer = [&](std::int32_t row, std::int32_t position) {
    const std::int32_t col = state.col_of_row[row];
    const double price = state.note[row].distance - state.v[col];
    state.offers[position] = {state.note[row].distance, price};
    state.offered[position] = col;
    state.offered_prices[position] = round_down<Line>(price);
  };
  const auto relax_rows = [&](std::int32_t count) {
    const offered_columns<Line> offered{state.offered, state.offered_prices, count};
    double farthest = -infinity;
    const auto finish = [&](const row_minimum<Line>& found, std::int32_t row) {
      relax(state, lines, offered, found, row);
      if (is_below(farthest, free_distance(row))) farthest = free_distance(row);
    };
    row_reduce(group, lines, all_rows{state.rows}, offered, state.partials, finish);
    return farthest;
  };
  find_exits(group, state, lines, knows_exits);
  const double bound = largest_over(group, state.rows, [&](std::int32_t row) {
    start_path(state, row);
    return free_distance(row);
  });
  auto [length, rounds] = search(group, state, eager_passes, bound, false, note_offer, relax_rows);
  if (!is_smaller(length, infinity)) {
    length = largest_over(group, state.rows, [&](std::int32_t row) {
      return is_smaller(state.note[row].distance, infinity) ? free_distance(row) : -infinity;
    });
  }
  if (is_smaller(length, 0)) return {};
  return {augment(group, state, length), rounds, length};
}

}  // namespace kuhn::detail::gpu
