// One attempt at one problem, by one team: what `solve_problem` calls.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/bids.cuh>
#include <kuhn/detail/gpu/paths.cuh>

namespace kuhn::detail::gpu {

/// How long each method goes on. See `tuning`.
struct effort {
  std::int32_t bid_rounds;
  std::int32_t eager_passes;
};

template <class Team, class Problem>
struct solver {
  Team& team;
  market& state;
  const Problem& costs;
  /// A team of a warp or less always has one.
  tile<typename Problem::line_type> copy;
  const effort& allowed;

  KUHN_DEVICE attempt operator()(const reading& read) const {
    state.rows = costs.rows;
    state.cols = costs.cols;
    state.limit = read.limit;
    line_source<Problem> lines(costs, read);
    const double largest_best = open_bidding(team, state, lines, copy);
    if (largest_best == infinity) return {status::invalid_cost, 0};
    if constexpr (Team::is_block) {
      lines.switch_to(copy);
      return finish(lines, read, largest_best);
    } else {
      return finish(copy, read, largest_best);
    }
  }

  template <class Source>
  KUHN_DEVICE attempt finish(const Source& lines, const reading& read, double largest_best) const {
    const std::int32_t rounds = lesser(allowed.bid_rounds, state.rows);
    if (run_bids(team, state, lines, largest_bid(largest_best), rounds) == 0) {
      return {status::optimal, largest_best};
    }
    return finish_by_paths(team, state, lines, read.may_drop_rows, allowed.eager_passes,
                           largest_best);
  }
};

}  // namespace kuhn::detail::gpu
