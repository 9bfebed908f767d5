// The solvers work in double. Where that was not enough, the costs are rewritten into an equivalent
// problem for which it is, and the same solver runs again.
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

/// A solver's magnitude in the caller's units. Scaling down rounds away the very smallest costs, as
/// a state the size of the smallest normal number would.
KUHN_HOST_DEVICE inline double as_given(double magnitude, const cost_transform& read) {
  if (read.kind != cost_transform::stage::scaled_down) return magnitude;
  return greater(magnitude, 0x1p-1022) * (1 / overflow_scale);
}

/// Whether the solver's state grew so large that ordinary costs may have been rounded away.
template <class T>
KUHN_HOST_DEVICE bool is_in_doubt(const matching_stats& found, double magnitude, std::int32_t rows,
                                  const rules& given) {
  if constexpr (std::is_integral_v<T>) {
    return sizeof(T) == 8 && magnitude >= exact_integers && given.limit > -0x1p64;
  } else {
    // Doubles may lose what any long sum would.
    constexpr double headroom = sizeof(T) == 8 ? 0x1p10 : float_headroom;
    if (magnitude <= headroom * found.costs.next || found.pairs == 0) return false;
    const double total = ::fabs(found.total.low);
    const bool is_one_value =
        found.costs.next == 0 && total == rows * found.costs.top && total < infinity;
    return !is_one_value || magnitude > headroom * found.costs.top;
  }
}

/// Whether an auction's prices, which rose to `peak`, stayed near the matched costs, so that none
/// of those was rounded away.
template <class Line>
KUHN_HOST_DEVICE bool prices_kept_precision(double peak, double largest_matched, bool is_integer) {
  return (is_integer && peak < exact_integers) ||
         peak <= largest_matched * (sizeof(Line) == 8 ? 0x1p12 : float_headroom);
}

template <class Solver, class = void>
inline constexpr bool has_own_magnitude_pass = false;
template <class Solver>
inline constexpr bool
    has_own_magnitude_pass<Solver, std::void_t<decltype(&Solver::magnitude_pass)>> = true;

/// The largest magnitudes among the costs that `read` gives below its limit. A solver with a
/// quicker way to find them has a member `magnitude_pass(read)`.
KUHN_EITHER_SIDE
template <class Group, class Problem, class Solver>
KUHN_HOST_DEVICE top_two magnitude_pass(Group& group, const Problem& costs, Solver& solver,
                                        const cost_transform& read) {
  if constexpr (has_own_magnitude_pass<Solver>) {
    return solver.magnitude_pass(read);
  } else {
    // The caller's rows are the likelier to be contiguous.
    const bool flip = costs.is_transposed;
    top_two seen;
    for (std::int32_t outer = 0; outer < (flip ? costs.cols : costs.rows); ++outer) {
      KUHN_ROLLED
      for (std::int32_t inner = group.rank(); inner < (flip ? costs.rows : costs.cols);
           inner += group.size()) {
        const double value = ieee::to_double(
            read(costs.matrix(outer, inner), flip ? inner : outer, flip ? outer : inner));
        if (::fabs(value) > seen.next && value < read.limit) seen.add(::fabs(value));
      }
    }
    return group.reduce(seen);
  }
}

/// Floats. A big-M cost F that outweighs all other costs together only has its uses counted, so any
/// other such value ranks the matchings alike. Returns false if there is nothing to shrink.
KUHN_HOST_DEVICE inline bool shrink_big_m(cost_transform& read, top_two costs, std::int32_t rows) {
  // An augmenting path changes the total by k * F + r, with |k| < 2 * rows and |r| < rest.
  const double rest = 2.0 * rows * costs.next;
  const bool has_big_m = costs.next > 0 && costs.top > 8 * rest;
  const bool has_huge_limit = read.limit < infinity && read.limit > 2.0 * rows * costs.top;
  if (!has_big_m && !has_huge_limit) return false;

  read.kind = cost_transform::stage::shrunk_big_m;
  read.ceiling = read.limit;
  if (has_big_m) {
    read.big_m = costs.top;
    read.stand_in = ::scalbn(1.0, ::ilogb(rest) + 3);
  }
  if (has_huge_limit) {
    read.limit = infinity;
  } else if (read.limit < infinity) {
    // The limit keeps its place among those changes.
    const double big_ms = ::rint(read.limit / read.big_m);
    const double remainder = ::fma(-big_ms, read.big_m, read.limit);
    read.limit = big_ms * read.stand_in + lesser(greater(remainder, -rest), rest);
  }
  // Sums of what is left may still overflow.
  if (lesser(costs.top, read.stand_in) > overflow_threshold / rows) {
    read = scaled_down(read);
    read.kind = cost_transform::stage::shrunk_big_m;
    read.ceiling *= overflow_scale;
    read.big_m *= overflow_scale;
    read.stand_in *= overflow_scale;
  }
  return true;
}

/// 64-bit integers. If the duals are off by at most e, no better matching has a slack above
/// 2 * rows * e. Slacks cut off there are small enough to be exact. Returns false if e is 0.
KUHN_EITHER_SIDE
template <class Group, class Problem, class Solver>
KUHN_HOST_DEVICE bool take_residual(Group& group, const Problem& costs, Solver& solver,
                                    const matching& found, const rules& given, double* saved_duals,
                                    cost_transform& read) {
  double* const base_u = saved_duals;
  double* const base_v = saved_duals + costs.rows;
  read.kind = cost_transform::stage::residual;
  read.whole_limit = half_integer_limit(given.limit);
  read.limit = infinity;
  read.may_drop_rows = false;
  read.base_u = base_u;
  read.base_v = base_v;

  top_two on_pairs;
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row < costs.rows; row += group.size()) {
    base_u[row] = found.u[row];
    const std::int32_t col = found.col_of_row[row];
    // A dropped row stands for a pair, at the limit, with an unmatched column.
    on_pairs.add(::fabs(col == unmatched
                            ? (read.whole_limit - split_number::of(found.u[row])).rounded()
                            : read.slack(split(costs(row, col)), found.u[row], found.v[col])));
  }
  KUHN_ROLLED
  for (std::int32_t col = group.rank(); col < costs.cols; col += group.size()) {
    base_v[col] = found.v[col];
  }
  group.sync();
  // With no reach, only the negative slacks are left.
  const double below_zero = magnitude_pass(group, costs, solver, read).top / 2;
  const double error = greater(group.reduce(on_pairs).top, below_zero);
  read.reach = 2.0 * costs.rows * error + 1;
  return error > 0;
}

/// A residual problem matches every row, some at the limit, and rounding may let a pair at the
/// limit into any other.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE void drop_pairs_at_limit(Group& group, const Problem& costs, const matching& found,
                                          const rules& given) {
  const split_number limit = std::is_integral_v<typename Problem::value_type>
                                 ? half_integer_limit(given.limit)
                                 : split_number{0, given.limit};
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row < costs.rows; row += group.size()) {
    const std::int32_t col = found.col_of_row[row];
    if (col == unmatched || (split(costs(row, col)) * given.wide_sign() - limit).rounded() < 0)
      continue;
    found.col_of_row[row] = unmatched;
    found.row_of_col[col] = unmatched;
  }
  group.sync();
}

/// The doubles that `rewrite_costs` needs in `saved_duals`.
template <class T>
KUHN_HOST_DEVICE constexpr std::int64_t saved_dual_count(std::int64_t rows, std::int64_t cols) {
  return is_wide_integer<T> ? rows + cols : 0;
}

/// Sets `read` for a last attempt, or returns false if the matching stands after all.
KUHN_EITHER_SIDE
template <class Group, class Problem, class Solver>
KUHN_HOST_DEVICE KUHN_HOST_COLD bool rewrite_costs(Group& group, const Problem& costs,
                                                   Solver& solver, const matching& found,
                                                   const rules& given, double* saved_duals,
                                                   cost_transform& read) {
  using value_type = typename Problem::value_type;
  read = cost_transform::first<value_type>(given);
  if constexpr (!std::is_integral_v<value_type>) {
    return shrink_big_m(read, magnitude_pass(group, costs, solver, read), costs.rows);
  } else if constexpr (sizeof(value_type) == 8) {
    return take_residual(group, costs, solver, found, given, saved_duals, read);
  } else {
    return false;
  }
}

}  // namespace kuhn::detail
