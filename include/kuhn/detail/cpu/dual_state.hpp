// The state that every host method works on: a matching, its duals, and the rows still to place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/core/rounding_error.hpp>
#include <kuhn/detail/support/arena.hpp>

namespace kuhn::detail::cpu {

using host_arena = arena<64>;

/// Per-column arrays are padded to whole vectors of any instruction set.
constexpr std::int32_t padded_length(std::int32_t cols) { return round_up(cols, 8); }

/// A column that a search has settled. While the search runs, its v is minus infinity.
struct settled_column {
  double distance;
  double v;
  std::int32_t col;
  std::int32_t row;
};

struct dual_state : matching {
  std::int32_t rows;
  std::int32_t cols;
  double limit = infinity;
  double bid_cap = 0;
  double peak = 0;
  /// A search gives up on a path this many times longer than `peak`: it must hold a big-M cost.
  double big_m_ratio = infinity;
  bool has_forbidden_row = false;
  bool has_duplicate_rows = false;

  std::uint32_t* free_col_bits;
  std::int32_t* free_rows;
  std::int32_t free_count = 0;
  /// If `has_duplicate_rows`: a ring of rows with the same costs, and the first of them.
  std::int32_t* next_duplicate;
  std::int32_t* duplicate_of;

  double* distance;
  /// The row from which each column was reached: a double, to fill the same lanes as a distance.
  double* predecessor;
  settled_column* settled;
  /// For rows that a search read together: at the first one's place in `settled`, their end.
  std::int32_t* batch_ends;

  dual_state(host_arena& memory, std::int32_t most_rows, std::int32_t most_cols)
      : matching{memory.take<std::int32_t>(most_rows),
                 memory.take<std::int32_t>(padded_length(most_cols)),
                 memory.take<double>(most_rows), memory.take<double>(padded_length(most_cols))},
        rows(most_rows),
        cols(most_cols),
        free_col_bits(memory.take<std::uint32_t>(divide_up(most_cols, 32))),
        free_rows(memory.take<std::int32_t>(most_rows + 1)),
        next_duplicate(memory.take<std::int32_t>(most_rows)),
        duplicate_of(memory.take<std::int32_t>(most_rows)),
        distance(memory.take<double>(padded_length(most_cols))),
        predecessor(memory.take<double>(padded_length(most_cols))),
        settled(memory.take<settled_column>(most_rows)),
        batch_ends(memory.take<std::int32_t>(most_rows)) {}

  std::int32_t first_duplicate(std::int32_t row) const {
    return has_duplicate_rows ? duplicate_of[row] : row;
  }

  /// Call for each row in turn. `first` is the row itself, or an earlier one with the same costs.
  void link_duplicate(std::int32_t row, std::int32_t first) {
    duplicate_of[row] = first;
    next_duplicate[row] = row;
    std::swap(next_duplicate[row], next_duplicate[first]);
  }

  bool is_free(std::int32_t col) const { return (free_col_bits[col >> 5] >> (col & 31) & 1) != 0; }
  void mark_free(std::int32_t col) { free_col_bits[col >> 5] |= 1U << (col & 31); }
  KUHN_INLINE void mark_held(std::int32_t col) { free_col_bits[col >> 5] &= ~(1U << (col & 31)); }

  void clear_columns() {
    for (std::int32_t col = 0; col < cols; col += 8) {
      for (std::int32_t at = col; at < col + 8; ++at) v[at] = 0;
      for (std::int32_t at = col; at < col + 8; ++at) row_of_col[at] = unmatched;
    }
    for (std::int32_t col = 0; col < cols; col += 32) free_col_bits[col >> 5] = ~0U;
  }

  /// In scratch memory, until the next search.
  const double* zero_prices() const {
    for (std::int32_t col = 0; col < padded_length(cols); ++col) predecessor[col] = 0;
    return predecessor;
  }

  /// For a square: from the transpose's solution to the problem's.
  KUHN_COLD void swap_sides() {
    for (std::int32_t at = 0; at < rows; ++at) {
      std::swap(u[at], v[at]);
      std::swap(col_of_row[at], row_of_col[at]);
    }
  }

  /// Leaves `row` free, and not dropped.
  void release(std::int32_t row) {
    const std::int32_t col = col_of_row[row];
    col_of_row[row] = unmatched;
    u[row] = -infinity;
    if (col == unmatched) return;
    row_of_col[col] = unmatched;
    mark_free(col);
  }

  /// Frees every row that has no column, dropped or not.
  void release_unmatched_rows() {
    for (std::int32_t row = 0; row < rows; ++row)
      u[row] = col_of_row[row] == unmatched ? -infinity : u[row];
    list_free_rows();
  }

  /// The columns that will stay unmatched once the free rows are placed.
  std::int32_t count_spare_cols() const {
    std::int32_t spare = cols - free_count;
    for (std::int32_t row = 0; row < rows; ++row) spare -= col_of_row[row] != unmatched ? 1 : 0;
    return spare;
  }

  /// Lists the rows that are neither matched nor dropped.
  void list_free_rows() {
    free_count = 0;
    for (std::int32_t row = 0; row < rows; ++row) {
      free_rows[free_count] = row;
      free_count += col_of_row[row] == unmatched && !(u[row] >= limit && limit < infinity) ? 1 : 0;
    }
  }

  /// Gives `col` to `row`. Returns the row that had it, or `unmatched`.
  KUHN_INLINE std::int32_t take(std::int32_t row, std::int32_t col) {
    const std::int32_t evicted = row_of_col[col];
    col_of_row[evicted == unmatched ? row : evicted] = unmatched;
    col_of_row[row] = col;
    row_of_col[col] = row;
    mark_held(col);
    return evicted;
  }
};

/// Sums of a few terms may be wrong by this share of the largest.
inline constexpr double rounding_share = 0x1p-48;

/// Only plain searches are sure to end once sums can overflow.
inline bool has_headroom(const dual_state& state) { return state.peak < overflow_threshold; }

/// The cheapest way for a search to end by leaving one of its rows unmatched.
struct dummy_column {
  double key;  ///< That row's distance less its u. The path's length is this plus the limit.
  std::int32_t row;

  KUHN_INLINE void offer(double other_key, std::int32_t other_row) {
    row = other_key < key ? other_row : row;
    key = lesser(other_key, key);
  }
};

/// Shifts the duals so that the search's tree is tight, for a path of `length`.
KUHN_INLINE void raise_prices(dual_state& state, std::int32_t settled_count, double length) {
  for (std::int32_t at = 0; at < settled_count; ++at) {
    const settled_column& column = state.settled[at];
    // Rounding must never lower a price: candidate lists rely on that.
    const double rise = greater(length - column.distance, 0.0);
    state.v[column.col] = column.v - rise;
    state.u[column.row] += rise;
  }
}

/// Moves each row on the path to `col` one column along.
KUHN_INLINE void augment(dual_state& state, std::int32_t col) {
  state.mark_held(col);
  while (col != unmatched) {
    const auto row = static_cast<std::int32_t>(state.predecessor[col]);
    const std::int32_t given_up = state.col_of_row[row];
    state.col_of_row[row] = col;
    state.row_of_col[col] = row;
    col = given_up;
  }
}

struct search_result {
  std::int32_t steps;
  /// It ran out of columns: there is no full matching.
  bool is_exhausted;
  /// It changed nothing, since it would have taken a big-M cost to this column.
  std::int32_t blocked_col = unmatched;
};

/// Ends a search at the free column `sink`, `length` away, or by its dummy column if it found none.
///
/// With no finite limit, prices stop at the last column reached. So a dropped row costs more than
/// any path without ever being given a number.
KUHN_NOINLINE inline search_result end_search(dual_state& __restrict state, std::int32_t source,
                                              std::int32_t settled_count, std::int32_t sink,
                                              double length, dummy_column exit) {
  const bool has_limit = state.limit < infinity;
  const search_result result{settled_count + 1, sink == unmatched && !has_limit};
  if (length > state.big_m_ratio * state.peak && sink != unmatched && state.peak > 0) {
    raise_prices(state, settled_count, -infinity);
    return {result.steps, false, sink};
  }
  if (sink == unmatched) {
    const double last = settled_count > 0 ? state.settled[settled_count - 1].distance : 0;
    length = has_limit ? exit.key + state.limit : last;
  }
  raise_prices(state, settled_count, length);
  state.peak = greater(::fabs(length), state.peak);
  state.u[source] = length;
  if (sink == unmatched) {
    if (has_limit) state.u[exit.row] = state.limit;
    sink = state.col_of_row[exit.row];
    state.col_of_row[exit.row] = unmatched;
  }
  if (sink != unmatched) augment(state, sink);
  return result;
}

}  // namespace kuhn::detail::cpu
