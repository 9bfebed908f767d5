// The driver's first pass: the initial bids, from whole lines or from lists made on the way.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/stages/dead_columns.hpp>
#include <kuhn/detail/cpu/stages/dense.hpp>
#include <kuhn/detail/cpu/stages/list_bids.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

/// Whether most initial bids were tied, but too narrowly for later rows to find a free column.
template <class Line>
KUHN_COLD bool has_narrow_ties(const dual_state& state, const candidate_lists<Line>& lists) {
  std::int32_t tied = 0;
  for (std::int32_t row = 0; row < state.rows; ++row)
    tied += is_initial_bid_tied(state, row) ? 1 : 0;
  if (2 * tied <= state.rows) return false;
  constexpr std::int64_t samples = 4;
  std::int64_t ties = 0;
  for (std::int32_t row = 0; row < samples; ++row) {
    const Line* const line = lists.line(row);
    ties += std::count(line, line + state.cols, initial_best(state, row));
  }
  return ties < samples * tuning::wide_tie;
}

/// Lists cost more than a plain pass, and pay only if many rows will bid again. The first few rows
/// are tried, to tell.
template <class Line>
bool should_open_on_lists(const solve_context<Line>& work, dense_method<Line>& dense,
                          const candidate_lists<Line>& lists) {
  dual_state& state = work.state;
  if (state.cols < tuning::list_cols) return false;
  work.lines->expect_all();
  // Were this many rows to choose at random, eight of them would clash.
  state.rows = static_cast<std::int32_t>(4 * std::sqrt(state.cols));
  const bool is_contested =
      dense.reduce_rows() && (state.free_count >= 4 || has_narrow_ties(state, lists));
  state.rows = work.task.rows;
  return is_contested;
}

/// Returns false if a cost is invalid.
template <class Line>
KUHN_NOINLINE bool open_on_lists(dual_state& state, candidate_lists<Line>& lists) {
  state.clear_columns();
  lists.make_all(true);
  double largest_best = 0;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    if (!is_valid_cost(lists.bound(row))) return false;
    const listed_choice choice = lists.choose(row);
    const bool wants_one = choice.best < state.limit;
    note_initial_bid(state, row, wants_one ? lists.pick(row, choice.best_places) : unmatched,
                     {choice.best, lesser(choice.second, lists.bound(row))}, largest_best);
  }
  settle_initial_bids(state, largest_best);
  lists.note_all_prices();
  return true;
}

struct row_reduction {
  /// `optimal`, unless the pass showed that there is no solution.
  status outcome;
  bool has_lists;
};

template <class Line>
KUHN_NOINLINE row_reduction reduce_rows(const solve_context<Line>& work, dense_method<Line>& dense,
                                        candidate_lists<Line>& lists) {
  dual_state& state = work.state;
  const double least_squareness =
      state.rows < tuning::many_rows ? tuning::near_square : tuning::large_near_square;
  const bool is_near_square = state.rows >= least_squareness * state.cols;
  const bool must_match_all = work.must_match_all();
  const bool is_hopeless = is_near_square && must_match_all && !work.task.is_integer &&
                           has_too_many_dead_cols(state, lists, work.meter);
  const bool on_lists = is_near_square && !is_hopeless && should_open_on_lists(work, dense, lists);
  // Even a hopeless problem is read whole, since an invalid cost outranks that.
  if (!(on_lists ? open_on_lists(state, lists) : dense.reduce_rows())) {
    return {status::invalid_cost, false};
  }
  const bool is_infeasible = is_hopeless || (state.has_forbidden_row && must_match_all);
  return {is_infeasible ? status::infeasible : status::optimal, on_lists};
}

}  // namespace kuhn::detail::cpu
