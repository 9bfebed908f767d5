// Each row's two lowest costs, found in whatever order reads memory best. On a rectangle, this pass
// is most of a solve.
#pragma once

#include <atomic>
#include <cstdint>

#include <kuhn/detail/cpu/rows/row_reduce.hpp>
#include <kuhn/detail/cpu/solve_context.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {
/// The costs whose least is taken together: as many as a mask has bits.
inline constexpr std::int32_t chunk = 64;
}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/rows/row_top2.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

template <class Line>
KUHN_NOINLINE bool find_top2_across(const solve_context<Line>& work) {
  const row_top2<Line> top2 = work.top2;
  for (std::int32_t row = 0; row < top2.padded(work.task.rows); ++row) {
    top2.best[row] = top2.second[row] = static_cast<Line>(infinity);
    top2.best_col[row] = 0;
  }
  const auto row_reduce = KUHN_FOR_ACTIVE_ISA(reduce_across<Line>);
  bool is_clean = true;
  work.lines->read_tiles(work.task.rows, 0, work.task.cols, [&](tile part, spans_of<Line> from) {
    is_clean = is_clean && row_reduce(from, part, top2.from(part.row));
    work.meter.spend(part.rows * std::int64_t{part.cols});
  });
  return is_clean;
}

/// On all threads.
template <class Line>
KUHN_NOINLINE bool find_top2_along(const solve_context<Line>& work, std::int32_t first,
                                   std::int32_t last) {
  const auto row_reduce = KUHN_FOR_ACTIVE_ISA(reduce_along<Line>);
  const std::int64_t cols = work.task.cols;
  const std::int64_t share =
      round_up<std::int64_t>(divide_up(2 * tuning::task_costs, cols), tuning::lines_together);
  const bool is_far = work.task.rows * cols * sizeof(Line) > tuning::last_cache_bytes;
  const std::int32_t turn = is_far ? chunk : work.task.cols;
  std::atomic<bool> is_clean{true};
  const auto reduce_share = [&](std::int64_t index, int member) {
    const auto row = static_cast<std::int32_t>(first + index * share);
    const auto rows = static_cast<std::int32_t>(lesser<std::int64_t>(share, last - row));
    if (!row_reduce(work.lines->stored_from(row), rows, work.task.cols, turn,
                    work.top2.from(row))) {
      is_clean.store(false, std::memory_order_relaxed);
    }
    if (member == 0) work.meter.keep_alive(rows * cols);
  };
  work.pool.for_each(divide_up<std::int64_t>(last - first, share), reduce_share);
  work.meter.record((last - first) * cols);
  return is_clean.load(std::memory_order_relaxed);
}

/// Fills `work.top2` for the rows from `first` to `last` at least. Returns false if the lines are
/// better scanned one by one, or must be, to tell whether a cost is NaN.
template <class Line>
KUHN_INLINE bool find_top2(const solve_context<Line>& work, std::int32_t first, std::int32_t last) {
  line_source<Line>& lines = *work.lines;
  const std::int32_t cols = work.task.cols;
  if (cols > work.top2.most_cols) return false;
  if (lines.lies_across()) return find_top2_across(work);
  return cols >= chunk && lines.are_stored() && find_top2_along(work, first, last);
}

}  // namespace kuhn::detail::cpu
