// The one loop over costs: for some rows, the two lowest sums of a cost and its column's price.
//
// A set of rows has a `count` and gives each `row(k)`. A set of columns has a `count`, and:
//
//   col(k)                       its k-th column
//   add(lowest, cost, row, k)    folds in that column's cost. In each thread, k never falls
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/dual_state.cuh>
#include <kuhn/detail/gpu/rounding.cuh>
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

/// All columns. Ranks are `tie_rank`s.
template <class Line>
struct priced_columns {
  const Line* price;
  std::int32_t count;

  KUHN_DEVICE static std::int32_t col(std::int32_t at) { return at; }
  KUHN_DEVICE void add(two_lowest<Line>& values, Line cost, std::int32_t row,
                       std::int32_t col) const {
    values.add({add_down(cost, price[col]), tie_rank(row, col)});
  }
};

/// The base-2 logarithm of the threads for each row: as many as there are to spare, while each
/// has a batch of costs to load.
template <class Group, class Lines>
KUHN_DEVICE std::int32_t row_shift(const Group& group, const Lines& lines, std::int32_t rows,
                                   std::int32_t cols) {
  const std::int32_t all = floor_log2(group.size());
  const std::int32_t useful = ceil_log2(divide_up<std::uint32_t>(cols, Lines::batch));
  const std::int32_t coalescing = lesser(lines.coalescing_shift(), floor_log2(cols) - 4);
  const std::int32_t shift = lesser(greater(all - ceil_log2(rows), coalescing), useful);
  return greater(lesser(shift, Group::splits_rows ? all : lesser(all, 5)), 0);
}

/// Leaves in `partials` what each row's warps found, row by row. Returns the base-2 logarithm of
/// their number.
template <class Group, class Lines, class Rows, class Columns, class Line>
KUHN_DEVICE std::int32_t scan_lines(const Group& group, const Lines& lines, const Rows& rows,
                                    const Columns& columns, two_lowest<Line>* partials) {
  constexpr int batch = Lines::batch;
  const std::int32_t shift = row_shift(group, lines, rows.count, columns.count);
  const std::int32_t warp_shift = Group::splits_rows ? greater(shift - 5, 0) : 0;
  const std::int32_t threads = 1 << shift;
  const std::int32_t slice = group.rank() & (threads - 1);
  const std::int32_t place_in_warp = (group.rank() & (warp_lanes - 1)) >> shift;
  // A warp's lanes stay together for the merge, even past the last row.
  KUHN_ROLLED
  for (std::int32_t at = group.rank() >> shift; at - place_in_warp < rows.count;
       at += group.size() >> shift) {
    const bool has_row = at < rows.count;
    const std::int32_t row = has_row ? rows.row(at) : 0;
    const std::int32_t end = has_row ? columns.count : 0;
    two_lowest<Line> own;
    KUHN_ROLLED
    for (std::int32_t first = slice; first < end; first += batch * threads) {
      std::int32_t cols[batch];
      Line costs[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        cols[step] = columns.col(lesser(first + step * threads, end - 1));
      }
      lines.load(row, cols, costs);
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const std::int32_t next = first + step * threads;
        columns.add(own, next < end ? costs[step] : static_cast<Line>(infinity), row,
                    lesser(next, end - 1));
      }
    }
    own = merge_lanes(group.lanes(), own, lesser(threads, warp_lanes));
    if (has_row && (slice & (warp_lanes - 1)) == 0)
      partials[(at << warp_shift) + (slice >> 5)] = own;
  }
  return warp_shift;
}

/// Scans with all threads, and after a barrier calls `finish(lowest, row)` with a thread for each
/// row, so that few warps run it. Neither set may be empty.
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
    const two_lowest<Line>* const parts = partials + (at << warp_shift);
    two_lowest<Line> values = parts[0];
    KUHN_ROLLED
    for (std::int32_t part = 1; part < 1 << warp_shift; ++part) values.merge(parts[part]);
    finish(values, rows.row(at));
  });
}

}  // namespace kuhn::detail::gpu
