// The one loop over costs: for some rows, the two lowest values, where a value is a cost plus its
// column's price.
//
// All threads scan, and keep only the lowest value of each chunk. Then one thread for each row
// looks inside its best chunk. A set of rows has a `count` and gives each `row(k)`. A set of
// columns has:
//
//   count, price            the prices, padded to whole chunks with infinity
//   col(k)                  the column at position k
//   load(lines, row, chunks, costs)
//   seen_cost(cost, row, k) what the row takes the cost to be
//   spreads_ties            whether equal values go by `tie_rank`, or by position
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/rounding.cuh>
#include <kuhn/detail/gpu/rows/chunk.cuh>
#include <kuhn/detail/gpu/rows/two_lowest.cuh>

namespace kuhn::detail::gpu {

struct all_rows {
  std::int32_t count;

  KUHN_DEVICE static std::int32_t row(std::int32_t at) { return at; }
};

struct listed_rows {
  const std::int32_t* rows;
  std::int32_t count;

  KUHN_DEVICE std::int32_t row(std::int32_t at) const { return rows[at]; }
};

template <class Line>
struct all_columns {
  static constexpr bool spreads_ties = true;

  const Line* price;
  std::int32_t count;

  KUHN_DEVICE static std::int32_t col(std::int32_t at) { return at; }
  KUHN_DEVICE static Line seen_cost(Line cost, std::int32_t /*row*/, std::int32_t /*at*/) {
    return cost;
  }
  template <class Lines, int Count>
  KUHN_DEVICE void load(const Lines& lines, std::int32_t row, const std::int32_t (&chunks)[Count],
                        chunk<Line> (&costs)[Count]) const {
    load_chunks(lines, row, count, chunks, costs);
  }
};

template <class Line>
struct row_minimum {
  Line best;
  Line second;
  /// The best column's position, cost and price, if `best` is below infinity.
  std::int32_t at;
  Line cost;
  Line price;
};

/// The base-2 logarithm of the threads for each row: as many as there are to spare, while each
/// has a batch of costs to load.
template <class Group, class Lines>
KUHN_DEVICE std::int32_t row_shift(const Group& group, const Lines& lines, std::int32_t rows,
                                   std::int32_t cols) {
  const std::int32_t all = floor_log2(group.size());
  const std::int32_t useful = ceil_log2(divide_up<std::uint32_t>(cols, Lines::batch));
  const std::int32_t spare = greater(all - ceil_log2(rows), lines.coalescing_shift());
  return lesser(lesser(spare, useful), Group::is_block ? all : lesser(all, 5));
}

template <class Columns, class Line>
KUHN_DEVICE chunk<Line> values_of(const Columns& columns, std::int32_t row, std::int32_t index,
                                  chunk<Line> costs, const chunk<Line>& prices) {
#pragma unroll
  for (int step = 0; step < chunk_length; ++step) {
    const Line seen = columns.seen_cost(costs[step], row, index * chunk_length + step);
    costs[step] = add_down(seen, prices[step]);
  }
  return costs;
}

template <class Line>
KUHN_DEVICE Line lowest_of(const chunk<Line>& values) {
  // Padding comes last, and an invalid cost makes its value NaN, which `min` skips on the left.
  const Line early = ieee::min(values[1], values[0]);
  return ieee::min(ieee::min(values[3], values[2]), early);
}

template <class Line>
KUHN_DEVICE Line second_lowest_of(const chunk<Line>& values) {
  const Line early = ieee::min(values[1], values[0]);
  const Line late = ieee::min(values[3], values[2]);
  const Line loser = ieee::min(ieee::max(values[3], values[2]), ieee::max(values[1], values[0]));
  return ieee::min(ieee::max(late, early), loser);
}

/// Leaves in `partials` the lowest chunks that each row's warps found, row by row. Returns the
/// base-2 logarithm of those warps' number.
template <class Group, class Lines, class Rows, class Columns, class Line>
KUHN_DEVICE std::int32_t scan_lines(const Group& group, const Lines& lines, const Rows& rows,
                                    const Columns& columns, two_lowest<Line>* partials) {
  constexpr int batch = Lines::batch / chunk_length;
  const std::int32_t shift = row_shift(group, lines, rows.count, columns.count);
  const std::int32_t warp_shift = Group::is_block ? greater(shift - 5, 0) : 0;
  const std::int32_t threads = 1 << shift;
  const std::int32_t slice = group.rank() & (threads - 1);
  const std::int32_t place_in_warp = (group.rank() & (warp_lanes - 1)) >> shift;
  // A warp's lanes stay together for the merge, even past the last row.
  KUHN_ROLLED
  for (std::int32_t at = group.rank() >> shift; at - place_in_warp < rows.count;
       at += group.size() >> shift) {
    const bool has_row = at < rows.count;
    const std::int32_t row = has_row ? rows.row(at) : 0;
    const std::int32_t end = has_row ? chunks_in(columns.count) : 0;
    two_lowest<Line> own;
    KUHN_ROLLED
    for (std::int32_t first = slice; first < end; first += batch * threads) {
      std::int32_t indices[batch];
      chunk<Line> prices[batch];
      chunk<Line> costs[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        indices[step] = step == 0 ? first : lesser(first + step * threads, end - 1);
        prices[step] = chunk_at(columns.price, indices[step]);
      }
      columns.load(lines, row, indices, costs);
      Line minima[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        minima[step] = lowest_of(values_of(columns, row, indices[step], costs[step], prices[step]));
      }
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const std::int32_t index = first + step * threads;
        const Line low = step == 0 || index < end ? minima[step] : static_cast<Line>(infinity);
        if constexpr (Columns::spreads_ties) {
          own.add({low, tie_rank(row >> chunk_shift, index)});
        } else {
          own.add_in_order({low, static_cast<std::uint32_t>(index)});
        }
      }
    }
    own = merge_lanes(group.lanes(), own, lesser(threads, warp_lanes));
    if (has_row && (slice & (warp_lanes - 1)) == 0) {
      partials[(at << warp_shift) + (slice >> 5)] = own;
    }
  }
  return warp_shift;
}

/// Finds the two lowest values of a row, given its two lowest chunks.
template <class Source, class Columns, class Line>
KUHN_DEVICE row_minimum<Line> look_inside(const Source& source, const Columns& columns,
                                          std::int32_t row, const two_lowest<Line>& chunks) {
  const Line scanned = chunks.first.best;
  if (!is_below_infinity(scanned)) return {scanned, scanned, 0, scanned, 0};
  const std::int32_t index = Columns::spreads_ties
                                 ? col_of_rank(row >> chunk_shift, chunks.first.rank)
                                 : static_cast<std::int32_t>(chunks.first.rank);
  const chunk<Line> prices = chunk_at(columns.price, index);
  chunk<Line> costs[1];
  source.with_lines([&](const auto& lines) { columns.load(lines, row, {index}, costs); });
  const chunk<Line> values = values_of(columns, row, index, costs[0], prices);
  // Not `scanned`: nvcc may round two inlined copies of a cost function differently.
  const Line best = lowest_of(values);

  // Among equals, the one whose step differs least from the row's own.
  const int own_step = Columns::spreads_ties ? row & (chunk_length - 1) : 0;
  int difference = chunk_length - 1;
#pragma unroll
  for (int step = 0; step < chunk_length; ++step) {
    if (ieee::is_equal(values[step], best)) difference = lesser(step ^ own_step, difference);
  }
  const int step = difference ^ own_step;
  // Costs that have changed since the scan may point into the padding.
  const std::int32_t at = lesser(index * chunk_length + step, columns.count - 1);
  return {best, ieee::min(second_lowest_of(values), chunks.second), at, costs[0].pick(step),
          prices.pick(step)};
}

/// Scans with all threads, and after a barrier calls `finish(minimum, row)` with a thread for each
/// row, so that few warps run it. Neither set may be empty, and `finish` must leave the prices be.
template <class Group, class Source, class Rows, class Columns, class Line, class Finish>
KUHN_DEVICE void row_reduce(Group& group, const Source& source, const Rows& rows,
                            const Columns& columns, two_lowest<Line>* partials, Finish finish,
                            call_site site = {}) {
  KUHN_COUNT(scans, group.rank() == 0);
  KUHN_COUNT(costs_read, group.rank() == 0 ? std::int64_t{rows.count} * columns.count : 0);
  std::int32_t warp_shift = 0;
  source.with_lines(
      [&](const auto& lines) { warp_shift = scan_lines(group, lines, rows, columns, partials); });
  group.sync(site);
  for_each_own(group, rows.count, [&](std::int32_t at) {
    const std::int32_t row = rows.row(at);
    const two_lowest<Line>* const parts = partials + (at << warp_shift);
    two_lowest<Line> chunks = parts[0];
    KUHN_ROLLED
    for (std::int32_t part = 1; part < 1 << warp_shift; ++part) chunks.merge(parts[part]);
    finish(look_inside(source, columns, row, chunks), row);
  });
}

}  // namespace kuhn::detail::gpu
