// One attempt at one problem, by a warp or a block. Each stage goes on from the one before:
//
//   exact bids -> single paths -> searches for all rows
//
// If the searches are too slow, an auction moves the prices, the three run again, and a repair of
// the duals follows.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <kuhn/detail/gpu/stages/auction.cuh>
#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/stages/precision.cuh>
#include <kuhn/detail/gpu/stages/repair.cuh>
#include <kuhn/detail/gpu/stages/single_paths.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// A group smaller than a warp has no auction: it is meant for problems too small to gain by one.
template <class Group>
inline constexpr bool has_auction = decltype(std::declval<Group>().lanes())::width == warp_lanes;

/// `state` has the problem's size. `lines` need be readable only after the first barrier.
template <class Value, class Group, class Source, class Line>
KUHN_DEVICE attempt solve_lines(Group& group, solver_state<Line>& state, const Source& lines,
                                const cost_transform& read, method wanted,
                                const work_budgets& allowed) {
  constexpr bool is_integer = std::is_integral_v<Value>;
  // A scaled-down attempt's duals must stay small enough to be scaled back.
  bool may_auction = has_auction<Group> && wanted != method::shortest_paths &&
                     !is_smaller(magnitude_of(read.factor), 1);
  bool has_auctioned = false;
  double peak = 0;
  KUHN_ROLLED
  for (;;) {
    if (!has_auctioned) {
      state.limit = read.limit;
      start_from_nothing(group, state);
    }
    group.sync();
    const Line largest_best = run_exact_bids(group, state, lines, allowed);
    if (!is_below_infinity(largest_best)) return {status::invalid_cost, 0};
    bool has_free_rows = set_duals(group, state);
    const bool may_be_exact = is_filtered<Line> && !has_auctioned && !read.may_drop_rows;
    if (may_be_exact && !has_free_rows) return {status::optimal, 0, true, true};
    peak = larger(ieee::to_double(largest_best), peak);
    const bool must_auction = may_auction && wanted == method::auction;
    if (has_free_rows && !must_auction)
      has_free_rows = run_single_paths(group, state, lines, allowed, peak);

    search_progress latest;
    const auto is_too_slow = [&](const search_progress& made) {
      latest = made;
      // Which rows to drop can be told only while no free column has a price.
      return may_auction && auction<Group, Source>::has_scale(made.length) &&
             !is_below(state.limit, read.limit) &&
             (must_auction || needs_auction(made, state.rows, allowed));
    };
    const paths_end end = has_free_rows
                              ? run_paths(group, state, lines, read.may_drop_rows && !has_auctioned,
                                          allowed.eager_passes, peak, is_too_slow)
                              : paths_end::placed_all;
    if constexpr (has_auction<Group>) {
      may_auction = false;
      if (end == paths_end::too_slow) {
        auction<Group, Source> prices(group, state, lines, is_integer);
        peak = larger(prices.run(latest, largest_bid(largest_best)), peak);
        has_auctioned = true;
        continue;
      }
      if (has_auctioned) {
        const bool is_placed = end == paths_end::placed_all;
        if (is_placed) repair_duals(group, state, lines, allowed.eager_passes);
        // The auction's prices are of no use if they hide which rows to drop, or the costs.
        if (is_placed ? !kept_precision<Line>(group, state, peak, is_integer)
                      : read.may_drop_rows) {
          has_auctioned = false;
          peak = 0;
          continue;
        }
      }
    }
    if (end != paths_end::placed_all) return {status::infeasible, peak};
    return {status::optimal, peak, false,
            may_be_exact && is_beyond_doubt(group, state, lines, peak)};
  }
}

}  // namespace kuhn::detail::gpu
