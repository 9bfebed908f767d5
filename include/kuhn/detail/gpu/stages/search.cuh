// A search that runs backwards, from the ends of the paths: a row's distance is the least slack on
// its way there. Only held columns are ever offered, so a round reads at most rows^2 costs.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/rows/row_reduce.cuh>
#include <kuhn/detail/gpu/solver_state.cuh>

namespace kuhn::detail::gpu {

/// The columns that a round offers. Ranks are positions in the list.
template <class Line>
struct offered_columns {
  const offer* list;
  std::int32_t count;

  KUHN_DEVICE std::int32_t col(std::int32_t at) const { return list[at].col; }
  KUHN_DEVICE Line low_price(std::int32_t at) const {
    if constexpr (is_filtered<Line>) {
      return list[at].low_price;
    } else {
      return list[at].price;
    }
  }
  KUHN_DEVICE void add(two_lowest<Line>& values, Line cost, std::int32_t /*row*/,
                       std::int32_t at) const {
    values.add_in_order({add_down(cost, low_price(at)), static_cast<std::uint32_t>(at)});
  }
};

/// Calls `settle(k)` for `best`, and for any other k below `count` whose `lower_bound(k)` could
/// still win. `settle` works out that column's exact value, and returns the one to beat. `second`
/// is the lowest of those bounds, so the others are tried only on a near tie.
template <class Line, class LowerBound, class Settle>
KUHN_DEVICE void settle_near_ties(std::int32_t best, Line second, std::int32_t count,
                                  LowerBound lower_bound, Settle settle) {
  KUHN_ROLLED
  for (std::int32_t at = best, next = 0;; at = next++) {
    const double value = settle(at);
    if constexpr (is_filtered<Line>) {
      const Line to_beat = round_up_to<Line>(value);
      if (!ieee::is_less(second, to_beat)) return;
      while (next < count && (next == best || !ieee::is_less(lower_bound(next), to_beat))) ++next;
    }
    if (!is_filtered<Line> || next >= count) return;
  }
}

/// Lets `row` go by way of the best of the offered columns, if that is shorter.
template <class Source, class Line>
KUHN_DEVICE void relax(const dual_state& state, const Source& lines,
                       const offered_columns<Line>& offered, const two_lowest<Line>& values,
                       std::int32_t row) {
  if (!is_finite(values.first.best)) return;
  row_note& own = state.note[row];
  const double u = state.u[row];
  const auto lower_bound = [&](std::int32_t at) {
    return add_down(lines.at(row, offered.col(at)), offered.low_price(at));
  };
  const auto settle = [&](std::int32_t at) {
    const offer& next = offered.list[at];
    double value;
    if constexpr (is_filtered<Line>) {
      value = ieee::to_double(lines.at(row, next.col)) + next.price;
    } else {
      value = values.first.best;
    }
    // No step may count as negative, or rounding could close a cycle.
    const double through = larger(state.note[at].listed_distance, value - u);
    if (!is_smaller(through, own.distance)) return own.distance + u;
    own.distance = through;
    own.next_col = next.col;
    if (state.col_of_row[row] != unmatched) own.mark = row_mark::queued;
    return value;
  };
  settle_near_ties(static_cast<std::int32_t>(values.first.rank), values.second, offered.count,
                   lower_bound, settle);
}

/// The group's largest `value(row)`, or minus infinity. Ends at a barrier.
template <class Group, class Value>
KUHN_DEVICE double largest_over_rows(Group& group, const dual_state& state, Value value,
                                     call_site site = {}) {
  double largest = -infinity;
  for_each_own(group, state.rows, [&](std::int32_t row) {
    const double own = value(row);
    if (is_below(largest, own)) largest = own;
  });
  return group.sync_and_max(largest, state.rows, site);
}

struct search_result {
  /// The largest `goal(row)` at the end.
  double goal;
  std::int32_t rounds;
};

/// `start(row)` gives a row its first distance, and queues it if it holds a column. The magnitude
/// of the largest `goal(row)` is an upper bound, below which all distances are made exact.
///
/// Offering every improved column at once (Bellman-Ford) takes few rounds. Once each has been
/// offered `eager_passes` times on average, going nearest first (Dijkstra) bounds the rest.
template <class Group, class Source, class Line, class Start, class Goal>
KUHN_DEVICE search_result search(Group& group, const solver_state<Line>& state, const Source& lines,
                                 std::int32_t eager_passes, Start start, Goal goal) {
  KUHN_COUNT(searches, group.rank() == 0);
  double largest_goal = largest_over_rows(group, state, [&](std::int32_t row) {
    start(row);
    return goal(row);
  });
  std::int64_t eager_offers = std::int64_t{eager_passes} * state.rows;
  KUHN_ROLLED
  for (std::int32_t rounds = 0;; ++rounds) {
    const double bound = magnitude_of(largest_goal);
    double reach = infinity;
    if (eager_offers <= 0) {
      reach = magnitude_of(largest_over_rows(group, state, [&](std::int32_t row) {
        return state.note[row].mark == row_mark::queued ? -state.note[row].distance : -infinity;
      }));
    }
    const auto is_offered = [&](std::int32_t row) {
      const row_note& own = state.note[row];
      return own.mark == row_mark::queued && is_smaller(own.distance, bound) &&
             !is_smaller(reach, own.distance);
    };
    const auto list_offer = [&](std::int32_t row, std::int32_t position) {
      const std::int32_t col = state.col_of_row[row];
      const double price = state.note[row].distance - state.v[col];
      state.note[row].mark = row_mark::none;
      state.list[position] = {price, col, is_filtered<Line> ? round_down<float>(price) : 0};
      state.note[position].listed_distance = state.note[row].distance;
    };
    const offered_columns<Line> offered{state.list,
                                        select_rows(group, state, is_offered, list_offer)};
    if (offered.count == 0) return {largest_goal, rounds};
    KUHN_COUNT(search_rounds, group.rank() == 0);
    eager_offers -= offered.count;

    double own_goal = -infinity;
    const auto finish = [&](const two_lowest<Line>& values, std::int32_t row) {
      relax(state, lines, offered, values, row);
      if (is_below(own_goal, goal(row))) own_goal = goal(row);
    };
    row_reduce(group, lines, all_rows{state.rows}, offered, state.partials, finish);
    largest_goal = group.sync_and_max(own_goal, state.rows);
  }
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

}  // namespace kuhn::detail::gpu
