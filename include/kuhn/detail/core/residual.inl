// The arithmetic of residual.hpp, for one cost at a time or a vector of them. It is included where
// `doubles`, `splat`, `load`, `min` and `max` are defined.

struct exact_cost {
  doubles value;
  /// What `value` is too coarse to hold, in the caller's units.
  doubles error;
};

/// See `rounder_for`.
KUHN_ISA KUHN_INLINE doubles round_to_grid(doubles value, double rounder) {
  return (value + splat(rounder)) - splat(rounder);
}

/// Applies the factor and the limit. Forbidden and invalid costs become the limit too. Only costs
/// that are read as doubles are ever scaled, or have an error.
template <class Line>
KUHN_ISA KUHN_INLINE exact_cost cap(const residual_costs& duals, exact_cost cost) {
  const doubles limit = splat(duals.limit);
  const doubles value = cost.value * splat(duals.factor);
  if constexpr (sizeof(Line) == 4) {
    return {value > splat(-double{infinity}) ? min(value, limit) : limit, splat(0.0)};
  } else {
    const doubles inverse = splat(duals.inverse);
    const doubles sign = splat(duals.factor * duals.inverse);
    const doubles limit_error = splat(duals.limit_error);
    const doubles error = (cost.value * sign - value * inverse) + cost.error * sign;
    const doubles excess = (value - limit) * inverse + (error - limit_error);
    return {excess < splat(0.0) ? value : limit, excess < splat(0.0) ? error : limit_error};
  }
}

/// cost - u - v in the caller's units, for costs of the line whose terms are at `own`, and of
/// those from `others` on. It may be NaN if it is not finite.
template <class Line>
KUHN_ISA KUHN_INLINE doubles slack(const residual_costs& duals, exact_cost cost, std::int32_t own,
                                   std::int32_t others) {
  // A level turns an infinite cost into NaN, so most problems need no more of `cap` than the sign.
  if (duals.needs_cap) {
    cost = cap<Line>(duals, cost);
  } else {
    cost = {cost.value * splat(duals.factor), cost.error * splat(duals.factor)};
  }
  doubles sum = splat(0.0);
  const double* terms = duals.terms;
  KUHN_ROLLED
  for (std::int32_t left = duals.levels; left > 0; --left, terms += duals.level_length) {
    const doubles part = round_to_grid(cost.value, *terms);
    cost.value = cost.value - part;
    sum = sum + ((part - splat(terms[own])) - load(terms + others));
  }
  sum = sum + cost.value;
  return sizeof(Line) == 4 ? sum : sum * splat(duals.inverse) + cost.error;
}

/// What a solver reads. A square has no use for the duals. A rectangle must still prefer the
/// columns that have a price, so their duals are added back, cut off at the reach. So are the
/// rows', since they cancel those wherever a cost is ordinary.
KUHN_ISA KUHN_INLINE doubles residual(const residual_costs& duals, doubles slack, std::int32_t own,
                                      std::int32_t others) {
  const doubles reach = splat(duals.reach);
  doubles read = min(slack, reach);
  if (!duals.is_square) {
    read = read + (max(min(splat(duals.sums()[own]), reach), -reach) +
                   max(min(load(duals.sums() + others), reach), -reach));
  }
  return read * splat(duals.scale);
}

/// The slack if its residual may not fit in a float, and otherwise infinity.
KUHN_ISA KUHN_INLINE doubles slack_if_rounded(const residual_costs& duals, doubles slack,
                                              std::int32_t own, std::int32_t others) {
  // Veltkamp's split keeps a float's 24 bits.
  const doubles spread = slack * splat(0x1p29) + slack;
  doubles fitting = spread - (spread - slack);
  if (!duals.is_square)
    fitting = load(duals.sums() + others) == splat(-duals.sums()[own]) ? fitting : splat(0.0);
  return slack == fitting ? splat(double{infinity}) : slack;
}
