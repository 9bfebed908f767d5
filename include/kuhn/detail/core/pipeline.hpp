// One problem from costs to outputs, the same on host and device.
#pragma once

#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/cost_transform.hpp>
#include <kuhn/detail/core/group.hpp>
#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/core/outputs.hpp>
#include <kuhn/detail/core/problem.hpp>
#include <kuhn/detail/core/refinement.hpp>

namespace kuhn::detail {

/// A cost source overloads this if its matrix holds other costs than the caller's limit refers to.
template <class Matrix>
KUHN_HOST_DEVICE const rules* own_rules(const Matrix& /*matrix*/) {
  return nullptr;
}

/// A cost source overloads this to choose among equally good matchings. The whole group calls it.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE void settle_ties(Group& /*group*/, const Problem& /*costs*/,
                                  const matching& /*found*/) {}

/// A cost source overloads this to add to the outputs, once `pairs` pairs are written.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE void finish_outputs(Group& /*group*/, const Problem& /*costs*/,
                                     const matching& /*found*/, const destination& /*to*/,
                                     std::int32_t /*pairs*/, const rules& /*given*/) {}

/// The same for a problem that was cancelled, perhaps before its matrix was made.
template <class Costs>
void finish_cancelled_outputs(const Costs& /*costs*/, const extent& /*place*/) {}

/// What an attempt's matching adds up to, and whether double arithmetic was enough for it.
struct verdict {
  matching_sums sums;
  doubt cause = {};
  bool has_overflowed = false;
  bool is_in_doubt = false;
};

/// Sums an attempt's matching, and decides whether it needs another. Only rank 0 gets the total.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE KUHN_INLINE verdict judge(Group& group, const Problem& costs,
                                           const matching& found, const attempt& result,
                                           const rules& given, const cost_transform& read,
                                           const residual_costs& saved, bool wants_total) {
  using value_type = typename Problem::value_type;
  const bool is_solved = result.status == status::optimal;
  verdict own{{{0, 0}, costs.rows}};
  if (result.is_exact && read.kind != cost_transform::stage::residual) {
    // Every thread knows this verdict, so none need wait for the total.
    if (wants_total)
      group.lead([&](auto& leaders) { own.sums.total.low = sum_costs(leaders, costs, found); });
    return own;
  }
  group.lead([&](auto& leaders) {
    const matching_stats stats =
        is_solved ? gather_stats(leaders, costs, found, given) : matching_stats{};
    own.sums = stats;
    const double scale =
        error_scale<typename Problem::line_type>(result, stats.largest_dual, read, saved);
    own.has_overflowed = std::is_same_v<value_type, double> &&
                         read.kind == cost_transform::stage::as_given &&
                         may_have_overflowed(result.status, stats, scale, costs.rows);
    own.is_in_doubt = is_solved && is_in_doubt(leaders, costs, found, stats, given, scale);
    if (own.is_in_doubt) own.cause = describe_doubt(result, stats, stats.pairs < costs.rows, read);
  });
  return group.broadcast(own);
}

/// A residual problem matches every row, some at the limit, and rounding may let a pair at the
/// limit into any other.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE void drop_pairs_at_limit(Group& group, const Problem& costs, const matching& found,
                                          const rules& given) {
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row < costs.rows; row += group.size()) {
    const std::int32_t col = found.col_of_row[row];
    if (col == unmatched || is_within_limit(costs(row, col), given)) continue;
    found.col_of_row[row] = unmatched;
    found.row_of_col[col] = unmatched;
  }
  group.sync();
}

/// `solver(read)` fills `found` for the costs as `read` gives them, and returns an `attempt`. The
/// whole group calls it, and gets the same answer, with `found` visible to all. It is never given
/// an empty problem, must terminate even if its sums overflow, and must keep its prices whole
/// numbers (or halves, under a limit) when the costs are integers. Its rounding errors must be
/// relative to `attempt::peak` and its duals, which may be of any size. Only the stage `as_given`
/// may start from a hint.
KUHN_EITHER_SIDE
template <class Group, class Problem, class Solver>
KUHN_HOST_DEVICE KUHN_INLINE status solve_problem(Group& group, const Problem& costs,
                                                  const rules& asked, Solver& solver,
                                                  const matching& found, double* const& saved_duals,
                                                  const destination& to) {
  using value_type = typename Problem::value_type;
  const rules* const replaced = own_rules(costs.matrix);
  const rules& given = replaced != nullptr ? *replaced : asked;
  cost_transform read = cost_transform::first<value_type>(given);
  const problem_form form{costs.rows, costs.cols, costs.is_transposed,
                          std::is_integral_v<value_type>};
  attempt result{};
  verdict judged;
  // Looked up at each use, so that a kernel need not keep the address in registers.
  const auto saved = [&]() -> residual_costs& {
    return *reinterpret_cast<residual_costs*>(saved_duals);
  };
  for (;;) {
    read.residuals = &saved();
    result = costs.rows > 0
                 ? solver(read)
                 : attempt{to.place.is_valid ? status::optimal : status::invalid_size, 0};
    judged =
        judge(group, costs, found, result, given, read, saved(), static_cast<bool>(to.out.total));
    if (std::is_same_v<value_type, double> && judged.has_overflowed) {
      read = scaled_down(read);
    } else {
      // A residual problem has the same matching, but the duals of the attempt before it stand.
      if (read.kind != cost_transform::stage::residual) {
        const bool has_duals = result.status == status::optimal && given.has_duals &&
                               (judged.sums.pairs == costs.rows || given.has_limit());
        write_duals(group, to, form, found, has_duals, given, read);
      }
      if (!judged.is_in_doubt) break;
      if constexpr (most_levels<value_type> > 0) {
        refinement<Group, Problem> round(group, costs, found, given, saved());
        if (!round.rewrite(solver, judged.cause, read)) break;
      }
    }
    group.sync();
  }
  if (result.status == status::optimal) {
    const bool is_residual = read.kind == cost_transform::stage::residual;
    if (given.has_limit() || (given.may_drop_rows && is_residual))
      drop_pairs_at_limit(group, costs, found, given);
    settle_ties(group, costs, found);
  }
  write_matching(group, to, form, found, result.status, judged.sums, given);
  finish_outputs(group, costs, found, to, judged.sums.pairs, given);
  return result.status;
}

}  // namespace kuhn::detail
