// What far clouds add to the pipeline: a limit in terms of the solver's costs, and a total and
// duals in terms of the true distances.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/sources/distance/frame_builder.hpp>

namespace kuhn::detail {

template <class T>
KUHN_HOST_DEVICE KUHN_INLINE const rules* own_rules(const distance_matrix<T>& matrix) {
  return matrix.is_far() ? &matrix.local->solver_rules : nullptr;
}

/// Gives back to the written duals what was taken from the costs. Unmatched columns keep their 0.
/// Each thread changes the entries that it wrote.
KUHN_EITHER_SIDE
template <class Group, class T>
KUHN_HOST_DEVICE KUHN_INLINE void restore_duals(Group& group, const frame<T>& local,
                                                bool is_transposed, const destination& to) {
  const std::int32_t long_side = is_transposed ? 0 : 1;
  const double moved = local.sides[long_side].cutoff;
  KUHN_ROLLED
  for (std::int32_t side = 0; side < 2; ++side) {
    const centred_cloud<T>& own = local.sides[side];
    auto* duals = static_cast<double*>(side == 0 ? to.out.row_duals.data : to.out.col_duals.data);
    if (duals == nullptr) continue;
    duals += to.place.index * (side == 0 ? to.padded_rows : to.padded_cols);
    KUHN_ROLLED
    for (std::int32_t point = group.rank(); point < own.count; point += group.size()) {
      const double taken = lesser(own.offsets[point], own.cutoff);
      duals[point] += local.solver_rules.wide_sign() *
                      (side == long_side ? taken - moved : (taken + moved) + local.base);
    }
  }
}

KUHN_EITHER_SIDE
template <class Group, class T, class Poll>
KUHN_HOST_DEVICE KUHN_INLINE void restore_outputs(Group& group, const distance_matrix<T>& matrix,
                                                  bool is_transposed, const matching& found,
                                                  const destination& to, std::int32_t pairs,
                                                  Poll poll) {
  if (!matrix.is_far()) return;
  restore_duals(group, *matrix.local, is_transposed, to);
  if (pairs == 0 || !to.out.total) return;
  const std::int32_t* const partners = is_transposed ? found.row_of_col : found.col_of_row;
  sum_of<double> own;
  KUHN_ROLLED
  for (std::int32_t row = group.rank(); row < to.place.rows; row += group.size()) {
    if (partners[row] == unmatched) continue;
    own.value += matrix.template distance<double>(row, partners[row]);
    poll(matrix.dimensions);
  }
  const double total = group.reduce(own).value;
  if (group.rank() == 0) to.out.total.store(to.place.index, total);
}

}  // namespace kuhn::detail
