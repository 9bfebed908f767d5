// Shortest augmenting paths with the sides swapped, for all priced free columns at once.
//
// An auction or a hint may leave a price on a free column, and an optimum has none. Such a column's
// path ends at an unmatched row, or at a column that gives up its row because its own price has
// reached 0. Lowering each price by its column's distance keeps the duals feasible, and makes every
// path tight.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/stages/search.cuh>

namespace kuhn::detail::gpu {

template <class Group, class Source>
class reverse_paths {
  using Line = typename Source::line_type;

 public:
  KUHN_DEVICE reverse_paths(Group& group, const solver_state<Line>& state, const Source& lines)
      : group_(group), state_(state), lines_(lines) {}

  /// One search, which fills at least one priced free column or takes its price away. Returns the
  /// most that a price fell, and 0 rounds if no free column has a price. Ends at a barrier.
  KUHN_DEVICE search_result run(std::int32_t eager_passes) {
    const double bound = largest_over(group_, state_.cols, [&](std::int32_t col) {
      const double price = negated(state_.v[col]);
      note_path(col, is_smaller(price, infinity) ? larger(0, price) : infinity, unmatched);
      return free_distance(col);
    });
    if (!is_smaller(0, bound)) return {0, 0};
    const auto note_offer = [&](std::int32_t row, std::int32_t position) {
      const double distance = state_.col_of_row[row] == unmatched ? 0 : state_.note[row].distance;
      state_.offers[position] = {distance, distance - state_.u[row]};
      state_.offered[position] = row;
    };
    const search_result found = search(group_, state_, eager_passes, bound, true, note_offer,
                                       [&](std::int32_t count) { return relax_columns(count); });
    augment(found.length);
    return {found.length, found.rounds + 1};
  }

 private:
  KUHN_DEVICE double free_distance(std::int32_t col) const {
    return state_.row_of_col[col] == unmatched ? state_.col_notes[col].distance : 0;
  }

  /// The column's holder is to be offered at the new distance.
  KUHN_DEVICE void note_path(std::int32_t col, double distance, std::int32_t row) const {
    state_.col_notes[col].distance = distance;
    state_.col_notes[col].previous_row = row;
    const std::int32_t holder = state_.row_of_col[col];
    if (holder == unmatched) return;
    state_.note[holder].distance = distance;
    state_.note[holder].mark = row_mark::queued;
  }

  /// Lets each column take the best of the `count` offered rows, if that is shorter. Spare threads
  /// share a column's offers. Returns this thread's farthest free column.
  KUHN_DEVICE double relax_columns(std::int32_t count) const {
    KUHN_COUNT(costs_read, group_.rank() == 0 ? std::int64_t{count} * state_.cols : 0);
    constexpr std::int32_t width = decltype(group_.lanes())::width;
    const std::int32_t spare =
        greater(floor_log2(group_.size()) - ceil_log2(not_hoisted(state_.cols)), 0);
    const std::int32_t shift = lesser(spare, lesser(ceil_log2(count), floor_log2(width)));
    const std::int32_t slice = group_.rank() & ((1 << shift) - 1);
    const std::int32_t place_in_warp = (group_.rank() & (width - 1)) >> shift;
    double farthest = 0;
    KUHN_ROLLED
    for (std::int32_t col = group_.rank() >> shift; col - place_in_warp < state_.cols;
         col += group_.size() >> shift) {
      const bool has_price = col < state_.cols && is_smaller(0, negated(state_.v[col]));
      const ranked_key best = group_.lanes().merge_spans(
          best_offer(col, has_price ? slice : count, count, 1 << shift), 1 << shift);
      if (!has_price || slice != 0) continue;
      const offer next = state_.offers[best.payload];
      // No step may count as negative, or rounding could close a cycle.
      const double through = larger(next.distance, from_ordered_key(best.key) - state_.v[col]);
      if (is_smaller(through, state_.col_notes[col].distance))
        note_path(col, through, state_.offered[best.payload]);
      farthest = larger(free_distance(col), farthest);
    }
    return farthest;
  }

  /// Among every `step`th offer from `first` on. The payload is its position.
  KUHN_DEVICE ranked_key best_offer(std::int32_t col, std::int32_t first, std::int32_t count,
                                    std::int32_t step) const {
    ranked_key best;
    KUHN_ROLLED
    for (std::int32_t at = first; at < count; at += step) {
      const std::int32_t row = state_.offered[at];
      const double value = add_wide(lines_.at(row, col), state_.offers[at].price);
      best.merge({ordered_key(value), tie_rank(row, col), static_cast<std::uint32_t>(at)});
    }
    return best;
  }

  /// Lowers the prices by up to `length`, and takes one path from each tree. The row at the end of
  /// a tree's paths stands for it, and the lowest column claims it under that row's number.
  KUHN_DEVICE void augment(double length) const {
    for_each_own(group_, state_.cols, [&](std::int32_t col) {
      const double distance = state_.col_notes[col].distance;
      const bool has_path = state_.col_notes[col].previous_row != unmatched;
      const bool is_near = !is_smaller(length, distance);
      const double fall = is_near ? distance : length;
      state_.v[col] = is_near && !has_path ? 0 : state_.v[col] + fall;
      const std::int32_t holder = state_.row_of_col[col];
      if (holder != unmatched) {
        state_.u[holder] -= fall;
      } else if (has_path) {
        atomicMin(&state_.col_notes[last_row(col)].claim, static_cast<std::uint32_t>(col));
      }
    });
    group_.sync();
    for_each_own(group_, state_.rows, [&](std::int32_t root) {
      const std::uint32_t winner = state_.col_notes[root].claim;
      if (winner == unclaimed) return;
      state_.col_notes[root].claim = unclaimed;
      state_.note[root].mark = row_mark::none;
      const std::int32_t freed = follow_previous_rows(state_, static_cast<std::int32_t>(winner));
      if (freed != unmatched) state_.row_of_col[freed] = unmatched;
    });
    group_.sync();
  }

  KUHN_DEVICE std::int32_t last_row(std::int32_t col) const {
    std::int32_t row = unmatched;
    KUHN_ROLLED
    while (col != unmatched && state_.col_notes[col].previous_row != unmatched) {
      row = state_.col_notes[col].previous_row;
      col = state_.col_of_row[row];
    }
    return row;
  }

  Group& group_;
  const solver_state<Line>& state_;
  const Source& lines_;
};

}  // namespace kuhn::detail::gpu
