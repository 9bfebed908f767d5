// A dual state, and what the stages keep beside it in the costs' own precision.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/row_queue.cuh>
#include <kuhn/detail/gpu/rows/two_lowest.cuh>

namespace kuhn::detail::gpu {

/// A row's latest bid.
template <class Line>
struct alignas(16) bid {
  Line price;
  /// Of the column that the row bids for or holds.
  Line cost;
  /// No column's cost and price add up to less.
  Line value;
  std::uint32_t key;
};

template <class Line>
struct solver_state : dual_state {
  /// What a scan adds to each column's costs: its price, rounded down. During the searches, it
  /// is infinite for a held column, so that a scan finds the free ones.
  Line* price;
  /// Lower bounds on the offers' prices. Both arrays are padded to whole chunks with infinity.
  Line* offered_prices;
  /// One for each row, or for each warp if those are more.
  two_lowest<Line>* partials;
  bid<Line>* bids;
  row_queue queue;

  /// The columns' arrays have an arena of their own, since they may not fit in shared memory.
  KUHN_EITHER_SIDE
  template <class RowArena, class ColArena>
  KUHN_HOST_DEVICE KUHN_INLINE constexpr solver_state(RowArena& for_rows, ColArena& for_cols,
                                                      std::int32_t most_rows,
                                                      std::int32_t most_cols, std::int32_t warps)
      : dual_state(for_rows, for_cols, most_rows, most_cols),
        price(for_cols.template take<Line>(padded(most_cols))),
        offered_prices(for_rows.template take<Line>(padded(most_rows))),
        partials(for_rows.template take<two_lowest<Line>>(greater(most_rows, warps))),
        bids(for_rows.template take<bid<Line>>(most_rows)),
        queue(for_rows, most_rows) {}
};

}  // namespace kuhn::detail::gpu
