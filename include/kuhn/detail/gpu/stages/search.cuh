// A search that runs backwards, from the ends of the paths: a row's distance is the least slack on
// its way there. Only held columns are ever offered, so a round reads at most rows^2 costs.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/rows/row_reduce.cuh>
#include <kuhn/detail/gpu/solver_state.cuh>

namespace kuhn::detail::gpu {

/// The columns that a round offers.
template <class Line>
struct offered_columns {
  static constexpr bool spreads_ties = false;

  const std::int32_t* cols;
  const Line* price;
  std::int32_t count;

  KUHN_DEVICE std::int32_t col(std::int32_t at) const { return cols[at]; }
  KUHN_DEVICE static Line seen_cost(Line cost, std::int32_t /*row*/, std::int32_t /*at*/) {
    return cost;
  }
  template <class Lines, int Count>
  KUHN_DEVICE void load(const Lines& lines, std::int32_t row, const std::int32_t (&chunks)[Count],
                        chunk<Line> (&costs)[Count]) const {
    chunk<std::int32_t> own_cols[Count];
#pragma unroll
    for (int step = 0; step < Count; ++step) own_cols[step] = chunk_at(cols, chunks[step]);
    gather(lines, row, own_cols, costs);
  }
};

/// Calls `settle(k, cost)` for the row's best column, and for any other whose lower bound could
/// still win. `settle` works out that column's exact value, and returns the one to beat. `second`
/// is the lowest of those bounds, so the others are read only on a near tie.
template <class Source, class Columns, class Line, class Settle>
KUHN_DEVICE void settle_near_ties(const Source& lines, const Columns& columns, std::int32_t row,
                                  const row_minimum<Line>& found, Settle settle) {
  if (!is_below_infinity(found.best)) return;
  [[maybe_unused]] const double value = settle(found.at, found.cost);
  if constexpr (is_filtered<Line>) {
    Line to_beat = round_up_to<Line>(value);
    KUHN_ROLLED
    for (std::int32_t at = 0; ieee::is_less(found.second, to_beat) && at < columns.count; ++at) {
      const Line cost = lines.at(row, columns.col(at));
      if (at == found.at || !ieee::is_less(add_down(cost, columns.price[at]), to_beat)) continue;
      to_beat = round_up_to<Line>(settle(at, cost));
    }
  }
}

/// Lets `row` go by way of the best of the offered columns, if that is shorter.
template <class Source, class Line>
KUHN_DEVICE void relax(const dual_state& state, const Source& lines,
                       const offered_columns<Line>& offered, const row_minimum<Line>& found,
                       std::int32_t row) {
  row_note& own = state.note[row];
  const double u = state.u[row];
  settle_near_ties(lines, offered, row, found, [&](std::int32_t at, Line cost) {
    const offer next = state.offers[at];
    const double value = add_wide(cost, next.price);
    // No step may count as negative, or rounding could close a cycle.
    const double through = larger(next.distance, value - u);
    if (!is_smaller(through, own.distance)) return own.distance + u;
    own.distance = through;
    own.next_col = offered.col(at);
    if (state.col_of_row[row] != unmatched) own.mark = row_mark::queued;
    return value;
  });
}

struct search_result {
  /// The distance of the farthest line that wants a path.
  double length;
  std::int32_t rounds;
};

/// Makes every distance below `length` exact. In each round `note_offer(row, position)` lists the
/// queued rows, and `relax(count)` tries them all and returns this thread's part in the new
/// `length`. With `offers_unmatched`, the first round lists the unmatched rows too.
///
/// Offering every improved row at once (Bellman-Ford) takes few rounds. Once each has been offered
/// `eager_passes` times on average, going nearest first (Dijkstra) bounds the rest.
template <class Group, class Line, class Offer, class Relax>
KUHN_DEVICE search_result search(Group& group, const solver_state<Line>& state,
                                 std::int32_t eager_passes, double length, bool offers_unmatched,
                                 Offer note_offer, Relax relax) {
  KUHN_COUNT(searches, group.rank() == 0);
  std::int32_t eager_offers = eager_passes * not_hoisted(state.rows);
  KUHN_ROLLED
  for (std::int32_t rounds = 0;; ++rounds) {
    double reach = infinity;
    if (eager_offers <= 0) {
      reach = magnitude_of(largest_over(group, state.rows, [&](std::int32_t row) {
        return state.note[row].mark == row_mark::queued ? -state.note[row].distance : -infinity;
      }));
    }
    const auto is_offered = [&](std::int32_t row) {
      const row_note& own = state.note[row];
      if (offers_unmatched && state.col_of_row[row] == unmatched) return rounds == 0;
      return own.mark == row_mark::queued && is_smaller(own.distance, length) &&
             !is_smaller(reach, own.distance);
    };
    const std::int32_t count =
        select_rows(group, state, is_offered, [&](std::int32_t row, std::int32_t position) {
          if (state.note[row].mark == row_mark::queued) state.note[row].mark = row_mark::none;
          note_offer(row, position);
        });
    if (count == 0) return {length, rounds};
    for_each_own(group, padded(count) - count, [&](std::int32_t spare) {
      state.offered[count + spare] = 0;
      state.offered_prices[count + spare] = static_cast<Line>(infinity);
    });
    group.sync();
    KUHN_COUNT(search_rounds, group.rank() == 0);
    eager_offers = greater(eager_offers - count, 0);
    length = group.sync_and_max(relax(count), offers_unmatched ? group.size() : state.rows);
  }
}

}  // namespace kuhn::detail::gpu
