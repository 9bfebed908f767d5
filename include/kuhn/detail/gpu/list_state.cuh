// What a multi-block group works on: a dual state, its candidate lists, and a queue of the rows to
// see to next.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/rows/candidate_lists.cuh>

namespace kuhn::detail::gpu {

/// Ends at a barrier.
template <class Predicate>
KUHN_DEVICE std::int32_t count_where(multi_block_group& group, std::int32_t count,
                                     Predicate is_counted, call_site site = {}) {
  std::int32_t own = 0;
  for_each_own(group, count, [&](std::int32_t at) { own += is_counted(at) ? 1 : 0; });
  return group.sync_and_sum(own, site);
}

/// One batch of rows is pushed while the one before is read. Their order follows the threads', so
/// nothing may depend on it.
class row_queue {
 public:
  KUHN_HOST_DEVICE row_queue(device_arena& memory, std::int32_t most_rows)
      : rows_(memory.take<std::int32_t>(2 * std::int64_t{most_rows})),
        counts_(memory.take<std::int32_t>(2)),
        capacity_(most_rows) {}

  /// A barrier must follow.
  KUHN_DEVICE void reset(const multi_block_group& group) {
    turn = 0;
    if (group.rank() == 0) counts_[0] = 0;
  }

  KUHN_DEVICE void push(std::int32_t row) {
    rows_[turn % 2 * capacity_ + atomicAdd(counts_ + turn % 2, 1)] = row;
    ++pushed_;
  }

  /// Ends a batch. Returns this thread's part in it, for the barrier that must follow to sum.
  KUHN_DEVICE std::int32_t close(const multi_block_group& group) {
    ++turn;
    if (group.rank() == 0) counts_[turn % 2] = 0;
    const std::int32_t pushed = pushed_;
    pushed_ = 0;
    return pushed;
  }

  KUHN_DEVICE const std::int32_t* rows() const { return rows_ + (turn % 2 == 0 ? capacity_ : 0); }

  /// The batches so far, which also measure the work done.
  std::uint32_t turn = 0;

 private:
  std::int32_t* rows_;
  std::int32_t* counts_;
  std::int32_t capacity_;
  std::int32_t pushed_ = 0;
};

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
  row_queue queue;
  /// For each column, its best bid's key, under the queue's turn so that none need be cleared.
  unsigned long long* best_bid;
  step* steps;
  /// Two for each column: a pass reads one and writes the other.
  path_segment* segments;
  /// For each column, its distance plus its price.
  double* labels;
  /// The v that a search would leave if it ended now.
  double* trial_v;

  KUHN_HOST_DEVICE list_memory(device_arena& memory, std::int32_t most_rows, std::int32_t most_cols)
      : lists(memory, most_rows),
        queue(memory, most_rows),
        best_bid(memory.take<unsigned long long>(most_cols)),
        steps(memory.take<step>(most_rows)),
        segments(memory.take<path_segment>(2 * std::int64_t{most_cols})),
        labels(memory.take<double>(most_cols)),
        trial_v(memory.take<double>(most_cols)) {}
};

template <class Problem>
struct list_state : list_memory<typename Problem::line_type> {
  using line_type = typename Problem::line_type;

  multi_block_group& group;
  dual_state& state;
  line_source<Problem> lines;
  const multi_block_budget& allowed;
  double peak = 0;

  KUHN_DEVICE bool is_dropped(std::int32_t row) const {
    return state.note[row].mark == row_mark::dropped;
  }

  KUHN_DEVICE std::int32_t close_queue(call_site site = {}) {
    return group.sync_and_sum(this->queue.close(group), site);
  }

  /// Of the `count` rows in the queue. Has no barrier of its own.
  KUHN_DEVICE void refresh(std::int32_t count, const double* v, double noise) const {
    KUHN_COUNT(refreshes, group.rank() == 0 && count > 0);
    KUHN_COUNT(costs_read, group.rank() == 0 ? std::int64_t{count} * state.cols : 0);
    refresh_lists(group.spread_rank() / warp_lanes, group.size() / warp_lanes, lines,
                  refresh_order<line_type>{this->lists, this->queue.rows(), count, state.cols, v,
                                           state.row_of_col, noise});
  }

  template <class Result, class Add, class Finish>
  KUHN_DEVICE void reduce_all_lists(Add add, Finish finish) const {
    const auto own_number = [](std::int32_t at) { return at; };
    this->lists.template row_reduce<Result>(group, state.rows, own_number, add, finish);
  }
};

}  // namespace kuhn::detail::gpu
