// Where double arithmetic was not enough, the duals are subtracted from the costs exactly, and the
// same solver runs on what is left (see residual.hpp). Each round takes out the largest values.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/group.hpp>
#include <kuhn/detail/core/residual.hpp>
#include <kuhn/detail/core/rounding_error.hpp>

namespace kuhn::detail {

/// Sums of many values below this are far from overflow.
inline constexpr double safe_magnitude = 0x1p900;

/// A level's grid is at least this share of its terms, so that sums of a few of them are exact.
inline constexpr double level_span = 0x1p-50;

/// Between two and four times `value`.
KUHN_HOST_DEVICE inline double power_of_two_above(double value) {
  return ::scalbn(4.0, ::ilogb(value));
}

template <class Solver, class = void>
inline constexpr bool has_own_slack_pass = false;
template <class Solver>
inline constexpr bool has_own_slack_pass<Solver, std::void_t<decltype(&Solver::slack_pass)>> = true;

/// One round, for a matching that is in doubt. The whole group makes it and calls `rewrite`.
template <class Group, class Problem>
class refinement {
  using value_type = typename Problem::value_type;
  using Line = typename Problem::line_type;
  using stage = cost_transform::stage;
  static constexpr bool is_integer = std::is_integral_v<value_type>;

 public:
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE refinement(Group& group, const Problem& costs,
                                                 const matching& found, const rules& given,
                                                 residual_costs& saved)
      : group_(group), costs_(costs), found_(found), given_(given), saved_(saved) {}

  /// Sets `read` for another attempt, which a barrier must precede, or returns false if the
  /// matching stands. A solver with a quicker way than `slack_pass` has a member of that name.
  KUHN_EITHER_SIDE
  template <class Solver>
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE KUHN_HOST_COLD bool rewrite(Solver& solver, const doubt& last,
                                                                  cost_transform& read) {
    if (read.kind != stage::residual) {
      if (group_.rank() == 0) start(last, read);
      group_.sync();
    }
    const finest_level level = last.must_restart ? finest_level{} : level_for(last.magnitude);
    if (!last.must_restart) {
      if (level.grid == 0) return false;
      add_prices(level);
      group_.sync();
    }
    if (saved_.listed_cols != nullptr) list_matched_cols();
    const sum_of<double> on_pairs = store_terms(level);
    clear_unmatched_cols(level);
    group_.sync();

    read = {stage::residual, false, false, infinity, given_.wide_sign(), &saved_};
    const slack_bounds slacks = slack_pass(solver, read);
    // No matching is cheaper than the one that was found by more than this.
    const double gap = group_.reduce(on_pairs).value - not_hoisted(costs_.rows) * slacks.lowest;
    if (last.must_restart) {
      read = restarted(gap);
      return true;
    }
    if (!(gap > 0 && gap < near_overflow * 0x1p10)) return false;
    if (group_.rank() == 0) set_reach(power_of_two_above(gap), slacks);
    return true;
  }

 private:
  /// The level that takes this round's duals.
  struct finest_level {
    std::int32_t index = -1;
    double grid = 0;
    double size = 0;
  };

  /// `scale` is that of the attempt's costs, so that its duals are added like any later ones.
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void start(const doubt& last, const cost_transform& read) {
    saved_ = {};
    saved_.scale = magnitude_of(read.factor);
    const bool is_huge = std::is_same_v<value_type, double> && !last.must_restart &&
                         last.magnitude > safe_magnitude * saved_.scale;
    const double factor = is_huge ? overflow_scale : 1;
    saved_.factor = given_.wide_sign() * factor;
    saved_.inverse = is_huge ? 1 / overflow_scale : 1;
    if (given_.has_limit()) {
      const split_number limit = exact_limit<value_type>(given_);
      saved_.limit = limit.rounded() * factor;
      saved_.limit_error = (limit.high - saved_.limit * saved_.inverse) + limit.low;
    } else {
      saved_.limit = read.limit * (factor / saved_.scale);
    }
    saved_.needs_cap = last.must_restart || is_huge || !is_plus_infinity(saved_.limit);
    saved_.rows = costs_.rows;
    saved_.is_square = costs_.rows == costs_.cols;
    const bool lists_cols = !std::is_same_v<Group, lone_thread> && !saved_.is_square;
    saved_.level_length = 2 + costs_.rows + (lists_cols ? costs_.rows : costs_.cols);
    saved_.terms = reinterpret_cast<double*>(&saved_ + 1) + saved_.level_length;
    if (lists_cols)
      saved_.listed_cols = reinterpret_cast<std::int32_t*>(saved_.level(most_levels<value_type>));
  }

  /// For duals of this magnitude. Its grid is coarser than the solver's errors, so that duals that
  /// should be equal become so. The grid is 0 if no finer one can be had.
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE finest_level level_for(double magnitude) const {
    const double own_size = magnitude / (saved_.inverse * saved_.scale);
    const double size = greater(own_size, saved_.reach / saved_.inverse);
    if (!(size < near_overflow)) return {};
    const double noise = is_integer ? 0 : own_size * (saved_.is_rounded ? 0x1p-28 : 0x1p-46);
    const double finest = greater(size * level_span, is_integer ? 0.25 : 0x1p-1074);
    const double grid = power_of_two_above(greater(noise, finest));
    const std::int32_t used = saved_.levels;
    if (used > 0 && !(rounder_for(grid) < *saved_.level(used - 1))) return {};
    if (used > 0 && grid >= saved_.level_size * level_span)
      return {used - 1, grid, saved_.level_size};
    return used < most_levels<value_type> ? finest_level{used, grid, size} : finest_level{};
  }

  /// Adds the attempt's prices to the columns' terms, and leaves each sum in its row's place.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void add_prices(const finest_level& finest) {
    const std::int32_t old_levels = saved_.levels;
    KUHN_ROLLED
    for (std::int32_t row = group_.rank(); row < costs_.rows; row += group_.size()) {
      const std::int32_t col = found_.col_of_row[row];
      const std::int32_t own = residual_costs::place_of_row(row);
      const std::int32_t old = old_levels > 0 ? saved_.place_of_col(col) : 0;
      // A rectangle's solver was given each price, cut off at the reach: see `residual`.
      const bool was_whole =
          old_levels == 0 || (!saved_.is_square && saved_.sums()[old] >= -saved_.reach);
      KUHN_ROLLED
      for (std::int32_t level = 0; level <= finest.index; ++level) {
        double* const terms = saved_.level(level);
        terms[own] = level < old_levels && !was_whole ? terms[old] : 0;
      }
      if (col == unmatched) continue;
      const double change = found_.v[col] / (saved_.inverse * saved_.scale) +
                            (saved_.is_square || was_whole ? 0 : saved_.reach / saved_.inverse);
      saved_.level(finest.index)[own] +=
          one_double::round_to_grid(change, rounder_for(finest.grid));
    }
  }

  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void list_matched_cols() {
    std::int32_t count = 0;
    KUHN_ROLLED
    for (std::int32_t col = group_.rank(); col - group_.rank() < costs_.cols;
         col += group_.size()) {
      const bool is_matched = col < costs_.cols && found_.row_of_col[col] != unmatched;
      const std::int32_t at = group_.exclusive_sum(is_matched, count);
      if (is_matched) saved_.listed_cols[at] = col;
    }
    KUHN_ROLLED
    for (std::int32_t at = count + group_.rank(); at < costs_.rows; at += group_.size()) {
      saved_.listed_cols[at] = INT32_MAX;
    }
    group_.sync();
  }

  /// Moves the columns' terms to their places, and gives each row those that make its pair tight,
  /// up to what the grids cannot hold. Returns this thread's sum of those slacks' magnitudes.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE sum_of<double> store_terms(const finest_level& finest) {
    const std::int32_t last = finest.index;
    const double rounder = rounder_for(finest.grid);
    sum_of<double> slacks;
    KUHN_ROLLED
    for (std::int32_t row = group_.rank(); row < costs_.rows; row += group_.size()) {
      const std::int32_t col = found_.col_of_row[row];
      const std::int32_t own = residual_costs::place_of_row(row);
      // A dropped row stands for a pair, at the limit, with an unmatched column.
      one_double::exact_cost paid{not_a_number, 0};
      if (col != unmatched) paid = one_double::exactly(costs_(row, col));
      paid = one_double::cap<Line>(saved_, paid);
      const std::int32_t place = col != unmatched ? saved_.place_of_col(col) : 0;
      double u = 0;
      double v = 0;
      KUHN_ROLLED
      for (std::int32_t level = 0; level <= last; ++level) {
        double* const terms = saved_.level(level);
        const double part = one_double::round_to_grid(paid.value, level == last ? rounder : *terms);
        paid.value -= part;
        v += terms[own];
        if (col != unmatched) terms[place] = terms[own];
        terms[own] = part - terms[own];
        u += terms[own];
      }
      saved_.sums()[own] = u * saved_.inverse;
      if (col != unmatched) saved_.sums()[place] = v * saved_.inverse;
      if (paid.value < infinity) slacks.value += ::fabs(paid.value * saved_.inverse + paid.error);
    }
    if (group_.rank() != 0 || last < 0) return slacks;
    saved_.levels = static_cast<std::uint8_t>(last + 1);
    saved_.level_size = finest.size;
    *saved_.level(last) = rounder;
    return slacks;
  }

  /// In the sums too. Column `unmatched` stands for the zero.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void clear_unmatched_cols(const finest_level& finest) {
    const std::int32_t cols = saved_.listed_cols == nullptr ? costs_.cols : 0;
    KUHN_ROLLED
    for (std::int32_t col = group_.rank() + unmatched; col < cols; col += group_.size()) {
      if (col != unmatched && found_.row_of_col[col] != unmatched) continue;
      KUHN_ROLLED
      for (std::int32_t level = -1; level <= finest.index; ++level) {
        saved_.level(level)[saved_.place_of_zero() + 1 + col] = 0;
      }
    }
  }

  KUHN_EITHER_SIDE
  template <class Solver>
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE slack_bounds slack_pass(Solver& solver,
                                                              const cost_transform& read) {
    if constexpr (has_own_slack_pass<Solver>) {
      return solver.slack_pass(read);
    } else {
      // The caller's rows are the likelier to be contiguous.
      const bool flip = costs_.is_transposed;
      slack_bounds seen;
      KUHN_ROLLED
      for (std::int32_t outer = 0; outer < (flip ? costs_.cols : costs_.rows); ++outer) {
        KUHN_ROLLED
        for (std::int32_t inner = group_.rank(); inner < (flip ? costs_.rows : costs_.cols);
             inner += group_.size()) {
          const std::int32_t own = residual_costs::place_of_row(flip ? inner : outer);
          const std::int32_t other = saved_.place_of_col(flip ? outer : inner);
          const double slack = one_double::slack<Line>(
              saved_, one_double::exactly(costs_.matrix(outer, inner)), own, other);
          seen.merge({slack, one_double::slack_if_rounded(saved_, slack, own, other)});
        }
      }
      return group_.reduce(seen);
    }
  }

  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE void set_reach(double reach, const slack_bounds& slacks) {
    saved_.reach = reach;
    // A limit brings halves into integers.
    saved_.scale = is_integer ? 2 : 0x1p60 / lesser(greater(reach, 0x1p-840), 0x1p960);
    const bool has_long_duals =
        !saved_.is_square && *saved_.level(saved_.levels - 1) < rounder_for(reach * 0x1p-21);
    saved_.is_rounded = sizeof(Line) == 4 && (slacks.lowest_rounded < reach || has_long_duals);
  }

  /// With no duals, the gap bounds every cost that an optimum can hold. A limit above it keeps the
  /// solver's prices down, and gives the rows that `partial` drops a price.
  KUHN_HOST_DEVICE KUHN_DEVICE_INLINE cost_transform restarted(double gap) const {
    cost_transform read = cost_transform::first<value_type>(given_);
    if (std::is_same_v<value_type, double> && !(gap < safe_magnitude)) {
      read = scaled_down(read);
      gap =
          lesser(gap * overflow_scale, not_hoisted(costs_.rows) * (0x1p1023 * overflow_scale * 4));
    }
    read.kind = stage::restarted;
    read.may_drop_rows = true;
    read.limit = lesser(gap > 0 ? power_of_two_above(gap) : 1, read.limit);
    return read;
  }

  Group& group_;
  const Problem& costs_;
  const matching& found_;
  const rules& given_;
  residual_costs& saved_;
};

}  // namespace kuhn::detail
