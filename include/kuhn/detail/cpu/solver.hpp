// Picks the methods for one problem's lines, and runs them.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/crew.hpp>
#include <kuhn/detail/cpu/dense.hpp>
#include <kuhn/detail/cpu/tuning.hpp>

namespace kuhn::detail::cpu {

/// What a solver is told besides the lines.
struct solver_task {
  std::int32_t rows;
  std::int32_t cols;
  double limit;
  bool may_drop_rows;
  bool is_integer;
};

template <class Line>
class solver {
 public:
  solver(host_arena& memory, std::int32_t most_rows, std::int32_t most_cols,
         kuhn::method /*wanted*/, int /*threads*/)
      : state_(memory, most_rows, most_cols), buffer_(memory.take<Line>(most_cols)) {}

  const matching& found() const { return state_; }

  attempt solve(const line_source<Line>& lines, const solver_task& task, crew& /*team*/,
                work_meter& meter) {
    state_.rows = task.rows;
    state_.cols = task.cols;
    state_.limit = task.limit;
    state_.may_drop_rows = task.may_drop_rows;
    if (!KUHN_FOR_ACTIVE_ISA(open_bidding<Line>)(state_, lines, buffer_, meter)) {
      return {status::invalid_cost, 0};
    }
    for (std::int32_t round = 0; round < tuning::bid_rounds && state_.free_count > 0; ++round) {
      KUHN_FOR_ACTIVE_ISA(bid_again<Line>)(state_, lines, buffer_, meter);
    }
    const auto search = KUHN_FOR_ACTIVE_ISA(search<Line>);
    for (std::int32_t at = 0; at < state_.free_count; ++at) {
      if (!search(state_, lines, buffer_, meter, state_.free_rows[at])) {
        return {status::infeasible, state_.peak};
      }
    }
    return {status::optimal, state_.peak};
  }

 private:
  market state_;
  Line* buffer_;
};

}  // namespace kuhn::detail::cpu
