// Turns spans of costs into residuals (see core/residual.hpp), for each instruction set.
#pragma once

#include <cstdint>
#include <cstring>

#include <kuhn/detail/core/residual.hpp>
#include <kuhn/detail/cpu/rows/spans.hpp>
#include <kuhn/detail/cpu/simd/lanes.hpp>

namespace kuhn::detail::cpu {

/// A span of costs as `widen` gives them, in the problem's orientation.
template <class Line>
struct widened_span {
  span part;
  const Line* values;
  /// Each cost's `widening_error`, or null if all are 0.
  const double* errors;
};

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/rows/residual_spans.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>
