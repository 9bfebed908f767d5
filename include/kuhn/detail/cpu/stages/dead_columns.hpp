// Columns that every row forbids. If there are more than may stay unmatched, there is no full
// matching, which searches would find out only after placing nearly every row.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/rows/candidate_lists.hpp>

namespace kuhn::detail::cpu {

/// Most problems are cleared by their first line. Gives up, with false, if few columns are.
template <class Line>
KUHN_NOINLINE bool has_too_many_dead_cols(const dual_state& state,
                                          const candidate_lists<Line>& lists, work_meter& meter) {
  std::int32_t* const suspects = lists.scratch().cols;
  std::int32_t count = state.cols;
  std::int64_t budget = tuning::dead_column_lines * state.cols;
  for (std::int32_t row = 0; row < state.rows; ++row) {
    const Line* const line = lists.line(row);
    budget -= count;
    std::int32_t kept = 0;
    for (std::int32_t at = 0; at < count; ++at) {
      const std::int32_t col = row == 0 ? at : suspects[at];
      suspects[kept] = col;
      kept += line[col] == static_cast<Line>(infinity) ? 1 : 0;
    }
    count = kept;
    if (count <= state.cols - state.rows || budget < 0) return false;
    meter.keep_alive(state.cols);
  }
  return true;
}

}  // namespace kuhn::detail::cpu
