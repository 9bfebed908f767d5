// What a multi-block group works on: a solver state and its candidate lists.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/rows/candidate_lists.cuh>
#include <kuhn/detail/gpu/solver_state.cuh>
#include <kuhn/detail/gpu/tuning.cuh>

namespace kuhn::detail::gpu {

/// Where a row's path goes first.
struct step {
  double slack;
  std::int32_t col;     ///< `unmatched` if the row gives up, or has no path yet.
  std::int32_t holder;  ///< Of that column.
  /// The row's bound rests on `trial_v`.
  bool is_on_trial;
};

/// A chunk of the path from one column to the root of its tree.
struct alignas(16) path_segment {
  double length;
  std::int32_t end;
  bool is_whole;
};

template <class Line>
struct list_memory {
  candidate_lists<Line> lists;
  /// For each column, its best bid's key, under the queue's turn so that none need be cleared.
  unsigned long long* best_bid;
  /// Of each row's latest bid, over its second choice.
  double* margins;
  step* steps;
  /// Two for each column: a pass reads one and writes the other.
  path_segment* segments;
  /// For each column, its distance plus its price.
  double* labels;
  /// The v that a search would leave if it ended now.
  double* trial_v;

  KUHN_HOST_DEVICE list_memory(device_arena& memory, std::int32_t most_rows, std::int32_t most_cols)
      : lists(memory, most_rows),
        best_bid(memory.take<unsigned long long>(most_cols)),
        margins(memory.take<double>(most_rows)),
        steps(memory.take<step>(most_rows)),
        segments(memory.take<path_segment>(2 * std::int64_t{most_cols})),
        labels(memory.take<double>(most_cols)),
        trial_v(memory.take<double>(most_cols)) {}
};

template <class Problem>
struct list_state : list_memory<typename Problem::line_type> {
  using line_type = typename Problem::line_type;

  multi_block_group& group;
  solver_state<line_type>& state;
  line_source<Problem> lines;
  const work_budgets& allowed;
  bool may_drop_rows;

  KUHN_DEVICE bool is_dropped(std::int32_t row) const {
    return state.note[row].mark == row_mark::dropped;
  }

  KUHN_DEVICE std::int32_t close_queue(call_site site = {}) {
    return group.sync_and_sum(state.queue.close(group), 0, site);
  }

  /// Of the `count` rows in the queue. Has no barrier of its own.
  KUHN_DEVICE void refresh(std::int32_t count, const double* v, double noise) const {
    KUHN_COUNT(refreshes, group.rank() == 0 && count > 0);
    KUHN_COUNT(costs_read, group.rank() == 0 ? std::int64_t{count} * state.cols : 0);
    refresh_lists(group.spread_rank() / warp_lanes, group.size() / warp_lanes, lines,
                  refresh_order<line_type>{this->lists, state.queue.rows(), count, state.cols, v,
                                           state.row_of_col, noise});
  }

  template <class Result, class Add, class Finish>
  KUHN_DEVICE void reduce_all_lists(Add add, Finish finish) const {
    const auto own_number = [](std::int32_t at) { return at; };
    this->lists.template row_reduce<Result>(group, state.rows, own_number, add, finish);
  }
};

}  // namespace kuhn::detail::gpu
