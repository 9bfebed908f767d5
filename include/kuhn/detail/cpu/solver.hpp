// Solves one problem's lines: a small one by the dense method, any other on the driver.
#pragma once

#include <cstddef>
#include <cstdint>

#include <kuhn/detail/cpu/driver.hpp>
#include <kuhn/detail/cpu/stages/dense.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

template <class Line>
class solver {
 public:
  solver(host_arena& memory, std::int32_t most_rows, std::int32_t most_cols, method wanted,
         int threads)
      : state_(memory, most_rows, most_cols),
        buffer_(memory.take<Line>(most_cols)),
        top2_(row_top2<Line>::take(memory, most_rows)),
        wanted_(wanted),
        driver_memory_(memory.take<std::byte>(is_small(most_rows) ? 0 : driver_bytes(threads))) {}

  const matching& found() const { return state_; }

  attempt solve(line_source<Line>& lines, const solver_task& task, thread_pool& pool,
                work_meter& meter) {
    state_.rows = task.rows;
    state_.cols = task.cols;
    state_.limit = task.limit;
    state_.has_duplicate_rows = false;
    state_.big_m_ratio = infinity;
    const solve_context<Line> work{state_, task, &lines, buffer_, top2_, pool, meter};
    if (!is_small(task.rows)) return solve_large(work);
    const status outcome = solve_small(work);
    return {outcome, state_.peak};
  }

 private:
  bool is_small(std::int32_t rows) const {
    return rows < active_tuning.driver_rows && wanted_ != method::auction;
  }

  static status solve_small(const solve_context<Line>& work) {
    dual_state& state = work.state;
    dense_method<Line> dense(work);
    if (!dense.reduce_rows()) return status::invalid_cost;
    if (state.has_forbidden_row && !work.task.may_drop_rows) return status::infeasible;
    const bool is_repetitive =
        state.free_count > candidate_list_length && link_duplicate_rows(work) * 3 > state.rows;
    dense.reduce_free_cols();
    if (!is_repetitive) dense.bid_in_rounds();
    while (state.free_count > 0) {
      const std::int32_t row = state.free_rows[--state.free_count];
      if (dense.search(row).is_exhausted && !work.task.may_drop_rows) return status::infeasible;
    }
    return status::optimal;
  }

  KUHN_NOINLINE attempt solve_large(const solve_context<Line>& work) {
    host_arena memory(driver_memory_);
    return driver<Line>(memory, work, work.pool.size()).run(wanted_);
  }

  KUHN_NOINLINE std::size_t driver_bytes(int threads) {
    host_arena sizer;
    thread_pool nobody(1);
    work_meter unused;
    driver<Line>(sizer, {state_, {}, nullptr, nullptr, {}, nobody, unused}, threads);
    return sizer.used();
  }

  dual_state state_;
  Line* buffer_;
  row_top2<Line> top2_;
  method wanted_;
  std::byte* driver_memory_;
};

}  // namespace kuhn::detail::cpu
