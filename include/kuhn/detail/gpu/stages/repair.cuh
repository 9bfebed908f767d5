// An auction may leave a price on a column that stays free, and an optimum has none. This lowers
// such a price until it is 0, or until a row moves over and so frees a column that costs nothing.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/stages/search.cuh>

namespace kuhn::detail::gpu {

/// The lowest of the indices that the first `count` ranks bring. Ends at a barrier.
template <class Group>
KUHN_DEVICE std::int32_t lowest_index(Group& group, std::int32_t index, std::int32_t count,
                                      call_site site = {}) {
  const ranked_key own{0, static_cast<std::uint32_t>(index)};
  return static_cast<std::int32_t>(group.sync_and_least(own, count, site).rank);
}

/// The first free column from `first` on that has a price, or `state.cols`. Ends at a barrier.
template <class Group>
KUHN_DEVICE std::int32_t next_priced_free(Group& group, const dual_state& state,
                                          std::int32_t first) {
  std::int32_t col = first + group.rank();
  KUHN_ROLLED
  while (col < state.cols &&
         (state.row_of_col[col] != unmatched || !is_smaller(0, magnitude_of(state.v[col])))) {
    col += group.size();
  }
  return lowest_index(group, lesser(col, state.cols), state.cols);
}

/// Every row must be matched or dropped. The duals stay feasible, and the pairs tight.
template <class Group, class Source, class Line>
KUHN_DEVICE void repair_duals(Group& group, const solver_state<Line>& state, const Source& lines,
                              std::int32_t eager_passes) {
  KUHN_ROLLED
  for (std::int32_t col = 0; (col = next_priced_free(group, state, col)) < state.cols; ++col) {
    const double price = -state.v[col];
    const auto start = [&](std::int32_t row) {
      row_note& own = state.note[row];
      own.distance = larger(0, ieee::to_double(lines.at(row, col)) + price - state.u[row]);
      own.next_col = col;
      if (own.mark != row_mark::dropped) own.mark = row_mark::queued;
    };
    // How far the prices must fall for the row to move and leave no price behind.
    const auto fall_for = [&](std::int32_t row) {
      const std::int32_t held = state.col_of_row[row];
      return state.note[row].distance - (held == unmatched ? 0 : state.v[held]);
    };
    const auto goal = [&](std::int32_t row) {
      const double fall = fall_for(row);
      return -(is_smaller(fall, price) ? fall : price);
    };
    const double fall = -search(group, state, lines, eager_passes, start, goal).goal;

    std::int32_t mover = state.rows;
    for_each_own(group, state.rows, [&](std::int32_t row) {
      if (is_smaller(fall, price) && !is_smaller(fall, fall_for(row))) mover = lesser(row, mover);
      const double own_fall = larger(0, fall - state.note[row].distance);
      const std::int32_t held = state.col_of_row[row];
      if (held == unmatched) return;
      state.u[row] -= own_fall;
      state.v[held] = -larger(0, -state.v[held] - own_fall);
    });
    mover = lowest_index(group, mover, state.rows);
    if (group.rank() == 0) {
      state.v[col] = fall - price;
      if (mover < state.rows) {
        const std::int32_t freed = state.col_of_row[mover];
        follow_path(state, mover);
        state.note[mover].mark = row_mark::none;
        if (freed != unmatched) {
          state.row_of_col[freed] = unmatched;
          state.v[freed] = 0;
        }
      }
    }
    group.sync();
  }
}

}  // namespace kuhn::detail::gpu
