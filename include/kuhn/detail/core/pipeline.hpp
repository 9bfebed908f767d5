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
  bool has_overflowed = false;
  bool is_in_doubt = false;
};

/// Sums an attempt's matching, and decides whether it needs another. Only rank 0 gets the total.
KUHN_EITHER_SIDE
template <class Group, class Problem>
KUHN_HOST_DEVICE KUHN_INLINE verdict judge(Group& group, const Problem& costs,
                                           const matching& found, const attempt& result,
                                           const rules& given, const cost_transform& read,
                                           bool wants_total) {
  using value_type = typename Problem::value_type;
  const bool is_solved = result.status == status::optimal;
  verdict own{{{0, 0}, costs.rows}};
  if (result.is_exact) {
    // Every thread knows this verdict, so none need wait for the total.
    if (wants_total)
      group.lead([&](auto& leaders) { own.sums.total.low = sum_costs(leaders, costs, found); });
    return own;
  }
  group.lead([&](auto& leaders) {
    const matching_stats stats = is_solved ? gather_stats(leaders, costs, found) : matching_stats{};
    own.sums = stats;
    // A rewritten problem is the last attempt.
    if (read.kind > cost_transform::stage::scaled_down) return;
    const double magnitude = larger(result.peak, result.is_peak_final ? 0 : stats.largest_dual);
    own.has_overflowed = std::is_same_v<value_type, double> &&
                         read.kind == cost_transform::stage::as_given &&
                         may_have_overflowed(result.status, stats, magnitude, costs.rows);
    own.is_in_doubt =
        is_solved && is_in_doubt<value_type>(stats, as_given(magnitude, read), costs.rows, given);
  });
  return group.broadcast(own);
}

/// `solver(read)` fills `found` for the costs as `read` gives them, and returns an `attempt`. The
/// whole group calls it, and gets the same answer, with `found` visible to all. It is never given
/// an empty problem, must terminate even if its sums overflow, and must keep its prices whole
/// numbers (or halves, under a limit) when the costs are integers.
KUHN_EITHER_SIDE
template <class Group, class Problem, class Solver>
KUHN_HOST_DEVICE KUHN_INLINE status solve_problem(Group& group, const Problem& costs,
                                                  const rules& asked, Solver& solver,
                                                  const matching& found, double* saved_duals,
                                                  const destination& to) {
  using value_type = typename Problem::value_type;
  const rules* const replaced = own_rules(costs.matrix);
  const rules& given = replaced != nullptr ? *replaced : asked;
  cost_transform read = cost_transform::first<value_type>(given);
  const problem_form form{costs.rows, costs.cols, costs.is_transposed,
                          std::is_integral_v<value_type>};
  attempt result{};
  verdict judged;
  for (;;) {
    result = costs.rows > 0
                 ? solver(read)
                 : attempt{to.place.is_valid ? status::optimal : status::invalid_size, 0};
    const bool is_solved = result.status == status::optimal;
    if (is_solved && given.has_limit()) drop_pairs_at_limit(group, costs, found, given);
    if (is_solved) settle_ties(group, costs, found);
    judged = judge(group, costs, found, result, given, read, static_cast<bool>(to.out.total));
    // A rewritten problem has the same matching, but the duals of the attempt before it stand.
    if (is_solved && read.kind > cost_transform::stage::scaled_down) break;

    if (std::is_same_v<value_type, double> && judged.has_overflowed) {
      read = scaled_down(read);
    } else {
      const bool has_duals =
          is_solved && given.has_duals && (judged.sums.pairs == costs.rows || given.has_limit());
      write_duals(group, to, form, found, has_duals, given, read);
      if (!judged.is_in_doubt) break;
      if (!rewrite_costs(group, costs, solver, found, given, saved_duals, read)) break;
    }
    group.sync();
  }
  write_matching(group, to, form, found, result.status, judged.sums, given);
  finish_outputs(group, costs, found, to, judged.sums.pairs, given);
  return result.status;
}

}  // namespace kuhn::detail
