// The scales that an auction's epsilon comes from. They are medians over a sample of rows, so that
// fillers do not set them. Each warp works them out for itself, a row to a lane.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/list_market.cuh>

namespace kuhn::detail::gpu {

/// Of the lanes' positive values, or 0 if there is none.
KUHN_DEVICE double median_scale(double own) {
  // No number of bids on this scale can overflow.
  own = own > 0 ? lesser(own, 0x1p900) : infinity;
  const std::int32_t count = __popc(__ballot_sync(whole_warp, own < infinity));
  std::int32_t not_above = 0;
  KUHN_ROLLED
  for (std::int32_t flip = 0; flip < warp_lanes; ++flip) {
    not_above += crew::lanes().swap(own, flip) <= own ? 1 : 0;
  }
  const std::uint64_t key = ordered_key(2 * not_above > count ? own : infinity);
  const double median = from_ordered_key(crew::lanes().least(key));
  return count > 0 ? median : 0;
}

KUHN_DEVICE std::int32_t sampled_row(const market& state) {
  return lane_number() * state.rows / warp_lanes;
}

/// How far above a row's best value its sixteenth lies.
template <class Problem>
KUHN_DEVICE double typical_depth(const list_market<Problem>& all) {
  const auto next_above = [&](double floor) {
    double next = infinity;
    all.lists.for_each_entry(sampled_row(all.state), [&](double cost, std::int32_t col) {
      const double value = cost - all.state.v[col];
      if (value > floor && cost < all.state.limit) next = lesser(value, next);
    });
    return next;
  };
  // Judged from an early place in the list, since the later ones may hold fillers.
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

/// From a row's lowest cost to its highest ordinary one.
template <class Problem>
KUHN_DEVICE double typical_spread(const list_market<Problem>& all) {
  constexpr std::int32_t samples = 32;
  const std::int32_t row = sampled_row(all.state);
  double low = infinity;
  double top = -infinity;
  double below_top = -infinity;
  const auto add = [&](double cost, std::int32_t /*col*/) {
    low = lesser(cost, low);
    if (cost <= below_top || cost == top || cost >= all.state.limit) return;
    below_top = lesser(cost, top);
    top = greater(cost, top);
  };
  all.lists.for_each_entry(row, add);
  KUHN_ROLLED
  for (std::int64_t at = 0; at < samples; ++at) {
    const auto col = static_cast<std::int32_t>(at * all.state.cols / samples);
    add(ieee::to_double(all.lines.at(row, col)), col);
  }
  return median_scale(below_top - low);
}

}  // namespace kuhn::detail::gpu
