// Bids with epsilon 0, by all free rows at once. A row pays up to its margin over its second
// choice, so the duals stay exact.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/rows/row_reduce.cuh>

namespace kuhn::detail::gpu {

/// Any bidder may win. This favours the larger margin, by its leading bits, then the lower row.
KUHN_DEVICE std::uint32_t bid_key(double margin, std::int32_t row) {
  constexpr auto row_bits = static_cast<std::uint32_t>(max_short_side - 1);
  return (~bit_cast<std::uint32_t>(static_cast<float>(margin)) << 1 & ~row_bits) | row;
}

template <class Value>
KUHN_DEVICE void place_bid(const dual_state& state, std::int32_t row,
                           const two_lowest<Value>& values) {
  const double best = ieee::to_double(values.first.best);
  state.note[row].next_col = unmatched;
  if (!(best < state.limit)) {
    if (state.limit < infinity) state.drop(row);
    return;
  }
  state.u[row] = best;
  const double margin = lesser(ieee::to_double(values.second), state.limit) - best;
  // An eviction that moves no price achieves nothing.
  if (margin == 0 && values.first.rank >= held_mark) return;
  const std::int32_t col = values.first.col(row);
  state.note[row].next_col = col;
  state.note[row].distance = margin;
  atomicMin(state.claim + col, bid_key(margin, row));
}

/// The first pass: converts, checks and copies each cost, and has every row bid at zero prices.
template <class Line>
struct row_reduction_pass : listed_rows {
  using result = two_lowest<Line>;
  tile<Line> copy;
  /// Infinite if a cost is invalid.
  double largest_best = 0;

  KUHN_DEVICE static std::int32_t row(std::int32_t at) { return at; }

  KUHN_DEVICE void add(result& values, Line cost, std::int32_t row, std::int32_t col,
                       bool is_new) const {
    if (is_new & copy.exists()) copy.at(row, col) = cost;
    // NaN becomes minus infinity, and so the row's best.
    const auto floor = is_new ? static_cast<Line>(-infinity) : static_cast<Line>(infinity);
    values.add({ieee::max(cost, floor), tie_rank(row, col)});
  }

  KUHN_DEVICE void finish(const result& values, std::int32_t row) {
    const double best = ieee::to_double(values.first.best);
    if (best < state.limit || !is_valid_cost(best)) {
      largest_best = greater(::fabs(best), largest_best);
    }
    state.col_of_row[row] = unmatched;
    state.u[row] = 0;
    state.note[row].mark = row_mark::none;
    state.list[row].index = row;
    place_bid(state, row, values);
  }
};

struct bidding_pass : listed_rows {
  using result = two_lowest<double>;

  template <class Line>
  KUHN_DEVICE void add(result& values, Line cost, std::int32_t row, std::int32_t col,
                       bool is_new) const {
    const double value = ieee::to_double(cost) - state.v[col];
    const std::uint32_t mark = state.row_of_col[col] == unmatched ? 0 : held_mark;
    values.add({is_new ? value : infinity, tie_rank(row, col) | mark});
  }
  KUHN_DEVICE void finish(const result& values, std::int32_t row) const {
    place_bid(state, row, values);
  }
};

/// Starts from nothing. Returns the largest magnitude among the rows' best costs, which is infinite
/// if any cost is invalid.
template <class Group, class Source, class Line>
KUHN_DEVICE double reduce_rows(Group& group, const dual_state& state, const Source& lines,
                               const tile<Line>& copy) {
  for_each_own(group, state.cols, [&](std::int32_t col) {
    state.row_of_col[col] = unmatched;
    state.v[col] = 0;
    state.claim[col] = unclaimed;
  });
  group.sync();
  row_reduction_pass<Line> pass{{state, state.rows, state.cols}, copy};
  row_reduce(group, lines, pass);
  return group.sync_and_max(pass.largest_best);
}

/// Settles the initial bids, then runs up to `rounds` more. Returns how many rows are left free.
template <class Group, class Source>
KUHN_DEVICE std::int32_t run_bids(Group& group, const dual_state& state, const Source& lines,
                                  double bid_cap, std::int32_t rounds) {
  for (std::int32_t bidders = state.rows;; --rounds) {
    for_each_own(group, bidders, [&](std::int32_t at) {
      const std::int32_t row = state.list[at].index;
      const std::int32_t col = state.note[row].next_col;
      if (col == unmatched || state.claim[col] != bid_key(state.note[row].distance, row)) return;
      state.buy(row, col, lesser(state.note[row].distance, bid_cap));
    });
    group.sync();
    bidders = list_free_rows(group, state);
    if (bidders == 0 || rounds <= 0) return bidders;
    bidding_pass pass{{state, bidders, state.cols}};
    row_reduce(group, lines, pass);
    group.sync();
  }
}

}  // namespace kuhn::detail::gpu
