// Shortest augmenting paths for all free rows at once.
//
// A search runs backwards: a row's distance is the least slack on its way to any free column, or to
// a row that gives up at the limit. Raising each price by that distance keeps the duals feasible,
// leaves free columns at zero, and makes every row's path tight. The paths form a forest, and one
// for each root is taken. Only held columns are ever offered, so a round reads at most rows^2
// costs.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/rows/row_reduce.cuh>

namespace kuhn::detail::gpu {

/// Finds the listed rows' cheapest free columns. Only a multi-block group gives those a price.
template <class Line, bool HasPrices>
struct exit_pass : listed_rows {
  using value_type = std::conditional_t<HasPrices, double, Line>;
  using result = lowest<value_type>;

  KUHN_DEVICE void add(result& cheapest, Line cost, std::int32_t row, std::int32_t col,
                       bool /*is_new*/) const {
    const bool is_free = state.row_of_col[col] == unmatched;
    value_type value = cost;
    if constexpr (HasPrices) value = ieee::to_double(cost) - state.v[col];
    cheapest.merge({is_free ? value : static_cast<value_type>(infinity), tie_rank(row, col)});
  }
  KUHN_DEVICE void finish(const result& cheapest, std::int32_t row) const {
    const double cost = ieee::to_double(cheapest.best);
    state.note[row].exit_cost = cost;
    state.note[row].exit_col = cost < state.limit ? cheapest.col(row) : unmatched;
  }
};

/// Offers the listed columns to every row.
struct offer_pass {
  using result = lowest<double>;
  const dual_state& state;
  std::int32_t row_count;
  std::int32_t col_count;
  double farthest_free_row = 0;

  KUHN_DEVICE static std::int32_t row(std::int32_t at) { return at; }
  KUHN_DEVICE std::int32_t col(std::int32_t at) const { return state.list[at].index; }

  template <class Line>
  KUHN_DEVICE void add(result& cheapest, Line cost, std::int32_t /*row*/, std::int32_t at,
                       bool /*is_new*/) const {
    const double value = ieee::to_double(cost) + state.list[at].price;
    if (value < cheapest.best) cheapest = {value, static_cast<std::uint32_t>(at)};
  }
  KUHN_DEVICE void finish(const result& cheapest, std::int32_t row) {
    if (cheapest.best < infinity) shorten(cheapest, row);
    if (!state.is_free(row)) return;
    farthest_free_row = greater(state.note[row].distance, farthest_free_row);
  }

  KUHN_DEVICE void shorten(const result& cheapest, std::int32_t row) const {
    // No step may count as negative, or rounding could close a cycle.
    const double through =
        greater(cheapest.best - state.u[row], state.note[cheapest.rank].listed_distance);
    if (!(through < state.note[row].distance)) return;
    state.note[row].distance = through;
    state.note[row].next_col = state.list[cheapest.rank].index;
    if (state.col_of_row[row] != unmatched) state.note[row].mark = row_mark::queued;
  }
};

/// A column that is still free is still the cheapest, since free columns only get fewer.
template <class Group, class Source>
KUHN_DEVICE void find_exits(Group& group, const dual_state& state, const Source& lines,
                            bool is_first) {
  const std::int32_t stale = list_rows(group, state, [&](std::int32_t row) {
    if (state.note[row].mark == row_mark::dropped) return false;
    if (is_first) return true;
    return state.note[row].exit_col != unmatched &&
           state.row_of_col[state.note[row].exit_col] != unmatched;
  });
  exit_pass<typename Source::line_type, Group::is_multi_block> pass{{state, stale, state.cols}};
  row_reduce(group, lines, pass);
  group.sync();
}

/// The group's largest `value(row)`, or minus infinity.
template <class Group, class Value>
KUHN_DEVICE double largest_over_rows(Group& group, const dual_state& state, Value value) {
  double largest = -infinity;
  for_each_own(group, state.rows,
               [&](std::int32_t row) { largest = greater(value(row), largest); });
  return group.sync_and_max(largest);
}

/// The largest magnitude among the rows' duals and finite distances.
template <class Group>
KUHN_DEVICE double largest_finite_state(Group& group, const dual_state& state) {
  return largest_over_rows(group, state, [&](std::int32_t row) {
    const double distance = state.note[row].distance;
    return greater(::fabs(state.u[row]), distance < infinity ? distance : 0);
  });
}

/// Starts each row on its direct dummy column. Returns a distance that no free row's will exceed.
template <class Group>
KUHN_DEVICE double start_paths(Group& group, const dual_state& state) {
  return largest_over_rows(group, state, [&](std::int32_t row) {
    if (state.note[row].mark == row_mark::dropped) {
      state.note[row].distance = 0;
      return -infinity;
    }
    const bool has_exit =
        state.note[row].exit_col != unmatched && state.note[row].exit_cost < state.limit;
    const bool is_free = state.col_of_row[row] == unmatched;
    state.note[row].distance =
        greater((has_exit ? state.note[row].exit_cost : state.limit) - state.u[row], 0.0);
    state.note[row].next_col = has_exit ? state.note[row].exit_col : unmatched;
    state.note[row].mark = is_free ? row_mark::none : row_mark::queued;
    return is_free ? state.note[row].distance : -infinity;
  });
}

/// Makes exact the distances of the free rows and of all nearer ones. Offering every improved
/// column at once (Bellman-Ford) takes few rounds; once that has used `eager_offers`, going nearest
/// first (Dijkstra) bounds the rest of the work. Each round is taken from `work_budget`.
template <class Group, class Source>
KUHN_DEVICE void shorten_paths(Group& group, const dual_state& state, const Source& lines,
                               double bound, std::int32_t eager_offers, std::int32_t& work_budget) {
  for (;; work_budget -= work_budget > 0 ? 1 : 0) {
    double reach = infinity;
    if (eager_offers <= 0) {
      reach = -largest_over_rows(group, state, [&](std::int32_t row) {
        return state.note[row].mark == row_mark::queued ? -state.note[row].distance : -infinity;
      });
    }
    const std::int32_t offers = select_rows(
        group, state,
        [&](std::int32_t row) {
          const double distance = state.note[row].distance;
          return state.note[row].mark == row_mark::queued && distance < bound && distance <= reach;
        },
        [&](std::int32_t row, std::int32_t position) {
          const std::int32_t col = state.col_of_row[row];
          state.note[row].mark = row_mark::none;
          state.list[position].index = col;
          state.list[position].price = state.note[row].distance - state.v[col];
          state.note[position].listed_distance = state.note[row].distance;
        });
    if (offers == 0) return;
    eager_offers -= offers;
    offer_pass pass{state, state.rows, offers};
    row_reduce(group, lines, pass);
    bound = group.sync_and_max(pass.farthest_free_row);
  }
}

/// The column that stands for the tree of a free row's path: the free one at its end, or that of
/// the row which gives up. It is `unmatched` if the free row itself gives up.
KUHN_DEVICE std::int32_t root_of_path(const dual_state& state, std::int32_t row) {
  std::int32_t root = unmatched;
  while (row != unmatched && state.note[row].next_col != unmatched) {
    root = state.note[row].next_col;
    row = state.row_of_col[root];
  }
  return root;
}

inline constexpr std::int32_t no_path = -2;

KUHN_DEVICE void raise_price(const dual_state& state, std::int32_t row, double length) {
  const double rise = lesser(state.note[row].distance, length);
  state.u[row] += rise;
  if (state.col_of_row[row] != unmatched) state.v[state.col_of_row[row]] -= rise;
}

KUHN_DEVICE void claim_root(const dual_state& state, std::int32_t row, std::int32_t root) {
  state.note[row].root = root;
  if (root >= 0) atomicMin(state.claim + root, static_cast<std::uint32_t>(row));
}

KUHN_DEVICE bool has_won_root(const dual_state& state, std::int32_t row) {
  const std::int32_t root = state.note[row].root;
  return root >= 0 ? state.claim[root] == static_cast<std::uint32_t>(row) : root != no_path;
}

/// Raises the prices by up to `length`, and takes one path from each tree.
template <class Group>
KUHN_DEVICE void augment(Group& group, const dual_state& state, double length) {
  for_each_own(group, state.rows, [&](std::int32_t row) {
    raise_price(state, row, length);
    const bool has_path = state.is_free(row) && state.note[row].distance <= length;
    claim_root(state, row, has_path ? root_of_path(state, row) : no_path);
  });
  group.sync();
  for_each_own(group, state.rows, [&](std::int32_t row) {
    if (!has_won_root(state, row)) return;
    while (row != unmatched && state.note[row].next_col != unmatched) {
      row = state.take(row, state.note[row].next_col);
    }
    if (row != unmatched) state.drop(row);
  });
  group.sync();
}

/// Matches or drops every free row, of which there must be one. Each search settles at least one.
/// It gives up, as `cancelled`, after `work_budget` rounds, unless that is negative.
template <class Group, class Source>
KUHN_DEVICE attempt finish_by_paths(Group& group, dual_state& state, const Source& lines,
                                    bool may_drop_rows, std::int32_t eager_passes, double peak,
                                    std::int32_t work_budget = -1) {
  // A turned dual state's rows are the long side, of up to 2^30.
  const auto eager_offers = static_cast<std::int32_t>(
      lesser<std::int64_t>(std::int64_t{eager_passes} * state.rows, INT32_MAX));
  for (bool is_first = true;; is_first = false) {
    if (work_budget == 0) return {status::cancelled, peak};
    find_exits(group, state, lines, is_first);
    shorten_paths(group, state, lines, start_paths(group, state), eager_offers, work_budget);
    const double length = largest_over_rows(group, state, [&](std::int32_t row) {
      return state.is_free(row) && state.note[row].distance < infinity ? state.note[row].distance
                                                                       : -infinity;
    });
    if (length >= 0) {
      peak = greater(length, peak);
      augment(group, state, length);
      if (list_free_rows(group, state) == 0) return {status::optimal, peak};
      continue;
    }

    // No free row has a path, unless its length overflowed: the peak tells the caller which.
    const double largest = largest_finite_state(group, state);
    peak = greater(largest, peak);
    if (!may_drop_rows || state.limit < infinity || largest == infinity) {
      return {status::infeasible, peak};
    }
    // The matching cannot grow, and never shrinks. So whatever limit keeps the duals feasible picks
    // the cheapest of the largest matchings, and no forbidden pair is ever given a price.
    state.limit = largest_over_rows(group, state, [&](std::int32_t row) { return state.u[row]; });
    if (!(state.limit > -infinity)) return {status::infeasible, infinity};
  }
}

}  // namespace kuhn::detail::gpu
