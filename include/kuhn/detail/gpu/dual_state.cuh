// The state that a group works on: a matching, its duals, and what bids and searches note down.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/gpu/rows/chunk.cuh>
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
  /// The length of the row's path.
  double distance;
  /// The row's cheapest free column, and its cost plus its price, as last seen.
  double exit_cost;
  std::int32_t exit_col;
  /// The column that the row would move to, or `unmatched`.
  std::int32_t next_col;
  /// Names the tree that the row's path belongs to.
  std::int32_t root;
  row_mark mark;
};

/// A column that a search offers: its holder's distance, and that plus its price.
struct alignas(16) offer {
  double distance;
  double price;
};

inline constexpr std::uint32_t unclaimed = ~0U;

struct alignas(16) col_note {
  /// In a search from rows to columns: the column's distance, and the row before the column.
  double distance;
  std::int32_t previous_row;
  /// The lowest key among the rows that want the column: no thread order can change that.
  std::uint32_t claim;
};

/// Between searches the duals are feasible, free rows' included, and every pair is tight. While a
/// warp or block bids, they are out of date.
struct dual_state : matching {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  double limit = infinity;

  col_note* col_notes;
  row_note* note;
  offer* offers;
  /// The columns or rows on offer, padded to whole chunks.
  std::int32_t* offered;

  KUHN_EITHER_SIDE
  template <class RowArena, class ColArena>
  KUHN_HOST_DEVICE KUHN_INLINE constexpr dual_state(RowArena& for_rows, ColArena& for_cols,
                                                    std::int32_t most_rows, std::int32_t most_cols)
      : matching{for_rows.template take<std::int32_t>(most_rows),
                 for_cols.template take<std::int32_t>(most_cols),
                 for_rows.template take<double>(most_rows),
                 for_cols.template take<double>(most_cols)},
        col_notes(for_cols.template take<col_note>(most_cols)),
        note(for_rows.template take<row_note>(most_rows)),
        offers(for_rows.template take<offer>(most_rows)),
        offered(for_rows.template take<std::int32_t>(padded(most_rows))) {}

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

  /// Gives `col` to `row`, and frees `holder`, which had it, unless that is `unmatched`.
  KUHN_DEVICE void replace(std::int32_t holder, std::int32_t row, std::int32_t col) const {
    row_of_col[col] = row;
    col_of_row[row] = col;
    if (holder != unmatched) col_of_row[holder] = unmatched;
  }
};

/// Calls `visit(row)` for this thread's share of `count` rows.
template <class Group, class Visitor>
KUHN_DEVICE void for_each_own(const Group& group, std::int32_t count, Visitor visit) {
  KUHN_ROLLED
  for (std::int32_t at = group.rank(); at < count; at += group.size()) visit(at);
}

/// Calls `record(row, position)` for the rows that are `wanted`, numbered in ascending order, and
/// returns their count. A barrier must follow.
template <class Group, class Predicate, class Record>
KUHN_DEVICE std::int32_t select_rows(Group& group, const dual_state& state, Predicate wanted,
                                     Record record) {
  std::int32_t count = 0;
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row - group.rank() < state.rows; row += group.size()) {
    const bool is_wanted = row < state.rows && wanted(row);
    const std::int32_t position = group.exclusive_sum(is_wanted, count, state.rows);
    if (is_wanted) record(row, position);
  }
  // A multi-block group on a card has a thread for each row, and numbers them at one barrier.
  KUHN_COUNT(grid_barriers, Group::is_multi_block && group.rank() == 0);
  return count;
}

/// Ends at a barrier.
template <class Group, class Predicate>
KUHN_DEVICE std::int32_t count_where(Group& group, std::int32_t count, Predicate is_counted,
                                     call_site site = {}) {
  std::int32_t own = 0;
  for_each_own(group, count, [&](std::int32_t at) { own += is_counted(at) ? 1 : 0; });
  return group.sync_and_sum(own, count, site);
}

/// The largest of `count` values, or minus infinity. Ends at a barrier.
template <class Group, class Value>
KUHN_DEVICE double largest_over(Group& group, std::int32_t count, Value value,
                                call_site site = {}) {
  double largest = -infinity;
  for_each_own(group, count, [&](std::int32_t at) {
    const double own = value(at);
    if (is_below(largest, own)) largest = own;
  });
  return group.sync_and_max(largest, count, site);
}

/// Gives `col` to the row before it, that row's old column to the row before that, and so on.
/// Returns the column that this leaves with no row, if any, whose own entry is left as it was.
KUHN_DEVICE std::int32_t follow_previous_rows(const dual_state& state, std::int32_t col) {
  KUHN_ROLLED
  while (col != unmatched && state.col_notes[col].previous_row != unmatched) {
    const std::int32_t row = state.col_notes[col].previous_row;
    const std::int32_t left = state.col_of_row[row];
    state.replace(unmatched, row, col);
    col = left;
  }
  return col;
}

}  // namespace kuhn::detail::gpu
