// A copy of a problem's costs as they were read, so that each is converted or computed only once.
#pragma once

#include <cstdint>

#include <kuhn/detail/gpu/rows/lines.cuh>

namespace kuhn::detail::gpu {

/// Column by column, in under 2 GB. An odd stride spreads a row over the banks of shared memory.
template <class Line>
struct tile {
  using line_type = Line;
  static constexpr int batch = tile_batch;

  Line* data;
  std::int32_t stride;

  KUHN_HOST_DEVICE static constexpr std::int32_t stride_for(std::int32_t rows) { return rows | 1; }
  KUHN_HOST_DEVICE static constexpr std::int64_t bytes_for(std::int32_t rows, std::int32_t cols) {
    return std::int64_t{sizeof(Line)} * stride_for(rows) * cols;
  }

  KUHN_DEVICE static std::int32_t coalescing_shift() { return 0; }
  KUHN_DEVICE Line& at(std::int32_t row, std::int32_t col) const {
    return data[col * stride + row];
  }

  KUHN_DEVICE void load(std::int32_t row, const std::int32_t (&cols)[batch],
                        Line (&costs)[batch]) const {
#pragma unroll
    for (int step = 0; step < batch; ++step) costs[step] = at(row, cols[step]);
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    visit(*this);
  }
};

/// A source overloads this if its reader's `prepare(row)` can do some of a row's work only once.
template <class Problem>
KUHN_DEVICE general_lines<Problem> copying_lines(const Problem& costs, const cost_transform& read) {
  return {costs, read};
}

/// Calls `store(row, col, cost)` for every cost. Each thread keeps to one row at a time, and
/// neighbouring threads read neighbouring memory. Has no barrier of its own.
template <class Group, class Lines, class Store>
KUHN_DEVICE void copy_lines(const Group& group, const Lines& lines, std::int32_t rows,
                            std::int32_t cols, Store store) {
  constexpr int batch = Lines::batch;
  const auto rank = static_cast<std::uint32_t>(group.rank());
  const auto size = static_cast<std::uint32_t>(group.size());
  // Threads go along a row first if that is contiguous, and otherwise across the rows.
  const bool is_along = lines.has_contiguous_rows();
  const std::uint32_t run = lesser<std::uint32_t>(is_along ? lesser(cols, warp_lanes) : rows, size);
  const std::uint32_t runs = size / run;
  const std::uint32_t own_run = rank / run;
  const std::uint32_t place = rank - own_run * run;
  const auto threads = static_cast<std::int32_t>(is_along ? run : runs);
  const auto slice = static_cast<std::int32_t>(is_along ? place : own_run);
  if (own_run >= runs) return;
  KUHN_ROLLED
  for (auto row = static_cast<std::int32_t>(is_along ? own_run : place); row < rows;
       row += static_cast<std::int32_t>(is_along ? runs : run)) {
    const auto& line = lines.prepare(row);
    KUHN_ROLLED
    for (std::int32_t first = slice; first < cols; first += batch * threads) {
      std::int32_t own_cols[batch];
      typename Lines::line_type costs[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        own_cols[step] = lesser(first + step * threads, cols - 1);
      }
      line.load(row, own_cols, costs);
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        if (first + step * threads < cols) store(row, own_cols[step], costs[step]);
      }
    }
  }
}

/// Copies one attempt's costs from where `lines` has them.
template <class Group, class Problem, class Store>
KUHN_DEVICE void copy_costs(const Group& group, const Problem& costs, const cost_transform& read,
                            const line_source<Problem>& lines, Store store) {
  KUHN_COUNT(costs_read, group.rank() == 0 ? std::int64_t{costs.rows} * costs.cols : 0);
  if (lines.uses_memory()) {
    copy_lines(group, lines.memory(), costs.rows, costs.cols, store);
  } else {
    copy_lines(group, copying_lines(costs, read), costs.rows, costs.cols, store);
  }
}

/// From a tile in shared memory if there is one.
template <class Problem>
struct tiled_source {
  using line_type = typename Problem::line_type;

  bool has_tile;
  tile<line_type> copy;
  line_source<Problem> other;

  KUHN_DEVICE line_type at(std::int32_t row, std::int32_t col) const {
    return has_tile ? copy.at(row, col) : other.at(row, col);
  }

  template <class Visitor>
  KUHN_DEVICE void with_lines(Visitor visit) const {
    if (has_tile) {
      visit(copy);
    } else {
      other.with_lines(visit);
    }
  }
};

}  // namespace kuhn::detail::gpu
