// The frontier of Dijkstra's search over candidate lists. A row's other columns wait behind its
// bound, and are read only if the search gets that far, so the paths are those of the whole matrix.
#pragma once

#include <algorithm>
#include <cstdint>

#include <kuhn/detail/cpu/rows/candidate_lists.hpp>
#include <kuhn/detail/cpu/simd/tournament.hpp>

namespace kuhn::detail::cpu {

/// `dual_state::distance` is infinity for a column not reached, and minus infinity for a settled
/// one.
template <class Line>
class frontier {
 public:
  /// No path of this length or more is of use.
  double upper_bound = infinity;
  /// The nearest free column so far, if the search stops at one. It sets the upper bound.
  std::int32_t sink = unmatched;

  frontier(host_arena& memory, dual_state& state, candidate_lists<Line>& lists, work_meter& meter)
      : state_(state),
        lists_(lists),
        meter_(meter),
        columns_(memory, state.cols),
        bounds_(memory, state.rows),
        offsets_(memory.take<double>(state.rows)),
        is_refreshed_(memory.take<bool>(state.rows)) {}

  /// Call before a series of searches.
  void reset(bool stops_at_free_col) {
    std::fill_n(state_.distance, padded_length(state_.cols), infinity);
    columns_.reset();
    bounds_.reset();
    stops_at_free_col_ = stops_at_free_col;
  }

  /// Call between searches.
  void clear() {
    for (const std::int32_t col : columns_) state_.distance[col] = infinity;
    columns_.clear();
    bounds_.clear();
  }

  /// Offers the paths through `row`. `offset` is its distance less its u.
  void enter(std::int32_t row, double offset) {
    meter_.spend(active_tuning.step_work);
    offsets_[row] = offset;
    is_refreshed_[row] = false;
    relax_list(row);
  }

  /// `length` is below the column's distance.
  void offer(std::int32_t col, double length, std::int32_t from_row) {
    state_.predecessor[col] = from_row;
    const std::int32_t holder = state_.row_of_col[col];
    if (holder != unmatched) {
      prefetch(lists_.list(holder).cols);
      prefetch(lists_.list(holder).costs);
    } else if (stops_at_free_col_) {
      sink = length < upper_bound ? col : sink;
      upper_bound = lesser(length, upper_bound);
      return;
    }
    columns_.lower(col, length, state_.distance[col] == infinity);
    state_.distance[col] = length;
  }

  /// Returns the nearest column and gives its distance, or `unmatched` at the upper bound.
  std::int32_t settle_next(double& length) {
    while (bounds_.lowest() < lesser(columns_.lowest(), upper_bound)) look_further(bounds_.pop());
    if (!(columns_.lowest() < upper_bound)) return unmatched;
    length = columns_.lowest();
    const std::int32_t col = columns_.pop();
    state_.distance[col] = -infinity;
    return col;
  }

 private:
  KUHN_NOINLINE void relax_list(std::int32_t row) {
    const candidate_list<Line>& list = lists_.list(row);
    alignas(64) double lengths[candidate_list_length];
    std::uint32_t shorter = relax_listed_(list, state_, offsets_[row], upper_bound, lengths);
    for (; shorter != 0; shorter &= shorter - 1) {
      offer(list.cols[lowest_bit(shorter)], lengths[lowest_bit(shorter)], row);
    }
    const double beyond = lists_.bound(row) + offsets_[row];
    if (beyond < upper_bound) bounds_.lower(row, beyond, !is_refreshed_[row]);
  }

  /// First with a new list, then with the whole line.
  KUHN_NOINLINE void look_further(std::int32_t row) {
    if (!is_refreshed_[row]) {
      is_refreshed_[row] = true;
      lists_.refresh(row);
      return relax_list(row);
    }
    const selection_scratch& found = lists_.scratch();
    const std::int32_t count =
        relax_unlisted_(lists_.line(row), state_, offsets_[row], upper_bound, found);
    for (std::int32_t at = 0; at < count; ++at)
      offer(found.cols[at], found.values[found.cols[at]], row);
    meter_.spend(lists_.refresh_work() + count * tuning::bid_work / 3);
  }

  dual_state& state_;
  candidate_lists<Line>& lists_;
  work_meter& meter_;
  tournament columns_;
  tournament bounds_;
  double* offsets_;
  bool* is_refreshed_;
  bool stops_at_free_col_ = true;
  decltype(&scalar::relax_listed<Line>) relax_listed_ = KUHN_FOR_ACTIVE_ISA(relax_listed<Line>);
  decltype(&scalar::relax_unlisted<Line>) relax_unlisted_ =
      KUHN_FOR_ACTIVE_ISA(relax_unlisted<Line>);
};

/// Places a free row by a shortest path to any free column.
template <class Line>
search_result search_lists(dual_state& state, candidate_lists<Line>& lists, frontier<Line>& reach,
                           std::int32_t source) {
  reach.upper_bound = state.limit;
  reach.sink = unmatched;
  dummy_column exit{0, source};
  std::int32_t settled_count = 0;
  reach.enter(source, 0);
  double length = 0;
  for (std::int32_t col = 0; (col = reach.settle_next(length)) != unmatched;) {
    const std::int32_t row = state.row_of_col[col];
    state.settled[settled_count++] = {length, state.v[col], col, row};
    const double offset = length - state.u[row];
    exit.offer(offset, row);
    if (exit.key + state.limit <= reach.upper_bound) {
      reach.upper_bound = exit.key + state.limit;
      reach.sink = unmatched;
    }
    reach.enter(row, offset);
  }

  const search_result result =
      end_search(state, source, settled_count, reach.sink, reach.upper_bound, exit);
  for (std::int32_t at = 0; at < settled_count; ++at) lists.note_price(state.settled[at].col);
  reach.clear();
  return result;
}

}  // namespace kuhn::detail::cpu
