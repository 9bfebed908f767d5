// The scales that an auction's epsilon comes from. They are medians over a sample of rows, so that
// big-M costs do not set them. Each warp works them out for itself, a row to a lane.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/list_state.cuh>

namespace kuhn::detail::gpu {

/// Of the lanes' positive values, or 0 if there is none.
KUHN_DEVICE double median_scale(double own) {
  // No number of bids on this scale can overflow.
  own = own > 0 ? lesser(own, 0x1p900) : infinity;
  const std::int32_t count = __popc(__ballot_sync(whole_warp, own < infinity));
  std::int32_t not_above = 0;
  KUHN_ROLLED
  for (std::int32_t flip = 0; flip < warp_lanes; ++flip) {
    not_above += multi_block_group::lanes().shuffle_xor(own, flip) <= own ? 1 : 0;
  }
  const std::uint64_t key = ordered_key(2 * not_above > count ? own : infinity);
  const double median = from_ordered_key(multi_block_group::lanes().least(key));
  return count > 0 ? median : 0;
}

KUHN_DEVICE std::int32_t sampled_row(const dual_state& state) {
  return lane_number() * state.rows / warp_lanes;
}

/// How far above a row's best value its sixteenth lies.
template <class Problem>
KUHN_DEVICE double typical_depth(const list_state<Problem>& all) {
  const auto next_above = [&](double floor) {
    double next = infinity;
    all.lists.for_each_entry(sampled_row(all.state), [&](double cost, std::int32_t col) {
      const double value = cost - all.state.v[col];
      if (value > floor && cost < all.state.limit) next = lesser(value, next);
    });
    return next;
  };
  // Judged from an early place in the list, since the later ones may hold big-M costs.
  double best = 0;
  double depth = 0;
  double value = -infinity;
  KUHN_ROLLED
  for (std::int32_t place = 0; place <= 4 && (value = next_above(value)) < infinity; ++place) {
    best = place == 0 ? value : best;
    depth = (value - best) * 16 / greater(place, 1);
  }
  return median_scale(depth);
}

/// Calls `visit(cost)` for some costs spread evenly over this lane's row.
template <class Problem, class Visitor>
KUHN_DEVICE void sample_costs(const list_state<Problem>& all, Visitor visit) {
  KUHN_ROLLED
  for (std::int64_t at = 0; at < schedule::row_samples; ++at) {
    const auto col = static_cast<std::int32_t>(at * all.state.cols / schedule::row_samples);
    visit(ieee::to_double(all.lines.at(sampled_row(all.state), col)));
  }
}

struct ordinary_costs {
  /// From a typical row's lowest to its highest.
  double spread;
  double highest;
};

/// A row's very highest cost is left out, since it may be a big-M cost.
template <class Problem>
KUHN_DEVICE ordinary_costs measure_ordinary_costs(const list_state<Problem>& all) {
  double low = infinity;
  double top = -infinity;
  double below_top = -infinity;
  const auto add = [&](double cost) {
    low = lesser(cost, low);
    if (cost <= below_top || cost == top || cost >= all.state.limit) return;
    below_top = lesser(cost, top);
    top = greater(cost, top);
  };
  all.lists.for_each_entry(sampled_row(all.state),
                           [&](double cost, std::int32_t /*col*/) { add(cost); });
  sample_costs(all, add);
  return {median_scale(below_top - low),
          from_ordered_key(~multi_block_group::lanes().least(~ordered_key(below_top)))};
}

/// Whether most costs lie above `floor`. Forbidden ones count if `counts_forbidden`.
template <class Problem>
KUHN_DEVICE bool is_mostly_above(const list_state<Problem>& all, double floor,
                                 bool counts_forbidden) {
  std::uint32_t above = 0;
  sample_costs(all, [&](double cost) {
    above += cost > floor && (counts_forbidden || cost < infinity) ? 1 : 0;
  });
  return 2 * multi_block_group::lanes().sum(above) > warp_lanes * schedule::row_samples;
}

}  // namespace kuhn::detail::gpu
