// Residuals and slacks, a vector at a time.

#include <kuhn/detail/core/residual.inl>

/// Writes the residuals from `start` on or, with no `residuals`, adds the slacks to `seen`. Returns
/// where the last whole vector ends.
template <class Line>
KUHN_ISA std::int32_t read_residuals(const residual_costs& saved, const widened_span<Line>& given,
                                     std::int32_t start, Line* residuals, slack_bounds& seen) {
  constexpr std::int32_t step = lanes<double>;
  // Copies, so that the compiler knows that no store changes them.
  const residual_costs duals = saved;
  const widened_span<Line> costs = given;
  if (start + step > costs.part.count) return start;
  doubles lowest = splat(seen.lowest);
  doubles lowest_rounded = splat(seen.lowest_rounded);
  const std::int32_t of_row = residual_costs::place_of_row(costs.part.row);
  const std::int32_t of_col = duals.place_of_col(costs.part.col);
  const std::int32_t own = costs.part.is_down ? of_col : of_row;
  for (; start + step <= costs.part.count; start += step) {
    const std::int32_t others = (costs.part.is_down ? of_row : of_col) + start;
    const doubles errors = costs.errors != nullptr ? load(costs.errors + start) : splat(0.0);
    const doubles slacks =
        slack<Line>(duals, {load_doubles(costs.values + start), errors}, own, others);
    if (residuals == nullptr) {
      lowest = min(slacks, lowest);
      if (sizeof(Line) == 4)
        lowest_rounded = min(slack_if_rounded(duals, slacks, own, others), lowest_rounded);
    } else {
      double wide[step];
      store(wide, residual(duals, slacks, own, others));
      for (std::int32_t lane = 0; lane < step; ++lane)
        residuals[start + lane] = static_cast<Line>(wide[lane]);
    }
  }
  seen = {min_across(lowest), min_across(lowest_rounded)};
  return start;
}
