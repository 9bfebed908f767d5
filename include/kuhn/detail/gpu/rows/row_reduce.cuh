// The one loop over costs. A few neighbouring lanes share each row, with their state in registers.
//
// A `Pass` says what is scanned and what is done with it:
//
//   row_count, row(k)             the rows
//   col_count, col(k)             the columns
//   add(result, cost, row, k, is_new)
//                                 folds in the cost of `row` and `col(k)`. In each lane k ascends,
//                                 and then the last column may pad a batch, with `is_new` false
//   finish(result, row)           called by one lane, after `result.merge` over the row's lanes
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/group/warp.cuh>
#include <kuhn/detail/gpu/rows/lines.cuh>

namespace kuhn::detail::gpu {

/// Among equal costs a row prefers the lowest rank. The diagonal has rank 0, so a constant matrix
/// gives the identity, and neighbouring rows spread over any run of tied columns.
KUHN_DEVICE std::uint32_t tie_rank(std::int32_t row, std::int32_t col) {
  return __brev(row ^ col) >> 1;
}

/// Ranks a column after all that have no such mark.
inline constexpr std::uint32_t held_mark = 1U << 31;

template <class Value>
struct lowest {
  Value best = static_cast<Value>(infinity);
  std::uint32_t rank = ~0U;

  KUHN_DEVICE void merge(const lowest& other) {
    const bool is_lower = ieee::is_less(other.best, best);
    const bool is_higher = ieee::is_less(best, other.best);
    rank = is_lower | (!is_higher & (other.rank < rank)) ? other.rank : rank;
    best = is_lower ? other.best : best;
  }
  /// Undoes `tie_rank`.
  KUHN_DEVICE std::int32_t col(std::int32_t row) const {
    return static_cast<std::int32_t>(__brev(rank << 1)) ^ row;
  }
};

template <class Value>
struct two_lowest {
  lowest<Value> first;
  Value second = static_cast<Value>(infinity);

  KUHN_DEVICE void add(const lowest<Value>& other) {
    second = ieee::min(ieee::max(other.best, first.best), second);
    first.merge(other);
  }
  KUHN_DEVICE void merge(const two_lowest& other) {
    add(other.first);
    second = ieee::min(other.second, second);
  }
};

/// The base-2 logarithm of the lanes for each row.
template <int Batch, class Group, class Lines>
KUHN_DEVICE std::int32_t row_shift(const Group& group, const Lines& lines, std::int32_t rows,
                                   std::int32_t cols) {
  // Either way a warp's load covers whole 32-byte sectors: 4 rows of 8 columns, or 8 rows of 4.
  const std::int32_t coalescing = lines.has_contiguous_rows() ? 3 : 2;
  std::int32_t shift = 0;
  while (2 << shift <= group.lanes().width && Batch << shift < cols &&
         (rows <= group.size() >> (shift + 1) || (shift < coalescing && 16 << shift < cols))) {
    ++shift;
  }
  return shift;
}

template <class Group, class Lines, class Pass>
KUHN_DEVICE void scan_lines(const Group& group, const Lines& lines, Pass& pass) {
  constexpr int batch =
      Lines::has_batches ? Group::loaded_bytes / sizeof(typename Lines::line_type) : 1;
  const std::int32_t shift = row_shift<batch>(group, lines, pass.row_count, pass.col_count);
  const std::int32_t lanes = 1 << shift;
  const std::int32_t slice = group.rank() & (lanes - 1);
  const std::int32_t place_in_warp = (group.rank() % warp_lanes) >> shift;
  // A warp's lanes stay together for the merge, even past the last row.
  for (std::int32_t at = group.rank() >> shift; at - place_in_warp < pass.row_count;
       at += group.size() >> shift) {
    const bool has_row = at < pass.row_count;
    const std::int32_t row = has_row ? pass.row(at) : 0;
    const std::int32_t end = has_row ? pass.col_count : 0;
    typename Pass::result own;
    KUHN_ROLLED
    for (std::int32_t first = slice; first < end; first += batch * lanes) {
      std::int32_t cols[batch];
      typename Lines::line_type costs[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        cols[step] = pass.col(lesser(first + step * lanes, end - 1));
      }
      lines.load(row, cols, costs);
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const std::int32_t next = first + step * lanes;
        pass.add(own, costs[step], row, lesser(next, end - 1), next < end);
      }
    }
    own = group.lanes().merge_spans(own, lanes);
    if (has_row && slice == 0) pass.finish(own, row);
  }
}

/// Has no barrier of its own.
template <class Group, class Source, class Pass>
KUHN_DEVICE void row_reduce(const Group& group, const Source& source, Pass& pass) {
  KUHN_COUNT(scans, group.rank() == 0);
  KUHN_COUNT(costs_read, group.rank() == 0 ? std::int64_t{pass.row_count} * pass.col_count : 0);
  source.with_lines([&](const auto& lines) { scan_lines(group, lines, pass); });
}

}  // namespace kuhn::detail::gpu
