// One pass over a finished matching: its total, and the evidence on whether double was enough.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/problem.hpp>

namespace kuhn::detail {

// The host is quickest on doubles, and the device on their bits.

KUHN_HOST_DEVICE inline double larger_magnitude(double a, double b) {
#ifdef __CUDA_ARCH__
  return larger(a, b);
#else
  return greater(a, b);
#endif
}

KUHN_HOST_DEVICE inline double smaller_magnitude(double a, double b) {
#ifdef __CUDA_ARCH__
  return is_smaller(a, b) ? a : b;
#else
  return lesser(a, b);
#endif
}

/// The two largest distinct magnitudes seen.
struct top_two {
  double top = 0;
  double next = 0;

  KUHN_HOST_DEVICE void add(double magnitude) {
    const double higher = larger_magnitude(magnitude, top);
    const bool is_new = bit_cast<std::int64_t>(magnitude) != bit_cast<std::int64_t>(top);
    next = larger_magnitude(next, is_new ? smaller_magnitude(magnitude, top) : 0);
    top = higher;
  }
  KUHN_HOST_DEVICE void merge(const top_two& other) {
    add(other.top);
    next = larger_magnitude(next, other.next);
  }
};

template <class Number>
struct sum_of {
  Number value = 0;
  KUHN_HOST_DEVICE void merge(const sum_of& other) { value += other.value; }
};

/// For a matching of every row, and costs that a float holds. It is summed within one warp.
KUHN_EITHER_SIDE
template <class Lanes, class Problem>
KUHN_HOST_DEVICE KUHN_INLINE double sum_costs(Lanes& lanes, const Problem& costs,
                                              const matching& found) {
  sum_of<double> own;
  KUHN_ROLLED
  for (std::int32_t row = lanes.rank(); row < costs.rows; row += lanes.size()) {
    own.value += ieee::to_double(widen(costs(row, found.col_of_row[row])));
  }
  return lanes.reduce(own, costs.rows).value;
}

struct matching_sums {
  split_number total{0, 0};
  std::int32_t pairs = 0;
};

/// Where a magnitude lies among the powers of two, from 0 for the subnormals.
KUHN_HOST_DEVICE inline std::int32_t binade_of(double magnitude) {
  return static_cast<std::int32_t>(bit_cast<std::int64_t>(magnitude) >> 52);
}

/// What the rows pay: each its pair's cost, or else a finite limit.
struct matching_stats : matching_sums {
  enum sign : std::uint8_t { negative = 1, zero = 2, positive = 4 };

  /// Of the magnitudes that are not zero.
  std::int16_t lowest_binade = INT16_MAX;
  std::uint8_t signs = 0;
  top_two paid;
  double largest_dual = 0;

  KUHN_HOST_DEVICE void pay(double cost) {
    const double magnitude = magnitude_of(cost);
    const bool is_zero = !is_smaller(0, magnitude);
    paid.add(magnitude);
    signs |= is_zero ? zero : (is_smaller(cost, 0) ? negative : positive);
    lowest_binade = static_cast<std::int16_t>(
        lesser<std::int32_t>(is_zero ? INT16_MAX : binade_of(magnitude), lowest_binade));
  }

  KUHN_HOST_DEVICE void merge(const matching_stats& other) {
    total = total + other.total;
    pairs += other.pairs;
    lowest_binade = lesser(other.lowest_binade, lowest_binade);
    signs |= other.signs;
    paid.merge(other.paid);
    largest_dual = larger_magnitude(largest_dual, other.largest_dual);
  }
};

/// A pair that is not within the limit counts as a dropped row.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE KUHN_INLINE matching_stats gather_stats(Group& group, const Problem& costs,
                                                         const matching& found,
                                                         const rules& given) {
  matching_stats own;
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row < costs.rows; row += group.size()) {
    own.largest_dual = larger_magnitude(own.largest_dual, magnitude_of(found.u[row]));
    const std::int32_t col = found.col_of_row[row];
    if (col == unmatched) continue;
    own.largest_dual = larger_magnitude(own.largest_dual, magnitude_of(found.v[col]));
    const auto cost = costs(row, col);
    if (given.may_drop_rows && !is_within_limit(cost, given)) continue;
    own.total = own.total + split(cost);
    own.pay(ieee::to_double(widen(cost)));
    ++own.pairs;
  }
  matching_stats all = group.reduce(own, costs.rows);
  if (all.pairs < costs.rows && given.has_limit())
    all.pay(is_smaller(given.wide_sign(), 0) ? negated(given.limit) : given.limit);
  return all;
}

}  // namespace kuhn::detail
