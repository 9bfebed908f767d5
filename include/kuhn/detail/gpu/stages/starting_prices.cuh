// Prices to start an auction from, when the rows agree on which columns are good. The rows whose
// costs rise fastest are paired with the cheapest columns, and each price leaves two neighbours in
// that order content. It is Guthe and Thuerck's greedy start (Algorithm 1015, 2021), made parallel.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/stages/cost_scales.cuh>
#include <kuhn/detail/gpu/stages/list_bids.cuh>

namespace kuhn::detail::gpu {

/// Calls `record(position, index)` so as to sort by `key`. Counting takes no more than a pass over
/// the costs does, and needs no barrier.
template <class Key, class Record>
KUHN_DEVICE void sort_by_counting(const multi_block_group& group, std::int32_t count, Key key,
                                  Record record) {
  KUHN_ROLLED
  for (std::int32_t at = group.spread_rank() / warp_lanes; at < count;
       at += group.size() / warp_lanes) {
    const std::uint64_t own = ordered_key(key(at));
    std::uint32_t before = 0;
    for (std::int32_t other = lane_number(); other < count; other += warp_lanes) {
      const std::uint64_t theirs = ordered_key(key(other));
      before += theirs < own || (theirs == own && other < at) ? 1 : 0;
    }
    before = multi_block_group::lanes().sum(before);
    if (lane_number() == 0) record(before, at);
  }
}

/// The kth row is `note[k].root`, and the kth column `list[k]`.
template <class Problem>
KUHN_DEVICE void order_both_sides(list_state<Problem>& all) {
  const dual_state& state = all.state;
  for_each_own(all.group, state.rows, [&](std::int32_t row) {
    double low = infinity;
    double high = -infinity;
    all.lists.for_each_entry(row, [&](double cost, std::int32_t /*col*/) {
      low = lesser(cost, low);
      high = greater(cost < infinity ? cost : high, high);
    });
    state.note[row].distance = low - high;
  });
  for_each_own(all.group, state.cols, [&](std::int32_t col) {
    constexpr std::int32_t samples = 8;
    double sum = 0;
    KUHN_ROLLED
    for (std::int32_t at = 0; at < samples; ++at) {
      sum += ieee::to_double(all.lines.at(at * state.rows / samples, col));
    }
    all.labels[col] = sum;
  });
  all.group.sync();
  sort_by_counting(
      all.group, state.rows, [&](std::int32_t row) { return state.note[row].distance; },
      [&](std::int32_t position, std::int32_t row) { state.note[position].root = row; });
  sort_by_counting(
      all.group, state.cols, [&](std::int32_t col) { return all.labels[col]; },
      [&](std::int32_t position, std::int32_t col) { state.offered_cols[position] = col; });
  all.group.sync();
}

/// Puts the guess in `trial_v`, and makes all lists for it. Returns the most that a row would gain
/// by leaving its column in the order. No price exceeds `highest`.
template <class Problem>
KUHN_DEVICE double guess_prices(list_state<Problem>& all, double highest) {
  const dual_state& state = all.state;
  order_both_sides(all);
  for_each_own(all.group, state.rows, [&](std::int32_t at) {
    // Halfway between what this row would pay to stay, and what the next would pay to move up.
    double step = 0;
    KUHN_ROLLED
    for (std::int32_t corner = 0; corner < 4; ++corner) {
      const std::int32_t row = state.note[lesser(at + corner / 2, state.rows - 1)].root;
      const std::int32_t col = state.offered_cols[lesser(at + corner % 2, state.cols - 1)];
      const double cost = ieee::to_double(all.lines.at(row, col));
      if (corner == 0) state.note[row].exit_cost = cost;
      step += corner % 2 == 0 ? -cost / 2 : cost / 2;
    }
    state.offers[at].price = step > -highest ? lesser(step, highest) : 0;
    all.state.queue.push(at);
  });
  all.close_queue();
  for_each_own(all.group, state.cols, [&](std::int32_t at) {
    double price = 0;
    for (std::int32_t later = state.rows - 1; later >= at; --later) {
      price += state.offers[later].price;
    }
    all.trial_v[state.offered_cols[at]] = -lesser(greater(price, 0.0), highest);
  });
  all.group.sync();
  all.refresh(state.rows, all.trial_v, 0);
  all.group.sync();
  double gain = 0;
  for_each_own(all.group, state.rows, [&](std::int32_t at) {
    const std::int32_t row = state.note[at].root;
    const double own = state.note[row].exit_cost - all.trial_v[state.offered_cols[at]];
    all.lists.for_each_entry(row, [&](double cost, std::int32_t col) {
      gain = greater(own - (cost - all.trial_v[col]), gain);
    });
  });
  return all.group.sync_and_max(gain);
}

}  // namespace kuhn::detail::gpu
