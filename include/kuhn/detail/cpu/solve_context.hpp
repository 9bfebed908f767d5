// What every host method is given for one attempt at one problem.
#pragma once

#include <cstdint>

#include <kuhn/detail/core/dual_hint.hpp>
#include <kuhn/detail/cpu/dual_state.hpp>
#include <kuhn/detail/cpu/rows/line_source.hpp>
#include <kuhn/detail/cpu/runtime/progress.hpp>
#include <kuhn/detail/cpu/runtime/thread_pool.hpp>

namespace kuhn::detail::cpu {

struct solver_task {
  std::int32_t rows;
  std::int32_t cols;
  double limit;
  bool may_drop_rows;
  bool is_integer;
  dual_hint hint{};
};

/// Each row's two lowest costs, and the first column with the lowest. That is a `Line` too, to fill
/// the same lanes.
template <class Line>
struct row_top2 {
  static constexpr std::int32_t most_cols = 1 << 24;

  Line* best;
  Line* second;
  Line* best_col;

  static constexpr std::int32_t padded(std::int32_t rows) { return round_up(rows, 16); }
  static row_top2 take(host_arena& memory, std::int32_t rows) {
    return {memory.take<Line>(padded(rows)), memory.take<Line>(padded(rows)),
            memory.take<Line>(padded(rows))};
  }
  row_top2 from(std::int32_t row) const { return {best + row, second + row, best_col + row}; }
};

template <class Line>
struct solve_context {
  dual_state& state;
  const solver_task& task;
  line_source<Line>* lines;  ///< Null only while memory is sized.
  Line* buffer;              ///< Room for one line, for the calling thread.
  row_top2<Line> top2;
  thread_pool& pool;
  work_meter& meter;

  bool must_match_all() const { return !task.may_drop_rows && state.limit == infinity; }
  /// Then no column's price need be zero.
  bool matches_all_cols() const { return must_match_all() && state.rows == state.cols; }
};

}  // namespace kuhn::detail::cpu
