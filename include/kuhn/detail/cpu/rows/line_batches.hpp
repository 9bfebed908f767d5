// Passes that read a few lines at once, for each instruction set.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/rows/row_reduce.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

/// Lines, each with a number to add to its costs. No sum counts for more than `ceiling`.
template <class Line>
struct line_batch {
  const Line* lines[tuning::lines_together];
  double offsets[tuning::lines_together];
  double ceiling = infinity;
  std::int32_t count = 0;

  /// The places that are left repeat this line, so a batch need not be full.
  void add(const Line* line, double offset) {
    for (std::int32_t at = count; at < tuning::lines_together; ++at) {
      lines[at] = line;
      offsets[at] = offset;
    }
    ++count;
  }
};

}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/rows/line_batches.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>
