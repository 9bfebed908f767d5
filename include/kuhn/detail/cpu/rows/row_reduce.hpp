// Passes over one whole line, for each instruction set.
#pragma once

#include <cmath>
#include <cstdint>

#include <kuhn/detail/cpu/simd/lanes.hpp>
#include <kuhn/detail/cpu/stages/bids.hpp>

namespace kuhn::detail::cpu {

template <class Line>
KUHN_COLD bool has_nan(const Line* line, std::int32_t cols) {
  for (std::int32_t col = 0; col < cols; ++col) {
    if (std::isnan(line[col])) return true;
  }
  return false;
}

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/rows/row_reduce.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>
