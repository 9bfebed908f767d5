// The driver's stages for a warp or a block, which read whole rows.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <kuhn/detail/gpu/stages/bids.cuh>
#include <kuhn/detail/gpu/stages/paths.cuh>
#include <kuhn/detail/gpu/stages/precision.cuh>
#include <kuhn/detail/gpu/stages/single_paths.cuh>

namespace kuhn::detail::gpu {

/// driver.cuh says what each member must do. `lines` need be readable only after a barrier.
template <class Value, class Group, class Source>
struct whole_row_stages {
  using line_type = line_t<Value>;
  using price_type = line_type;
  static constexpr bool is_integer = std::is_integral_v<Value>;
  /// A group smaller than a warp is meant for problems too small to gain by an auction.
  static constexpr bool has_auction = decltype(std::declval<Group>().lanes())::width == warp_lanes;

  Group& group;
  solver_state<line_type>& state;
  const Source& lines;
  const work_budgets& allowed;
  bool knows_exits = false;

  KUHN_DEVICE bids_end bid_exactly(bool has_prices) {
    knows_exits = false;
    queue_all_rows(has_prices);
    const line_type largest_best = run_exact_bids(group, state, lines, allowed);
    if (!is_below_infinity(largest_best)) return {status::invalid_cost, 0, false};
    const bool has_free_rows = set_duals(group, state);
    return {status::optimal, ieee::to_double(largest_best), has_free_rows};
  }

  KUHN_DEVICE bool place_singly(double& peak) {
    return run_single_paths(group, state, lines, allowed, peak);
  }

  KUHN_DEVICE search_progress search() {
    const search_progress made = find_paths(group, state, lines, allowed.eager_passes, knows_exits);
    knows_exits = true;
    return made;
  }

  KUHN_DEVICE void note_fall(double /*amount*/) { knows_exits = false; }

  KUHN_DEVICE void begin_phase(double /*epsilon*/) { queue_all_rows(true); }

  KUHN_DEVICE std::int32_t bid(const bidding_rules& terms, std::int32_t left) {
    return run_auction_bids(group, state, lines, terms, left);
  }

  KUHN_DEVICE bool is_exact(double peak) { return is_beyond_doubt(group, state, lines, peak); }

  KUHN_DEVICE void queue_all_rows(bool has_prices) {
    if (has_prices) {
      for_each_own(group, state.cols, [&](std::int32_t col) {
        state.price[col] = round_down<line_type>(-state.v[col]);  // Never to infinity.
        state.v[col] = negated(ieee::to_double(state.price[col]));
      });
    }
    state.queue.fill(group, state.rows);
    group.sync();
  }
};

}  // namespace kuhn::detail::gpu
