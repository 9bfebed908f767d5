// The initial bids: every row bids once, at zero or given prices, from its line or from a list made
// on the way. They replace the matching.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/stages/cost_scales.hpp>
#include <kuhn/detail/cpu/stages/dense.hpp>
#include <kuhn/detail/cpu/stages/list_bids.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

/// What the first few rows' initial bids say of the rest.
enum class contest {
  /// Few rows will bid again, or lists would not serve them.
  plain,
  /// Many will, at about these prices, so the lists should be made by the first pass.
  close,
  /// Most will, at other prices.
  crowded,
};

template <class Line>
contest try_first_rows(const solve_context<Line>& work, dense_method<Line>& dense) {
  dual_state& state = work.state;
  if (!is_long_line(state.cols) || state.rows < tuning::near_square * state.cols)
    return contest::plain;
  work.lines->expect_all();
  // Were this many rows to choose at random, eight of them would clash. Under half of that is few.
  const std::int32_t tried = lesser(2 * sample_count(state), state.rows);
  state.rows = tried;
  const bool is_valid = dense.reduce_rows();
  state.rows = work.task.rows;
  if (!is_valid) return contest::plain;
  std::int32_t tied = 0;
  for (std::int32_t row = 0; row < tried; ++row) tied += is_initial_bid_tied(state, row) ? 1 : 0;
  if (state.free_count < 4 && 2 * tied <= tried) return contest::plain;
  if (has_wide_ties(work, state.zero_prices()) || find_plateau(work) < state.limit)
    return contest::plain;
  return state.free_count > tried * active_tuning.crowded_share / 2 ? contest::crowded
                                                                    : contest::close;
}

/// From lists, if it is given them. `v` is null for zero prices. The first pass also notes each
/// row's two lowest values. Returns false if a cost is invalid.
template <class Line>
KUHN_NOINLINE bool bid_initially(const solve_context<Line>& work, const double* v,
                                 candidate_lists<Line>* lists, bool is_first) {
  dual_state& state = work.state;
  work.lines->expect_all();
  state.clear_columns();
  if (v != nullptr) std::copy_n(v, state.cols, state.v);
  double largest_best = 0;
  if (lists != nullptr) {
    lists->make_all(v == nullptr);
    for (std::int32_t row = 0; row < state.rows; ++row) {
      if (!is_valid_cost(lists->bound(row))) return false;
      const listed_choice choice = lists->choose(row);
      const double bound = work.task.is_integer ? std::floor(lists->bound(row)) : lists->bound(row);
      const two_lowest lowest{choice.best, greater(lesser(choice.second, bound), choice.best)};
      const bool wants_one = choice.best < state.limit;
      note_initial_bid(state, row, wants_one ? lists->pick(row, choice.best_places) : unmatched,
                       lowest, largest_best);
    }
  } else {
    largest_best = KUHN_FOR_ACTIVE_ISA(note_bids_at_prices<Line>)(work);
  }
  for (std::int32_t row = 0; row < state.rows && is_first; ++row) {
    work.top2.best[row] = static_cast<Line>(initial_best(state, row));
    work.top2.second[row] = static_cast<Line>(initial_second(state, row));
  }

  // The bids are settled as rises from zero.
  std::fill_n(state.v, state.cols, 0.0);
  const double earlier_cap = is_first ? 0 : state.bid_cap;
  settle_initial_bids(state, largest_best, earlier_cap);
  for (std::int32_t col = 0; col < state.cols && v != nullptr; ++col) {
    state.v[col] += v[col];
    state.peak = greater(std::fabs(v[col]), state.peak);
  }
  if (lists != nullptr) lists->note_all_prices();
  return true;
}

/// Column reduction for the free columns that are in no list, such as penalised ones. A search
/// would find them only after reading every line.
template <class Line>
KUHN_NOINLINE void reduce_unlisted_cols(const solve_context<Line>& work,
                                        candidate_lists<Line>& lists) {
  dual_state& state = work.state;
  std::int32_t* const unlisted = lists.scratch().cols;
  std::copy_n(state.row_of_col, state.cols, unlisted);
  for (std::int32_t row = 0; row < state.rows; ++row) {
    for (const std::int32_t col : lists.list(row).cols) unlisted[col] = row;
  }
  std::int32_t count = 0;
  for (std::int32_t col = 0; col < state.cols; ++col) {
    if (unlisted[col] == unmatched) unlisted[count++] = col;
  }
  if (count == 0) return;
  double* const lowest = state.distance;
  std::fill_n(lowest, count, infinity);
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const Line* const line = lists.line(row);
    const double u = state.col_of_row[row] != unmatched
                         ? state.u[row]
                         : lesser(lists.choose(row).best, lists.bound(row));
    for (std::int32_t at = 0; at < count; ++at)
      lowest[at] = lesser(line[unlisted[at]] - u, lowest[at]);
    work.meter.spend(lesser(count * tuning::bid_work / 4, dense_step_work(state.cols)));
  }
  std::int32_t* const reduced = state.batch_ends;
  std::int32_t kept = 0;
  for (std::int32_t at = 0; at < count; ++at) {
    const double v = work.task.is_integer ? std::floor(lowest[at]) : lowest[at];
    if (!(v > state.v[unlisted[at]] && v < overflow_threshold)) continue;
    state.v[unlisted[at]] = v;
    state.peak = greater(std::fabs(v), state.peak);
    lists.note_price(unlisted[at]);
    reduced[kept++] = unlisted[at];
  }
  for (std::int32_t row = 0; row < state.rows && kept > 0; ++row) {
    const Line* const line = lists.line(row);
    const auto is_below_bound = [&](std::int32_t col) {
      return line[col] - state.v[col] < lists.bound(row);
    };
    if (std::any_of(reduced, reduced + kept, is_below_bound)) lists.refresh(row);
  }
}

}  // namespace kuhn::detail::cpu
