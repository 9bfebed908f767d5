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
inline constexpr std::int32_t stretch = 64;
}  // namespace kuhn::detail::cpu

#define KUHN_ISA_BODY <kuhn/detail/cpu/rows/row_top2.inl>
#include <kuhn/detail/cpu/simd/each_isa.inl>

namespace kuhn::detail::cpu {

template <class Line>
KUHN_NOINLINE bool find_lows_across(const job<Line>& work) {
  const row_lows<Line> lows = work.lows;
  for (std::int32_t row = 0; row < lows.padded(work.task.rows); ++row) {
    lows.best[row] = lows.second[row] = static_cast<Line>(infinity);
    lows.best_col[row] = 0;
  }
  const auto scan = KUHN_FOR_ACTIVE_ISA(scan_across<Line>);
  bool is_clean = true;
  work.lines->read_pieces(work.task.rows, 0, work.task.cols, [&](piece part, runs_of<Line> from) {
    is_clean = is_clean && scan(from, part, lows.from(part.row));
    work.meter.spend(part.rows * std::int64_t{part.cols});
  });
  return is_clean;
}

/// On all threads.
template <class Line>
KUHN_NOINLINE bool find_lows_along(const job<Line>& work, std::int32_t first, std::int32_t last) {
  const auto scan = KUHN_FOR_ACTIVE_ISA(scan_along<Line>);
  const std::int64_t cols = work.task.cols;
  const std::int64_t share =
      round_up<std::int64_t>(divide_up(4 * tuning::task_costs, cols), tuning::memory_streams);
  const bool is_far = work.task.rows * cols * sizeof(Line) > tuning::last_cache_bytes;
  const std::int32_t turn = is_far ? stretch : work.task.cols;
  std::atomic<bool> is_clean{true};
  const auto scan_share = [&](std::int64_t index, int member) {
    const auto row = static_cast<std::int32_t>(first + index * share);
    const auto rows = static_cast<std::int32_t>(lesser<std::int64_t>(share, last - row));
    if (!scan(work.lines->stored_from(row), rows, work.task.cols, turn, work.lows.from(row))) {
      is_clean.store(false, std::memory_order_relaxed);
    }
    if (member == 0) work.meter.keep_alive(rows * cols);
  };
  work.team.for_each(divide_up<std::int64_t>(last - first, share), scan_share, [] {});
  work.meter.record((last - first) * cols);
  return is_clean.load(std::memory_order_relaxed);
}

/// Fills `work.lows` for the rows from `first` to `last` at least. Returns false if the lines are
/// better scanned one by one, or must be, to tell whether a cost is NaN.
template <class Line>
KUHN_INLINE bool find_lows(const job<Line>& work, std::int32_t first, std::int32_t last) {
  line_source<Line>& lines = *work.lines;
  const std::int32_t cols = work.task.cols;
  if (cols > work.lows.most_cols) return false;
  if (lines.lies_across()) return find_lows_across(work);
  return cols >= stretch && lines.are_stored() && find_lows_along(work, first, last);
}

}  // namespace kuhn::detail::cpu
