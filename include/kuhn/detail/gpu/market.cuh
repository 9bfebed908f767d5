// The state that a team works on: a matching, its duals, and what bids and searches note down.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/arena.hpp>
#include <kuhn/detail/gpu/warp.cuh>
#include <kuhn/detail/problem.hpp>

namespace kuhn::detail::gpu {

using device_arena = arena<16>;

enum class row_mark : std::uint8_t {
  none,
  queued,   ///< Its column has yet to be offered at its present distance.
  dropped,  ///< Unmatched for good.
};

inline constexpr std::uint32_t unclaimed = ~0U;

/// Between steps the duals are feasible, free rows' included, and every pair is tight.
struct market : matching {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  double limit = infinity;

  /// For each column, the lowest key among the rows that want it: no thread order can change that.
  std::uint32_t* claim;
  row_mark* mark;
  /// The column that each row would move to, or `unmatched`.
  std::int32_t* next_col;
  /// A bidder's margin, or in a search the length of the row's path.
  double* distance;
  /// Each row's cheapest free column and its cost, as last seen.
  std::int32_t* exit_col;
  double* exit_cost;
  /// The rows of a scan, or the columns that a search offers, with the following two.
  std::int32_t* list;
  double* listed_price;
  double* listed_distance;

  KUHN_HOST_DEVICE KUHN_INLINE market(device_arena& memory, std::int32_t most_rows,
                                      std::int32_t most_cols)
      : matching{memory.take<std::int32_t>(most_rows), memory.take<std::int32_t>(most_cols),
                 memory.take<double>(most_rows), memory.take<double>(most_cols)},
        claim(memory.take<std::uint32_t>(most_cols)),
        mark(memory.take<row_mark>(most_rows)),
        next_col(memory.take<std::int32_t>(most_rows)),
        distance(memory.take<double>(most_rows)),
        exit_col(memory.take<std::int32_t>(most_rows)),
        exit_cost(memory.take<double>(most_rows)),
        list(memory.take<std::int32_t>(most_rows)),
        listed_price(memory.take<double>(most_rows)),
        listed_distance(memory.take<double>(most_rows)) {}

  KUHN_DEVICE bool is_free(std::int32_t row) const {
    return col_of_row[row] == unmatched && mark[row] != row_mark::dropped;
  }

  KUHN_DEVICE void drop(std::int32_t row) const {
    col_of_row[row] = unmatched;
    mark[row] = row_mark::dropped;
    u[row] = limit;
  }

  /// Gives `col` to `row`. Returns the row that had it, whose own entry is left as it was.
  KUHN_DEVICE std::int32_t take(std::int32_t row, std::int32_t col) const {
    const std::int32_t evicted = row_of_col[col];
    row_of_col[col] = row;
    col_of_row[row] = col;
    return evicted;
  }
};

/// Calls `visit(row)` for this thread's share of `count` rows.
template <class Team, class Visitor>
KUHN_DEVICE void for_each_own(const Team& team, std::int32_t count, Visitor visit) {
#pragma unroll 1
  for (std::int32_t at = team.rank(); at < count; at += team.size()) visit(at);
}

/// Calls `note(row, position)` for the rows that are `wanted`, numbered in ascending order, and
/// returns their count after a barrier.
template <class Team, class Predicate, class Note>
KUHN_DEVICE std::int32_t select_rows(Team& team, const market& state, Predicate wanted, Note note) {
  std::int32_t count = 0;
#pragma unroll 1
  for (std::int32_t row = team.rank(); row - team.rank() < state.rows; row += team.size()) {
    const bool is_wanted = row < state.rows && wanted(row);
    const std::int32_t position = team.count_before(is_wanted, count);
    if (is_wanted) note(row, position);
  }
  team.sync();
  return count;
}

template <class Team, class Predicate>
KUHN_DEVICE std::int32_t list_rows(Team& team, const market& state, Predicate wanted) {
  return select_rows(team, state, wanted,
                     [&](std::int32_t row, std::int32_t position) { state.list[position] = row; });
}

/// Also clears the claims: every column that had one is held by now.
template <class Team>
KUHN_DEVICE std::int32_t list_free_rows(Team& team, const market& state) {
  return list_rows(team, state, [&](std::int32_t row) {
    if (state.col_of_row[row] != unmatched) state.claim[state.col_of_row[row]] = unclaimed;
    return state.is_free(row);
  });
}

/// The part of a `Pass` that takes the listed rows over all columns.
struct listed_rows {
  const market& state;
  std::int32_t row_count;
  std::int32_t col_count;

  KUHN_DEVICE std::int32_t row(std::int32_t at) const { return state.list[at]; }
  KUHN_DEVICE static std::int32_t col(std::int32_t at) { return at; }
};

}  // namespace kuhn::detail::gpu
