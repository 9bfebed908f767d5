// Quantiles of values that a group's threads hold between them.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>

namespace kuhn::detail::gpu {

/// An upper bound on the `k`th smallest of `count` values, none of them negative, which lies from
/// `low` to `high`. Bisects until `is_close(low, high)`. Doing so on the bits finds the exponent
/// first, so values of any size take few steps.
template <class Group, class Value, class Predicate>
KUHN_DEVICE double kth_smallest(Group& group, std::int32_t count, Value value, std::int32_t k,
                                double low, double high, Predicate is_close) {
  KUHN_ROLLED
  while (!is_close(low, high)) {
    const std::int64_t gap = bit_cast<std::int64_t>(high) - bit_cast<std::int64_t>(low);
    if (gap < 2) break;
    const auto middle = bit_cast<double>(bit_cast<std::int64_t>(low) + gap / 2);
    const auto is_within = [&](std::int32_t at) { return !is_smaller(middle, value(at)); };
    if (count_where(group, count, is_within) >= k) {
      high = middle;
    } else {
      low = middle;
    }
  }
  return high;
}

}  // namespace kuhn::detail::gpu
