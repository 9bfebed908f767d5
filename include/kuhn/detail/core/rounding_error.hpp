// The solvers work in double. This tells from a finished attempt whether that was enough.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/core/problem.hpp>

namespace kuhn::detail {

/// Below this, no sum of a cost and the solver's state rounds to infinity.
inline constexpr double overflow_threshold = 0x1p960;
/// Below this, a sum that rounds to infinity is longer than any path that the solver took. So a
/// matching of every row stands.
inline constexpr double near_overflow = 0x1p1008;
inline constexpr double overflow_scale = 0x1p-100;
/// Below this, sums of a few integers and halves are exact.
inline constexpr double exact_integers = 0x1p50;
/// How far a solver's state may rise above float costs, which leave 29 bits of a double spare.
inline constexpr double float_headroom = 0x1p24;
/// The same for doubles, which may lose what any long sum would.
inline constexpr double double_headroom = 0x1p10;
/// Where the matched costs do not show the ordinary costs' size, values from here up count as
/// large.
inline constexpr double large_value = 0x1p24;
/// So few rows may all pay large values by chance, where an ordinary cost would do as well.
inline constexpr std::int32_t few_rows = 32;
/// Two costs are of unlike sizes if none lies in this many powers of two between them.
inline constexpr int gap_binades = 8;

/// The most that one bid may move a price, given the largest magnitude among the rows' best costs.
/// Without a cap, a big-M cost that is merely second best would push prices out to its own size.
KUHN_HOST_DEVICE inline double largest_bid(double largest_best_cost) {
  // Leaves room for very many bids on one column.
  constexpr double most = near_overflow * 0x1p-13;
  // Prices are not counted in a peak. So unless the costs alone pass the threshold, prices must
  // stay far below it, and finite if they are scaled back.
  return lesser(64 * largest_best_cost,
                largest_best_cost < overflow_threshold ? most * overflow_scale : most);
}

KUHN_HOST_DEVICE inline float largest_bid(float largest_best_cost) {
  return ieee::multiply(64.0F, ieee::min(largest_best_cost, 0x1p100F));
}

/// Whether an infinite sum may have hidden a pair that was needed. `magnitude` is the solver's.
KUHN_HOST_DEVICE inline bool may_have_overflowed(status outcome, const matching_stats& found,
                                                 double magnitude, std::int32_t rows) {
  if (is_smaller(magnitude, overflow_threshold)) return false;
  if (found.pairs == rows) return !is_smaller(larger(found.largest_dual, magnitude), near_overflow);
  return found.pairs > 0 || outcome == status::infeasible;
}

KUHN_HOST_DEVICE inline cost_transform scaled_down(cost_transform costs) {
  costs.kind = cost_transform::stage::scaled_down;
  costs.factor *= overflow_scale;
  costs.limit *= overflow_scale;
  return costs;
}

/// The magnitude, in the caller's units, to which an attempt's rounding errors are relative.
template <class Line>
KUHN_HOST_DEVICE double error_scale(const attempt& result, double largest_dual,
                                    const cost_transform& read, const residual_costs& saved) {
  const double state = larger(result.peak, result.is_peak_final ? 0 : largest_dual);
  // Scaling down rounds away the very smallest costs, as a state of this size would.
  constexpr double underflow = sizeof(Line) == 8 ? 0x1p-1022 : 0x1p-97;
  if (read.kind != cost_transform::stage::residual)
    return read.is_scaled_down() ? greater(state, underflow) * (1 / overflow_scale) : state;
  // A residual that is rounded to float loses 29 more bits, and the headroom that floats have.
  const double rounded =
      larger(result.peak, largest_dual) * (0x1p29 * float_headroom / double_headroom);
  return greater(saved.is_rounded ? rounded : state, underflow) / saved.scale;
}

struct binade_set {
  std::uint64_t bits = 0;
  KUHN_HOST_DEVICE void merge(const binade_set& other) { bits |= other.bits; }
};

/// Whether the smallest costs that the rows pay are all below `bound`, with a gap above them.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE KUHN_INLINE bool has_gap_below(Group& group, const Problem& costs,
                                                const matching& found, const matching_stats& stats,
                                                const rules& given, double bound) {
  const std::int32_t span = binade_of(bound) - stats.lowest_binade;
  if (span <= 0) return false;
  const auto bit_of = [&](double cost) {
    const auto place =
        static_cast<std::uint32_t>(binade_of(magnitude_of(cost)) - stats.lowest_binade);
    return place < 64 ? std::uint64_t{1} << place : 0;
  };
  binade_set own{stats.pairs < costs.rows ? bit_of(given.limit) : 0};
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row < costs.rows; row += group.size()) {
    const std::int32_t col = found.col_of_row[row];
    if (col != unmatched) own.bits |= bit_of(ieee::to_double(widen(costs(row, col))));
  }
  std::uint64_t covered = group.reduce(own).bits;
  for (int width = 1; width < gap_binades; width *= 2) covered |= covered >> width;
  return (span < 63 ? ~covered & ((std::uint64_t{2} << span) - 1) : 1) != 0;
}

/// Whether errors relative to `scale` may have hidden the ordinary costs. The smallest costs that
/// the rows pay are taken for those, so the matrix need not be read.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE KUHN_INLINE bool is_in_doubt(Group& group, const Problem& costs,
                                              const matching& found, const matching_stats& stats,
                                              const rules& given, double scale) {
  using value_type = typename Problem::value_type;
  if constexpr (std::is_integral_v<value_type>) {
    return sizeof(value_type) == 8 && !(scale < exact_integers) && given.limit > -0x1p64;
  } else {
    if (stats.pairs == 0) return false;
    const double least = scale * (1 / (sizeof(value_type) == 8 ? double_headroom : float_headroom));
    // One value alone is an ordinary cost. Beside any other, it may be a large one.
    const bool is_one_value =
        !is_smaller(0, stats.paid.next) && (stats.signs & (stats.signs - 1)) == 0;
    if (is_smaller(is_one_value ? stats.paid.top : stats.paid.next, least)) return true;
    const bool may_hide_size =
        (stats.signs & matching_stats::zero) != 0 ||
        (costs.rows <= few_rows && stats.lowest_binade >= binade_of(large_value));
    if (may_hide_size && is_smaller(large_value, scale)) return true;
    return has_gap_below(group, costs, found, stats, given, least);
  }
}

/// What a refinement is told of an attempt that is in doubt.
struct doubt {
  /// Of the solver's state and the matched costs, as the solver read them.
  double magnitude = 0;
  /// The duals are of no use: they dwarf the matched costs, or do not say which rows to drop.
  bool must_restart = false;
};

KUHN_HOST_DEVICE inline doubt describe_doubt(const attempt& result, const matching_stats& stats,
                                             bool has_dropped_rows, const cost_transform& read) {
  const double state = larger(result.peak, stats.largest_dual);
  if (read.kind == cost_transform::stage::residual) return {state, false};
  const double paid = stats.paid.top * magnitude_of(read.factor);
  const bool is_useless =
      !(state <= double_headroom * paid) || (has_dropped_rows && is_plus_infinity(read.limit));
  return {larger(state, paid), is_useless && read.kind != cost_transform::stage::restarted};
}

}  // namespace kuhn::detail
