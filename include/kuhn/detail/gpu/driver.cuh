// One attempt at one problem, by one team: what `solve_problem` calls.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

template <class Team, class Problem>
struct solver {
  Team& team;
  market& state;
  const Problem& costs;
  /// A team of a warp or less always has one.
  tile<typename Problem::line_type> copy;
  const effort& allowed;
  /// Set if the problem is better left to an auction.
  bool* is_handed_over;

  KUHN_DEVICE attempt operator()(const reading& read) const {
    state.rows = costs.rows;
    state.cols = costs.cols;
    state.limit = read.limit;
    line_source<Problem> lines(costs, read);
    const double largest_best = open_bidding(team, state, lines, copy);
    if (largest_best == infinity) return {status::invalid_cost, 0};
    if constexpr (Team::is_block) {
      if (copy.exists()) lines.switch_to(copy.data, 1, copy.stride);
      return finish(lines, read, largest_best);
    } else {
      return finish(copy, read, largest_best);
    }
  }

  template <class Source>
  KUHN_DEVICE attempt finish(const Source& lines, const reading& read, double largest_best) const {
    const std::int32_t rounds = lesser<std::int32_t>(allowed.bid_rounds, state.rows);
    if (run_bids(team, state, lines, largest_bid(largest_best), rounds) == 0) {
      return {status::optimal, largest_best};
    }
    const attempt result =
        finish_by_paths(team, state, lines, read.may_drop_rows, allowed.eager_passes, largest_best,
                        Team::is_block ? allowed.patience : -1);
    if (Team::is_block && result.status == status::cancelled && team.rank() == 0) {
      *is_handed_over = true;
    }
    return result;
  }
};

}  // namespace kuhn::detail::gpu
