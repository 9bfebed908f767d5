// One attempt at one problem, by one group: what `solve_problem` calls.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/refinement.hpp>
#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

template <class Group, class Problem>
struct solver {
  Group& group;
  dual_state& state;
  const Problem& costs;
  /// A group of a warp or less always has one.
  tile<typename Problem::line_type> copy;
  const work_budgets& allowed;
  /// Set if the problem is better left to an auction.
  bool* is_handed_over;

  KUHN_DEVICE attempt operator()(const cost_transform& read) const {
    state.rows = costs.rows;
    state.cols = costs.cols;
    state.limit = read.limit;
    line_source<Problem> lines(costs, read);
    const double largest_best = reduce_rows(group, state, lines, copy);
    if (largest_best == infinity) return {status::invalid_cost, 0};
    if constexpr (Group::is_block) {
      if (copy.exists()) lines.switch_to(copy.data, 1, copy.stride);
      return finish(lines, read, largest_best);
    } else {
      return finish(copy, read, largest_best);
    }
  }

  template <class Source>
  KUHN_DEVICE attempt finish(const Source& lines, const cost_transform& read,
                             double largest_best) const {
    const std::int32_t rounds = lesser<std::int32_t>(allowed.bid_rounds, state.rows);
    if (run_bids(group, state, lines, largest_bid(largest_best), rounds) == 0) {
      return {status::optimal, largest_best};
    }
    const attempt result =
        finish_by_paths(group, state, lines, read.may_drop_rows, allowed.eager_passes, largest_best,
                        Group::is_block ? allowed.work_budget : -1);
    if (Group::is_block && result.status == status::cancelled && group.rank() == 0) {
      *is_handed_over = true;
    }
    return result;
  }
};

}  // namespace kuhn::detail::gpu
