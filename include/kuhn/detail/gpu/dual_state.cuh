// The state that a group works on: a matching, its duals, and what bids and searches note down.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/support/arena.hpp>

namespace kuhn::detail::gpu {

/// Of every array, temporary storage and tile: what the widest load needs.
inline constexpr std::int64_t device_alignment = 16;
using device_arena = arena<device_alignment>;

enum class row_mark : std::uint8_t {
  none,
  queued,   ///< Its column has yet to be offered at its present distance.
  dropped,  ///< Unmatched for good.
};

/// Records rather than an array for each member, since every pointer takes two registers.
struct row_note {
  /// A bidder's margin, or in a search the length of the row's path.
  double distance;
  /// The row's cheapest free column and its cost, as last seen.
  double exit_cost;
  std::int32_t exit_col;
  /// The column that the row would move to, or `unmatched`.
  std::int32_t next_col;
  /// Names the tree that the row's path belongs to.
  std::int32_t root;
  row_mark mark;
  /// The distance of the row whose column is at this position of the list.
  double listed_distance;
};

/// A row to scan, or a column that a search offers and what it charges for it.
struct alignas(16) list_entry {
  double price;
  std::int32_t index;
};

inline constexpr std::uint32_t unclaimed = ~0U;

/// Between steps the duals are feasible, free rows' included, and every pair is tight.
struct dual_state : matching {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  double limit = infinity;

  /// For each column, the lowest key among the rows that want it: no thread order can change that.
  std::uint32_t* claim;
  row_note* note;
  list_entry* list;

  KUHN_HOST_DEVICE KUHN_INLINE dual_state(device_arena& memory, std::int32_t most_rows,
                                          std::int32_t most_cols)
      : matching{memory.take<std::int32_t>(most_rows), memory.take<std::int32_t>(most_cols),
                 memory.take<double>(most_rows), memory.take<double>(most_cols)},
        claim(memory.take<std::uint32_t>(most_cols)),
        note(memory.take<row_note>(most_rows)),
        list(memory.take<list_entry>(most_rows)) {}

  KUHN_DEVICE bool is_free(std::int32_t row) const {
    return col_of_row[row] == unmatched && note[row].mark != row_mark::dropped;
  }

  KUHN_DEVICE void drop(std::int32_t row) const {
    col_of_row[row] = unmatched;
    note[row].mark = row_mark::dropped;
    u[row] = limit;
  }

  /// Gives `col` to `row`. Returns the row that had it, whose own entry is left as it was.
  KUHN_DEVICE std::int32_t take(std::int32_t row, std::int32_t col) const {
    const std::int32_t evicted = row_of_col[col];
    row_of_col[col] = row;
    col_of_row[row] = col;
    return evicted;
  }

  /// Raises the price of `col` by `bid`, and gives it to `row`. Returns the row that this frees.
  KUHN_DEVICE std::int32_t buy(std::int32_t row, std::int32_t col, double bid) const {
    v[col] -= bid;
    u[row] += bid;
    const std::int32_t evicted = take(row, col);
    if (evicted != unmatched) col_of_row[evicted] = unmatched;
    return evicted;
  }

  /// With the sides swapped, an unmatched column is a row that was dropped at a limit of 0.
  KUHN_DEVICE dual_state turned() const {
    dual_state other = *this;
    static_cast<matching&>(other) = {row_of_col, col_of_row, v, u};
    other.rows = cols;
    other.cols = rows;
    other.limit = 0;
    return other;
  }
};

/// Calls `visit(row)` for this thread's share of `count` rows.
template <class Group, class Visitor>
KUHN_DEVICE void for_each_own(const Group& group, std::int32_t count, Visitor visit) {
  KUHN_ROLLED
  for (std::int32_t at = group.rank(); at < count; at += group.size()) visit(at);
}

/// Calls `record(row, position)` for the rows that are `wanted`, numbered in ascending order, and
/// returns their count after a barrier.
template <class Group, class Predicate, class Record>
KUHN_DEVICE std::int32_t select_rows(Group& group, const dual_state& state, Predicate wanted,
                                     Record record, call_site site = {}) {
  std::int32_t count = 0;
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row - group.rank() < state.rows; row += group.size()) {
    const bool is_wanted = row < state.rows && wanted(row);
    const std::int32_t position = group.exclusive_sum(is_wanted, count);
    if (is_wanted) record(row, position);
  }
  // A multi-block group on a card has a thread for each row, and numbers them at one barrier.
  KUHN_COUNT(grid_barriers, Group::is_multi_block && group.rank() == 0);
  group.sync(site);
  return count;
}

template <class Group, class Predicate>
KUHN_DEVICE std::int32_t list_rows(Group& group, const dual_state& state, Predicate wanted,
                                   call_site site = {}) {
  const auto record = [&](std::int32_t row, std::int32_t position) {
    state.list[position].index = row;
  };
  return select_rows(group, state, wanted, record, site);
}

/// Also clears the claims: every column that had one is held by now.
template <class Group>
KUHN_DEVICE std::int32_t list_free_rows(Group& group, const dual_state& state) {
  return list_rows(group, state, [&](std::int32_t row) {
    if (state.col_of_row[row] != unmatched) state.claim[state.col_of_row[row]] = unclaimed;
    return state.is_free(row);
  });
}

/// The part of a `Pass` that takes the listed rows over all columns.
struct listed_rows {
  const dual_state& state;
  std::int32_t row_count;
  std::int32_t col_count;

  KUHN_DEVICE std::int32_t row(std::int32_t at) const { return state.list[at].index; }
  KUHN_DEVICE static std::int32_t col(std::int32_t at) { return at; }
};

}  // namespace kuhn::detail::gpu
